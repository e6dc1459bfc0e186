"""A first map for an ELF, found by trying its functions in the emulator.

`footprints` watches which bytes a function reads and writes, `arrangements` finds where an
operation's inputs and outputs would fit those, and `trials` checks each such guess against the
model. `search` does that for every function and picks the best, and `text` writes the map.
"""
