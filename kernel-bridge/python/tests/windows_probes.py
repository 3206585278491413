"""Asking Windows what the product's own code does not."""

import ctypes
from ctypes import wintypes

import psutil

_READ_CONTROL, _OPEN_EXISTING, _ACCESS_LIST, _KERNEL_OBJECT = 0x20000, 3, 4, 6


def access_of(handle):
    """Each trustee whom an object's list allows anything."""
    advapi32, descriptor, text = ctypes.windll.advapi32, wintypes.LPVOID(), wintypes.LPWSTR()
    places = None, None, None, None, ctypes.byref(descriptor)
    assert not advapi32.GetSecurityInfo(
        wintypes.HANDLE(handle), _KERNEL_OBJECT, _ACCESS_LIST, *places
    )
    assert advapi32.ConvertSecurityDescriptorToStringSecurityDescriptorW(
        descriptor, 1, _ACCESS_LIST, ctypes.byref(text), None
    )
    return {entry.rstrip(")").split(";")[-1] for entry in text.value.split("(")[1:]}


def access_of_section(name):
    return _of(ctypes.windll.kernel32.OpenFileMappingW(_READ_CONTROL, False, name))


def access_of_pipe(name):
    return _of(
        ctypes.windll.kernel32.CreateFileW(name, _READ_CONTROL, 0, None, _OPEN_EXISTING, 0, None)
    )


def has_section(name):
    handle = ctypes.windll.kernel32.OpenFileMappingW(_READ_CONTROL, False, name)
    return bool(handle and ctypes.windll.kernel32.CloseHandle(handle))


def is_alive(process):
    """Another may have taken its id, or a handle may keep its record."""
    return psutil.pid_exists(process.pid) and process.is_running()


def _of(handle):
    assert handle > 0, ctypes.WinError()
    try:
        return access_of(handle)
    finally:
        ctypes.windll.kernel32.CloseHandle(handle)
