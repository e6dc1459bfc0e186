"""What the test needs to know about our own library, in whichever ELF it finds the library."""

# Functions that take a buffer and a length, and fill the buffer with random bytes.
RANDOM_FUNCTIONS = ("mk_random", "randombytes")

# The ladder's loop, and the positions of its arguments that give the scalar and its number of bits.
LADDER, LADDER_SCALAR, LADDER_BITS = "mk_ladder_steps", 2, 3

# With countermeasures, the scalar's place is taken by two shares of its swaps, each of this size.
MASKED_LADDER, SHARE_SIZE = "mk_masked_ladder", 44

# Functions that cannot help leaking, each with the reason. A leak in one of them, or in anything
# that it calls, is listed and does not fail the test. This holds only with countermeasures.
UNAVOIDABLE = {
    "mk_read_key": "it loads the stored key",
    "hide_scalar": "it splits the key's scalar into shares",
    "mk_hedge_nonce": "it hashes the key's prefix with random bytes, before any message",
    "mk_exchange_scalar": "it loads and reduces the secret",
    "blind_and_share": "it blinds the scalar, and splits its swaps into shares",
    "share_swaps": "it splits the scalar's swaps into shares",
    "write_point": "it writes the result",
    "write_compressed": "it writes the result",
}
