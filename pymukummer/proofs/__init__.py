"""The claims that `pymukummer prove` decides. Each runs the model's own functions."""

from importlib import import_module

from .claim import Claim

_MODULES: tuple[str, ...] = ()


def claims() -> list[Claim]:
    """Every Claim at the top level of the modules above, in order."""
    modules = (import_module(f".{name}", __name__) for name in _MODULES)
    return [x for module in modules for x in vars(module).values() if isinstance(x, Claim)]
