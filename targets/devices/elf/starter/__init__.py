"""A first map for an ELF, found by trying its functions in the emulator.

`footprints` watches which bytes a function reads and writes. `arrangements` finds where an
operation's inputs and outputs would fit those, when they are stored in one of the ways of
`storage`. `trials` checks each such guess against the model, and `search` does so for every
function. `choosing` decides which guesses go in the map, `questions` finds what in them could
equally be a bug, and `text` writes the map.

The starter must never make a wrong function pass. So a function whose name fits an operation stays
in the map when it fails, and a convention that explains a wrong answer needs the user's word.
"""
