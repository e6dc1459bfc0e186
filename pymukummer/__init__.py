"""μKummer: signatures and key exchange on a genus-2 Kummer surface.

The names in `__all__` are the public interface. The modules beneath are internal.
"""

from ._api import dh_exchange, dh_keygen, keygen, scalarmult, sign, verify
from .errors import Error, InputError, RefusedError

__version__ = "0.1.0"

__all__ = [
    "Error",
    "InputError",
    "RefusedError",
    "dh_exchange",
    "dh_keygen",
    "keygen",
    "scalarmult",
    "sign",
    "verify",
]
