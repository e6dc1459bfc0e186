"""Opening a serial port or a pyserial URL, with errors that say what to do."""

import errno
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pymukummer.errors import InputError, LinkError

# pyserial loads the system's own modules, so only a command that needs a port imports it.
if TYPE_CHECKING:
    from serial import Serial

_POLL_SECONDS = 0.01
_WRITE_SECONDS = 3.0
_REBOOT_SECONDS = 3.0


def known_ports() -> list[str]:
    from serial.tools import list_ports

    return [f"{port.device} ({port.description})" for port in list_ports.comports()]


@contextmanager
def opened(name: str, baud: int) -> Iterator["Serial"]:
    """A port whose reads return within a few milliseconds, with or without bytes."""
    import serial

    try:
        port = serial.serial_for_url(
            name,
            baud,
            timeout=_POLL_SECONDS,
            # pyserial's RFC 2217 client refuses this setting, and has a deadline of its own.
            write_timeout=None if name.lower().startswith("rfc2217:") else _WRITE_SECONDS,
            exclusive=True,
        )
    except OSError as error:
        raise LinkError(f"cannot open {name}: {_remedy(error)}") from None
    except Exception as error:  # pyserial's URL handlers raise many kinds, even KeyError.
        raise InputError(f"cannot use {name} at {baud} baud: {error}") from None
    with port:
        if _has_modem_lines(port):
            # Opening the port may reset the board, and any byte would hold it in its bootloader.
            time.sleep(_REBOOT_SECONDS)
        yield port


def _remedy(error: OSError) -> str:
    # On Windows, pyserial gives the system's error only as text, and a busy port is "denied".
    if error.errno == errno.ENOENT or "FileNotFoundError" in str(error):
        return f"there is no such port. This computer has: {', '.join(known_ports()) or 'none'}"
    if error.errno == errno.EACCES:
        return "permission denied. Join the group that owns it, usually dialout, and log in again"
    if error.errno in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
        return "another program is using it. Close any serial monitor, or stop ModemManager"
    if "Could not configure port" in str(error):
        return "it is not a serial port"
    cause = error.__context__  # pyserial's own message only repeats the port's name.
    if isinstance(cause, TypeError):
        return "the URL needs a host and a port number"
    return (cause.strerror or str(cause)) if isinstance(cause, OSError) else str(error)


def _has_modem_lines(port: "Serial") -> bool:
    if str(port.port).lower().startswith(("socket:", "loop:")):
        return False
    try:
        return port.dsr is not None
    except OSError:  # A pseudo-terminal has no such lines.
        return False
