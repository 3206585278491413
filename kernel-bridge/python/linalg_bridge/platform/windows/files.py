"""Files that are this user's alone, and that several processes have open."""

import _winapi
import contextlib
import ctypes
import msvcrt
import os
import stat
import tempfile
from ctypes.wintypes import DWORD, HANDLE, LPCWSTR, LPVOID

from ..descriptors import above_standard
from ..interface import MemoryFile
from . import api

_SHARE_ALL = 7
_CREATE_NEW, _OPEN_EXISTING, _OPEN_ALWAYS = 1, 3, 4
_TEMPORARY, _DELETE_ON_CLOSE = 0x100, 0x04000000
#: With no right to write elsewhere, each write goes to the end, whoever makes it.
_APPEND_ONLY = 0x00100084

# Before Python 3.13, `_winapi.CreateFile` cannot take every path.
_create_file = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
_create_file.restype = ctypes.c_ssize_t
_create_file.argtypes = LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE


def private_folder(runtime_dir: str) -> str:
    path = os.path.join(runtime_dir, f"linalg-bridge-{api.user()}")
    if not os.path.lexists(path):
        os.makedirs(runtime_dir, exist_ok=True)
        with contextlib.suppress(FileExistsError):
            api.make_private_folder(path)
    is_link = os.lstat(path).st_file_attributes & stat.FILE_ATTRIBUTE_REPARSE_POINT
    if is_link or api.owner_of(path) != api.user():
        raise PermissionError(f"{path} is not private.")
    return path


def temporary_file(name: str) -> MemoryFile:
    """Windows keeps it in memory if it can, and removes it however this process ends."""
    path = os.path.join(tempfile.gettempdir(), f"{name}-{os.urandom(16).hex()}")
    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    handle = _open(path, access, _SHARE_ALL, _CREATE_NEW, _TEMPORARY | _DELETE_ON_CLOSE)
    return MemoryFile(_descriptor(handle), path)


def open_shared(path: str, flags: int) -> int:
    """Unlike `os.open`, it leaves line ends alone, and lets others remove the file."""
    access = (
        _APPEND_ONLY
        if flags & os.O_APPEND
        else _winapi.GENERIC_READ
        | (_winapi.GENERIC_WRITE if flags & (os.O_WRONLY | os.O_RDWR) else 0)
    )
    creation = _OPEN_ALWAYS if flags & os.O_CREAT else _OPEN_EXISTING
    descriptor = _descriptor(_open(path, access, _SHARE_ALL, creation))
    if flags & os.O_TRUNC:
        os.ftruncate(descriptor, 0)
    return descriptor


def is_unused(path: str) -> bool:
    try:
        _winapi.CloseHandle(_open(path, _winapi.GENERIC_READ, 0, _OPEN_EXISTING))
    except OSError:
        return False
    return True


def _open(path: str, access: int, sharing: int, creation: int, flags: int = 0) -> int:
    handle: int = _create_file(path, access, sharing, api.private(), creation, flags, None)
    if handle == -1:
        raise ctypes.WinError(ctypes.get_last_error())
    return handle


@above_standard()
def _descriptor(handle: int) -> int:
    return msvcrt.open_osfhandle(handle, os.O_NOINHERIT)
