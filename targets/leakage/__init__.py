"""Simulated power traces, and the tests on them that `bench --leakage` runs."""

from ..tools import optional_module

for _name in ("capstone", "numpy"):
    optional_module(_name, "leakage")
