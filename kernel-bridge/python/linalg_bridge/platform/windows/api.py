"""The calls into Windows that the standard library lacks. Each raises `OSError` on a failure."""

import _winapi
import ctypes
import functools
from collections.abc import Callable
from ctypes import wintypes
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPCWSTR, LPVOID
from typing import Any

_TOKEN_QUERY, _TOKEN_USER = 8, 1
_FILE_OBJECT, _OWNER = 1, 1
_PAGE_READWRITE = 4
_EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000
_SET_QUOTA_AND_TERMINATE = 0x101

# Our own copies, so that no other package's prototypes are changed.
_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
_advapi32 = ctypes.WinDLL("advapi32", use_last_error=True)


def _bind(function: Any, result: Any, *parameters: Any) -> Callable[..., Any]:
    """Of a function that returns zero when it fails."""
    function.restype, function.argtypes = result, parameters

    def call(*args: Any) -> Any:
        if not (returned := function(*args)):
            raise ctypes.WinError(ctypes.get_last_error())
        return returned

    return call


_create_directory = _bind(_kernel32.CreateDirectoryW, BOOL, LPCWSTR, LPVOID)
_create_mapping = _bind(
    _kernel32.CreateFileMappingW, HANDLE, HANDLE, LPVOID, DWORD, DWORD, DWORD, LPCWSTR
)
_create_job = _bind(_kernel32.CreateJobObjectW, HANDLE, LPVOID, LPCWSTR)
_set_job = _bind(_kernel32.SetInformationJobObject, BOOL, HANDLE, ctypes.c_int, LPVOID, DWORD)
_assign_job = _bind(_kernel32.AssignProcessToJobObject, BOOL, HANDLE, HANDLE)
_module_handle = _bind(_kernel32.GetModuleHandleW, HANDLE, LPCWSTR)
_open_token = _bind(_advapi32.OpenProcessToken, BOOL, HANDLE, DWORD, LPVOID)
_read_token = _bind(_advapi32.GetTokenInformation, BOOL, HANDLE, DWORD, LPVOID, DWORD, LPVOID)
_spell_sid = _bind(_advapi32.ConvertSidToStringSidW, BOOL, LPVOID, LPVOID)
_parse_descriptor = _bind(
    _advapi32.ConvertStringSecurityDescriptorToSecurityDescriptorW,
    *(BOOL, LPCWSTR, DWORD, LPVOID, LPVOID),
)


class _SecurityAttributes(ctypes.Structure):
    _fields_ = (("length", DWORD), ("descriptor", LPVOID), ("is_inherited", BOOL))


@functools.cache
def user() -> str:
    """The security id of this process's user."""
    token, record = HANDLE(), (LPVOID * 32)()
    _open_token(_winapi.GetCurrentProcess(), _TOKEN_QUERY, ctypes.byref(token))
    try:
        _read_token(token, _TOKEN_USER, record, ctypes.sizeof(record), ctypes.byref(DWORD()))
    finally:
        _winapi.CloseHandle(token.value or 0)
    return _spelled(record[0])


def owner_of(path: str) -> str:
    owner, descriptor = LPVOID(), LPVOID()
    places = ctypes.byref(owner), None, None, None, ctypes.byref(descriptor)
    if error := _advapi32.GetNamedSecurityInfoW(path, _FILE_OBJECT, _OWNER, *places):
        raise ctypes.WinError(error)
    try:
        return _spelled(owner)
    finally:
        _kernel32.LocalFree(descriptor)


def private() -> int:
    """The address of attributes that open an object, and what it will hold, to this user alone."""
    return ctypes.addressof(_private())


def make_private_folder(path: str) -> None:
    _create_directory(path, private())


def new_section(name: str, size: int) -> int:
    """Memory that no file backs. It lasts while a handle or a view of it does."""
    section: int = _create_mapping(-1, private(), _PAGE_READWRITE, *divmod(size, 2**32), name)
    return section


def new_job(pid: int) -> int:
    """Closing it ends that process and its descendants. Windows closes it however we end."""
    job: int = _create_job(None, None)
    try:
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set.
        limits = (DWORD * 36)(0, 0, 0, 0, _KILL_ON_JOB_CLOSE)
        _set_job(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        process = _winapi.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid)
        try:
            _assign_job(job, process)
        finally:
            _winapi.CloseHandle(process)
    except BaseException:
        _winapi.CloseHandle(job)
        raise
    return job


def loaded_library(name: str) -> Any:
    return ctypes.CDLL(name, handle=_module_handle(name))


@functools.cache
def _private() -> _SecurityAttributes:
    descriptor = LPVOID()
    _parse_descriptor(f"O:{user()}D:P(A;OICI;GA;;;{user()})", 1, ctypes.byref(descriptor), None)
    return _SecurityAttributes(ctypes.sizeof(_SecurityAttributes), descriptor, False)


def _spelled(sid: Any) -> str:
    text = wintypes.LPWSTR()
    _spell_sid(sid, ctypes.byref(text))
    try:
        return text.value or ""
    finally:
        _kernel32.LocalFree(text)
