"""Proofs of machine code, from a linked ELF alone. docs/evidence/proofs.md explains the method."""

from ..tools import optional_module

for _name in ("capstone", "flint", "z3"):
    optional_module(_name, "prove")
