"""Every error that the package raises on purpose, with the exit code it gives a command."""

from enum import IntEnum

try:
    from cryptography.exceptions import InvalidSignature as _TheirInvalidSignature
except ImportError:
    _TheirInvalidSignature = Exception  # type: ignore[assignment,misc]


class Exit(IntEnum):
    PASSED = 0
    WRONG = 1
    USAGE = 2
    LINK = 3
    INCOMPLETE = 4


class Error(Exception):
    """The base of our errors. Its message names the cause and can be shown as it is."""

    exit_code = Exit.USAGE


class InputError(Error, ValueError):
    """An argument or a file is malformed."""


class RefusedError(Error, ValueError):
    """The scheme refuses this input."""

    exit_code = Exit.WRONG


class NoEncodingError(RefusedError):
    """The point exists, but the 32-byte format cannot name it."""


class InvalidSignature(Error, _TheirInvalidSignature):
    """A signature is not valid.

    Where pyca/cryptography is installed, code that catches its exception catches this one too.
    """

    exit_code = Exit.WRONG

    def __init__(self, message: str = "the signature is not valid for this key and data") -> None:
        super().__init__(message)


class ToolError(Error):
    """An outside program or an optional package is missing, or it failed."""


class LinkError(Error):
    """The device could not be reached. This says nothing about its arithmetic."""

    exit_code = Exit.LINK
