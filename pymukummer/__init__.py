"""μKummer: signatures and key exchange on a genus-2 Kummer surface.

The names in `__all__` are the public interface. The modules beneath are internal.
"""

from importlib import import_module

TYPE_CHECKING = False  # importing it from typing would delay the program's Ctrl-C handler
if TYPE_CHECKING:
    from .api.engine import backend, set_backend
    from .api.mukummer import (
        ExchangeKey,
        ExchangePublicKey,
        SigningKey,
        VerifyingKey,
        dh_exchange,
        dh_keygen,
        keygen,
        scalarmult,
        sign,
        verify,
    )
    from .errors import Error, InputError, InvalidSignature, RefusedError, ToolError
    from .flash.intel_hex import read_intel_hex

__version__ = "0.3.1"

__all__ = [
    "Error",
    "ExchangeKey",
    "ExchangePublicKey",
    "InputError",
    "InvalidSignature",
    "RefusedError",
    "SigningKey",
    "ToolError",
    "VerifyingKey",
    "backend",
    "dh_exchange",
    "dh_keygen",
    "keygen",
    "read_intel_hex",
    "scalarmult",
    "set_backend",
    "sign",
    "verify",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The names load on first use, so that the program can report a broken dependency."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        for home in ".errors", ".api.engine", ".api.mukummer", ".flash.intel_hex":
            members = vars(import_module(home, __name__))
            globals().update({public: members[public] for public in __all__ if public in members})
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
