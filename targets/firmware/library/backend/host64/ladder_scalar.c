/* Algorithms 6 and 7 without vectors. */
#include "bytes.h"
#if MK_LADDER == MK_BY_HOST64

#include "ladder.h"
#include "tight.h"

/* H(-x, y, z, t), with its third coordinate negated. */
MK_INLINE void transform(mk_fe P[4])
{
    mk_fe a = mk_minus(P[1], P[0]), b = mk_plus(P[1], P[0]);
    mk_fe c = mk_plus(P[3], P[2]), d = mk_minus(P[3], P[2]);
    P[0] = mk_plus(a, c);
    P[1] = mk_minus(a, c);
    P[2] = mk_plus(d, b);
    P[3] = mk_minus(d, b);
}

MK_INLINE mk_fe either(mk_fe a, mk_fe b, uint64_t mask)
{
    return (mk_fe){{a.limb[0] ^ ((a.limb[0] ^ b.limb[0]) & mask),
                    a.limb[1] ^ ((a.limb[1] ^ b.limb[1]) & mask)}};
}

u128 mk_ladder_scalar(mk_fe V[8], const mk_fe wrapped[3], const uint8_t *scalar, uint16_t bits)
{
    mk_ladder_state state;
    mk_ladder_enter(&state, V, wrapped);
    mk_fe *P = state.V, *Q = state.V + 4;

    while (bits--) {
        uint64_t mask = mk_ladder_swap(&state, scalar, bits);
        transform(P);
        transform(Q);
        MK_UNROLLED
        for (int i = 0; i < 4; i++) {
            mk_fe doubled = either(P[i], Q[i], mask), dual = mk_element(mk_inverse_dual_theta[i]);
            Q[i] = mk_times(mk_times(P[i], Q[i]), dual);
            P[i] = mk_times(mk_squared(doubled), dual);
        }
        transform(P);
        transform(Q);
        MK_UNROLLED
        for (int i = 0; i < 4; i++) {
            P[i] = mk_times(mk_squared(P[i]), mk_element(mk_inverse_theta[i]));
            Q[i] = i ? mk_times(mk_squared(Q[i]), state.difference[i]) : mk_squared(Q[i]);
        }
    }
    return mk_ladder_leave(V, &state);
}

#endif
