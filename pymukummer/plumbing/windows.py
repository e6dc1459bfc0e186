"""Creating a file that only its owner can read, on Windows, where a mode means nothing."""

import ctypes
import msvcrt
import os
import sys
from ctypes import wintypes

assert sys.platform == "win32"  # This tells mypy to check the rest only for Windows.

# The file inherits nothing, and admits its owner, the system and administrators. Python gives a
# folder of mode 0o700 the same list.
_OWNER_ONLY = "D:P(A;;FA;;;SY)(A;;FA;;;BA)(A;;FA;;;OW)"
_SDDL_REVISION = _CREATE_NEW = 1
_GENERIC_WRITE = 0x40000000


class _SecurityAttributes(ctypes.Structure):
    _fields_ = (
        ("size", wintypes.DWORD),
        ("descriptor", wintypes.LPVOID),
        ("is_inherited", wintypes.BOOL),
    )


def create_private(name: str) -> int:
    """A descriptor for writing a new file. The file is private from the moment that it exists."""
    kernel, security = (ctypes.WinDLL(dll, use_last_error=True) for dll in ("kernel32", "advapi32"))
    kernel.CreateFileW.restype = wintypes.HANDLE
    descriptor = wintypes.LPVOID()
    if not security.ConvertStringSecurityDescriptorToSecurityDescriptorW(
        _OWNER_ONLY, _SDDL_REVISION, ctypes.byref(descriptor), None
    ):
        raise ctypes.WinError(ctypes.get_last_error())
    attributes = _SecurityAttributes(ctypes.sizeof(_SecurityAttributes), descriptor, False)
    handle = kernel.CreateFileW(
        name, _GENERIC_WRITE, 0, ctypes.byref(attributes), _CREATE_NEW, 0, None
    )
    error = ctypes.get_last_error()
    kernel.LocalFree(descriptor)
    if handle == wintypes.HANDLE(-1).value:
        raise ctypes.WinError(error)
    return msvcrt.open_osfhandle(handle, os.O_WRONLY | os.O_NOINHERIT)
