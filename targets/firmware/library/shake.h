/* SHAKE128 (FIPS 202), with at most one block of output. With 12 rounds it is TurboSHAKE128. */
#ifndef MK_SHAKE_H
#define MK_SHAKE_H

#include "checks.h"

#define MK_SHAKE_RATE 168
#define MK_DIGEST_BYTES 64

typedef struct {
    mk_keccak_state state;
    uint8_t used;    /* bytes of the current block, always below the rate */
    uint8_t rounds;  /* of each permutation */
    uint8_t is_open; /* MK_OPEN while mk_shake_update may add to it */
} __attribute__((may_alias)) MK_ALIGNED_AS(uint64_t) mk_shake;

#define MK_OPEN 0xa6 /* not zero, so that cleared memory refuses */

/* Returns the sponge inside one of mukummer.h's states. */
static inline mk_shake *mk_shake_in(mk_hash_room *room)
{
    return (mk_shake *)(void *)room;
}

/* Starts a SHAKE128 hash. */
void mk_shake_start(mk_shake *shake);

void mk_shake_absorb(mk_shake *shake, const uint8_t *bytes, size_t length);

/* Returns the first MK_SHAKE_RATE bytes of output, which lie inside `shake`. */
const uint8_t *mk_shake_finish(mk_shake *shake);

/* --- Hashing a public message once, so that no skip can give it another message's digest --- */

/* One view of some bytes that a sponge has yet to absorb. */
typedef struct {
    mk_shake *shake;
    const uint8_t *bytes;
    size_t length;
} mk_piece;

#define MK_KEEP_PIECE(piece, sponge, start, size) \
    (MK_KEEP(piece, shake, sponge), MK_KEEP(piece, bytes, start), MK_KEEP(piece, length, size))

/* Absorbs the piece, if the sponge is open. If the views disagree, it closes the sponge. */
void mk_shake_absorb_views(volatile mk_piece *piece);

/* The same, and it also closes the sponge if that call was skipped. It returns MK_OK if the sponge
 * is still open. It is inline, since a call to it could be skipped in turn. */
MK_INLINE int mk_shake_update(volatile mk_piece *piece)
{
    mk_shake_absorb_views(piece);
    mk_shake *shake = piece[MK_SECOND].shake;
    if (piece[MK_SECOND].length)
        shake->is_open = 0;
    return shake->is_open == MK_OPEN ? MK_OK : MK_REFUSED;
}

/* Closes the sponge, and returns its output, or NULL if it was not open. A checked caller does this
 * to a copy of the sponge as well, and tests both outputs. */
const uint8_t *mk_shake_close(mk_shake *shake);

#endif
