/* Our library with the habits of other code: negated coordinates, and a ladder that is given the
 * index of its top bit. */
#include "backend.h"

/* It takes (-x, y, z, t), and gives the second and third exchanged, and the fourth negated. */
void transform(mk_fe r[4], const mk_fe v[4])
{
    mk_fe t[4] = {v[0], v[1], v[2], v[3]};

    mk_fe_neg(t, t);
    mk_hadamard(t, t);
    r[0] = t[0], r[1] = t[2], r[2] = t[1];
    mk_fe_neg(r + 3, t + 3);
}

static void steps(mk_fe p[4], mk_fe q[4], const mk_fe wrapped[3], const uint8_t *scalar, int bits)
{
    mk_fe V[8];

    for (int i = 0; i < 4; i++)
        V[i] = p[i], V[4 + i] = q[i];
    mk_ladder_steps(V, wrapped, scalar, (uint16_t)bits);
    for (int i = 0; i < 4; i++)
        p[i] = V[i], q[i] = V[4 + i];
}

/* In place, on points whose first coordinates are negated. */
void step(mk_fe p[4], mk_fe q[4], const mk_fe wrapped[3])
{
    const uint8_t zero = 0;

    mk_fe_neg(p, p), mk_fe_neg(q, q);
    steps(p, q, wrapped, &zero, 1);
    mk_fe_neg(p, p), mk_fe_neg(q, q);
}

void climb(mk_fe p[4], mk_fe q[4], const mk_fe w[3], int top_bit, const uint8_t scalar[32])
{
    static const mk_fe identity[4] = {MK_FE(0, 0, 0, 11), MK_FE(0, 0, 0, 22), MK_FE(0, 0, 0, 19),
                                      MK_FE(0, 0, 0, 3)};

    mk_fe_neg(p, identity);
    p[1] = identity[1], p[2] = identity[2], p[3] = identity[3];
    mk_fe_mul(q + 1, w + 1, w + 2);
    mk_fe_mul(q + 2, w, w + 2);
    mk_fe_mul(q + 3, w, w + 1);
    mk_fe_mul(q, w, q + 1);
    steps(p, q, w, scalar, top_bit + 1);
}

int main(void) { return 0; }
