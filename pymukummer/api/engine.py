"""The choice of the engine behind the public functions: the C library, or the Python model.

Vectors, proofs and validation call the model directly, so this choice does not affect them.
"""

import os
from typing import NoReturn

from ..errors import InputError, ToolError
from .model import MODEL, Backend, Engine, SchemeEngine

VARIABLE = "PYMUKUMMER_BACKEND"

_MISSING = (
    "the native back end was not built or does not load. Reinstall with"
    f" {VARIABLE}=native set and `pip install --force-reinstall --no-cache-dir`, which builds it or"
    " shows why it cannot"
)

_chosen: Engine | None = None


def native_engine() -> Engine:
    try:
        from .native import NATIVE
    except ImportError as error:
        raise ToolError(_MISSING) from error
    return NATIVE


def _named(name: str, source: str) -> Engine:
    if name not in ("native", "python"):
        raise InputError(f"{source} must be 'native' or 'python', not {name!r}")
    return native_engine() if name == "native" else MODEL


def _refuse_secret(*_: object) -> NoReturn:
    raise ToolError(
        f"a secret key needs constant-time code, but {_MISSING}. To use the Python model, whose"
        f" timing can give a key away, set {VARIABLE}=python or call set_backend('python')"
    )


def _verifier() -> Engine:
    """The model's functions on public data. Every other function refuses."""
    refusing = SchemeEngine._make(_refuse_secret for _ in SchemeEngine._fields)
    return MODEL._replace(
        schemes={scheme: refusing._replace(verify=scheme.verify) for scheme in MODEL.schemes},
        dh_secret=_refuse_secret,
        scalarmult=_refuse_secret,
        commit=_refuse_secret,
        respond=_refuse_secret,
    )


def _default() -> Engine:
    if name := os.environ.get(VARIABLE):
        return _named(name, VARIABLE)
    try:
        return native_engine()
    except ToolError:
        return _verifier()


def current() -> Engine:
    global _chosen
    if _chosen is None:
        _chosen = _default()
    return _chosen


def backend() -> Backend:
    """The back end in use: "native" is the constant-time C library, and "python" is the model.

    If the native back end is missing and nobody has chosen the model, this gives "python", but
    only verifying works: every function that takes or makes a secret raises ToolError.
    """
    return current().backend


def set_backend(name: Backend) -> None:
    """Choose "native" or "python" for the whole process, whatever PYMUKUMMER_BACKEND says.

    The Python model gives the same bytes, but it is not constant-time, so its timing can give a
    key away. Choosing "native" raises ToolError, and changes nothing, if that was not built.
    """
    global _chosen
    _chosen = _named(name, "the back end")
