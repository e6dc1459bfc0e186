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
    uint8_t is_open; /* 0, MK_OPEN or MK_FINISHED, for the functions that take views */
} __attribute__((may_alias)) MK_ALIGNED_AS(uint64_t) mk_shake;

/* A sponge that is spoilt has 0, as cleared memory does, and no one skip leads from that to
 * these. */
enum { MK_OPEN = 0xa6, MK_FINISHED };

/* Whether mk_shake_close has padded and permuted a sponge that was open. */
MK_INLINE uint8_t mk_shake_is_finished(const mk_shake *shake)
{
    return shake->is_open == MK_FINISHED && shake->used == 0;
}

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

/* Permutes the sponge, and works out the last round again for its twin, whose capacity must be the
 * sponge's. It returns 1 if every round ran. The caller must still compare the two. */
uint8_t mk_shake_permute_views(volatile mk_piece *first, volatile mk_piece *second, mk_shake *twin);

/* Absorbs the piece, if the sponge is open. If the views disagree, it spoils the sponge. */
void mk_shake_absorb_views(volatile mk_piece *piece);

/* The same, and it also spoils the sponge if that call was skipped. It returns MK_OK if the sponge
 * is still open. It is inline, since a call to it could be skipped in turn. */
MK_INLINE int mk_shake_update(volatile mk_piece *piece)
{
    mk_shake_absorb_views(piece);
    mk_shake *shake = piece[MK_SECOND].shake;
    if (piece[MK_SECOND].length)
        shake->is_open = 0;
    return shake->is_open == MK_OPEN ? MK_OK : MK_REFUSED;
}

/* Ends the hash, whose output is then at the start of the sponge. The sponge is finished if it was
 * open, the piece has been absorbed, and the views agree. Otherwise it is spoilt. */
void mk_shake_close(volatile mk_piece *piece);

#endif
