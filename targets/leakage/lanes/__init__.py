"""An emulator that runs many copies of one call at once, and samples the power that each draws.

There is one sample for each instruction, in each of two models. Its *weight* is the number of ones
in the registers that it writes and the values that it stores. Its *distance* is the number of bits
that it changes in those registers and on the data bus.
"""

from .batch import MODELS, Batch, DivergedError, Program, UntraceableError

__all__ = ["MODELS", "Batch", "DivergedError", "Program", "UntraceableError"]
