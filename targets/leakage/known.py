"""What the test needs to know about our own library, in whichever ELF it finds the library."""

# Functions that take a buffer and a length, and fill the buffer with random bytes.
RANDOM_FUNCTIONS = ("mk_random", "randombytes")

# The ladder's loop, and the positions of its arguments that give the scalar and its number of bits.
LADDER, LADDER_SCALAR, LADDER_BITS = "mk_ladder_steps", 2, 3

# Functions that cannot help leaking, each with the reason. A leak in one of them, or in anything
# that it calls, is listed and does not fail the test.
UNAVOIDABLE: dict[str, str] = {}
