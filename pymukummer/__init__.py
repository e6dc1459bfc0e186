"""μKummer: signatures and key exchange on a genus-2 Kummer surface.

The names in `__all__` are the public interface. The modules beneath are internal.
"""

from ._api import dh_exchange, dh_keygen, keygen, scalarmult, sign, verify
from ._engine import backend, set_backend
from .errors import Error, InputError, RefusedError, ToolError

__version__ = "0.1.0"

__all__ = [
    "Error",
    "InputError",
    "RefusedError",
    "ToolError",
    "backend",
    "dh_exchange",
    "dh_keygen",
    "keygen",
    "scalarmult",
    "set_backend",
    "sign",
    "verify",
]
