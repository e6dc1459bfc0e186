"""Implementations that run on this computer: any program, or Python functions."""

# They have memory to spare, so they get the longest messages that the cases have.
MAX_MESSAGE = 2**20
