/* Programs that the library has only inside longer ones, for library_ops.c.
 * Generated from the model by `python -m pymukummer.targets.codegen`: do not edit. */
#ifndef MK_LIBRARY_FORMULAS_H
#define MK_LIBRARY_FORMULAS_H

#include "interpreter.h"

/* a -> r */
#define MK_INVERT_SLOTS 4
static const mk_step mk_formula_invert[] MK_FLASH = {
    {MK_SQR, 1, 0, 1}, {MK_MUL, 1, 1, 0}, {MK_SQR, 2, 1, 2}, {MK_MUL, 1, 2, 1},
    {MK_SQR, 1, 1, 1}, {MK_MUL, 1, 1, 0}, {MK_SQR, 2, 1, 5}, {MK_MUL, 2, 2, 1},
    {MK_SQR, 3, 2, 10}, {MK_MUL, 2, 3, 2}, {MK_SQR, 3, 2, 20}, {MK_MUL, 2, 3, 2},
    {MK_SQR, 3, 2, 40}, {MK_MUL, 3, 3, 2}, {MK_SQR, 3, 3, 40}, {MK_MUL, 2, 3, 2},
    {MK_SQR, 2, 2, 5}, {MK_MUL, 1, 2, 1}, {MK_SQR, 1, 1, 2}, {MK_MUL, 0, 1, 0},
    {MK_END, 0, 0, 0},
};

/* a -> r */
#define MK_POWMINHALF_SLOTS 4
static const mk_step mk_formula_powminhalf[] MK_FLASH = {
    {MK_SQR, 1, 0, 1}, {MK_MUL, 2, 1, 0}, {MK_SQR, 3, 2, 2}, {MK_MUL, 2, 3, 2},
    {MK_SQR, 2, 2, 1}, {MK_MUL, 0, 2, 0}, {MK_SQR, 2, 0, 5}, {MK_MUL, 2, 2, 0},
    {MK_SQR, 3, 2, 10}, {MK_MUL, 2, 3, 2}, {MK_SQR, 3, 2, 20}, {MK_MUL, 2, 3, 2},
    {MK_SQR, 3, 2, 40}, {MK_MUL, 3, 3, 2}, {MK_SQR, 3, 3, 40}, {MK_MUL, 2, 3, 2},
    {MK_SQR, 3, 2, 1}, {MK_MUL, 2, 3, 2}, {MK_SQR, 2, 2, 1}, {MK_MUL, 1, 2, 1},
    {MK_SQR, 1, 1, 3}, {MK_MUL, 0, 1, 0}, {MK_SQR, 0, 0, 1}, {MK_END, 0, 0, 0},
};

/* a, b, bit sign -> root, inverse */
#define MK_SQRTINV_SLOTS 5
static const mk_step mk_formula_sqrtinv[] MK_FLASH = {
    {MK_SQR, 2, 1, 1}, {MK_MUL, 2, 0, 2}, {MK_MUL, 0, 0, 1}, {MK_SQR, 1, 2, 1},
    {MK_MUL, 3, 1, 2}, {MK_SQR, 4, 3, 2}, {MK_MUL, 3, 4, 3}, {MK_SQR, 3, 3, 1},
    {MK_MUL, 2, 3, 2}, {MK_SQR, 3, 2, 5}, {MK_MUL, 3, 3, 2}, {MK_SQR, 4, 3, 10},
    {MK_MUL, 3, 4, 3}, {MK_SQR, 4, 3, 20}, {MK_MUL, 3, 4, 3}, {MK_SQR, 4, 3, 40},
    {MK_MUL, 4, 4, 3}, {MK_SQR, 4, 4, 40}, {MK_MUL, 3, 4, 3}, {MK_SQR, 4, 3, 1},
    {MK_MUL, 3, 4, 3}, {MK_SQR, 3, 3, 1}, {MK_MUL, 1, 3, 1}, {MK_SQR, 1, 1, 3},
    {MK_MUL, 1, 1, 2}, {MK_SQR, 1, 1, 1}, {MK_MUL, 0, 0, 1}, {MK_MUL, 1, 0, 1},
    {MK_LSB, 1, 0, 0}, {MK_XOR, 0, 1, 0}, {MK_NEG, 2, 0, 0}, {MK_COPY_IF, 0, 2, 0},
    {MK_END, 0, 0, 0},
};

/* wrapped[3] -> xP[4] */
#define MK_UNWRAP_SLOTS 5
static const mk_step mk_formula_unwrap[] MK_FLASH = {
    {MK_MUL, 3, 1, 2}, {MK_MUL, 1, 0, 1}, {MK_MUL, 0, 0, 2}, {MK_MUL, 2, 1, 2},
    {MK_COPY, 4, 0, 0}, {MK_COPY, 0, 2, 0}, {MK_COPY, 2, 4, 0}, {MK_COPY, 4, 1, 0},
    {MK_COPY, 1, 3, 0}, {MK_COPY, 3, 4, 0}, {MK_END, 0, 0, 0},
};

/* xP[4], xQ[4], difference[4] -> sum[4] */
#define MK_XADD_SLOTS 13
static const mk_step mk_formula_xadd[] MK_FLASH = {
    {MK_ADD, 12, 0, 1}, {MK_SUB, 0, 0, 1}, {MK_ADD, 1, 2, 3}, {MK_SUB, 2, 2, 3},
    {MK_ADD, 3, 12, 1}, {MK_SUB, 1, 12, 1}, {MK_ADD, 12, 0, 2}, {MK_SUB, 0, 0, 2},
    {MK_ADD, 2, 4, 5}, {MK_SUB, 4, 4, 5}, {MK_ADD, 5, 6, 7}, {MK_SUB, 6, 6, 7},
    {MK_ADD, 7, 2, 5}, {MK_SUB, 2, 2, 5}, {MK_MUL, 3, 3, 7}, {MK_MUL, 1, 1, 2},
    {MK_MUL_SMALL, 2, 3, 4}, {MK_NEG, 2, 2, 0}, {MK_MUL_SMALL, 1, 1, 5}, {MK_ADD, 3, 4, 6},
    {MK_SUB, 4, 4, 6}, {MK_MUL, 3, 12, 3}, {MK_MUL, 0, 0, 4}, {MK_MUL_SMALL, 3, 3, 6},
    {MK_MUL_SMALL, 0, 0, 7}, {MK_ADD, 4, 2, 1}, {MK_SUB, 1, 2, 1}, {MK_ADD, 2, 3, 0},
    {MK_SUB, 0, 3, 0}, {MK_ADD, 3, 4, 2}, {MK_SUB, 2, 4, 2}, {MK_SQR, 3, 3, 1},
    {MK_SQR, 2, 2, 1}, {MK_ADD, 4, 1, 0}, {MK_SUB, 0, 1, 0}, {MK_SQR, 1, 4, 1},
    {MK_SQR, 0, 0, 1}, {MK_MUL, 4, 10, 11}, {MK_MUL, 5, 8, 9}, {MK_MUL, 6, 4, 9},
    {MK_MUL, 4, 4, 8}, {MK_MUL, 7, 5, 11}, {MK_MUL, 5, 5, 10}, {MK_MUL, 3, 3, 6},
    {MK_MUL, 2, 2, 4}, {MK_MUL, 1, 1, 7}, {MK_MUL, 0, 0, 5}, {MK_COPY, 4, 0, 0},
    {MK_COPY, 0, 3, 0}, {MK_COPY, 3, 4, 0}, {MK_COPY, 4, 1, 0}, {MK_COPY, 1, 2, 0},
    {MK_COPY, 2, 4, 0}, {MK_END, 0, 0, 0},
};

/* xP[4] -> gP[3] */
#define MK_FAST2GEN_PARTIAL_SLOTS 7
static const mk_step mk_formula_fast2gen_partial[] MK_FLASH = {
    {MK_LOAD, 4, 20, 0}, {MK_MUL, 4, 1, 4}, {MK_ADD, 4, 0, 4}, {MK_LOAD, 5, 21, 0},
    {MK_MUL, 5, 2, 5}, {MK_ADD, 4, 4, 5}, {MK_LOAD, 5, 22, 0}, {MK_MUL, 5, 3, 5},
    {MK_ADD, 4, 4, 5}, {MK_LOAD, 5, 23, 0}, {MK_MUL, 5, 0, 5}, {MK_LOAD, 6, 24, 0},
    {MK_MUL, 0, 0, 6}, {MK_LOAD, 6, 25, 0}, {MK_MUL, 6, 1, 6}, {MK_ADD, 5, 5, 6},
    {MK_LOAD, 6, 26, 0}, {MK_MUL, 1, 1, 6}, {MK_ADD, 0, 0, 1}, {MK_LOAD, 1, 27, 0},
    {MK_MUL, 1, 2, 1}, {MK_ADD, 1, 5, 1}, {MK_LOAD, 5, 28, 0}, {MK_MUL, 2, 2, 5},
    {MK_ADD, 0, 0, 2}, {MK_LOAD, 2, 29, 0}, {MK_MUL, 2, 3, 2}, {MK_ADD, 1, 1, 2},
    {MK_LOAD, 2, 30, 0}, {MK_MUL, 2, 3, 2}, {MK_ADD, 2, 0, 2}, {MK_COPY, 0, 4, 0},
    {MK_END, 0, 0, 0},
};

/* xP[4] -> gP[4] */
#define MK_FAST2GEN_FULL_SLOTS 8
static const mk_step mk_formula_fast2gen_full[] MK_FLASH = {
    {MK_LOAD, 4, 20, 0}, {MK_MUL, 4, 1, 4}, {MK_ADD, 4, 0, 4}, {MK_LOAD, 5, 21, 0},
    {MK_MUL, 5, 2, 5}, {MK_ADD, 4, 4, 5}, {MK_LOAD, 5, 22, 0}, {MK_MUL, 5, 3, 5},
    {MK_ADD, 4, 4, 5}, {MK_LOAD, 5, 23, 0}, {MK_MUL, 5, 0, 5}, {MK_LOAD, 6, 25, 0},
    {MK_MUL, 6, 1, 6}, {MK_ADD, 5, 5, 6}, {MK_LOAD, 6, 27, 0}, {MK_MUL, 6, 2, 6},
    {MK_ADD, 5, 5, 6}, {MK_LOAD, 6, 29, 0}, {MK_MUL, 6, 3, 6}, {MK_ADD, 5, 5, 6},
    {MK_LOAD, 6, 24, 0}, {MK_MUL, 6, 0, 6}, {MK_LOAD, 7, 31, 0}, {MK_MUL, 0, 0, 7},
    {MK_LOAD, 7, 26, 0}, {MK_MUL, 7, 1, 7}, {MK_ADD, 6, 6, 7}, {MK_LOAD, 7, 32, 0},
    {MK_MUL, 1, 1, 7}, {MK_ADD, 0, 0, 1}, {MK_LOAD, 1, 28, 0}, {MK_MUL, 1, 2, 1},
    {MK_ADD, 1, 6, 1}, {MK_LOAD, 6, 33, 0}, {MK_MUL, 2, 2, 6}, {MK_ADD, 0, 0, 2},
    {MK_LOAD, 2, 30, 0}, {MK_MUL, 2, 3, 2}, {MK_ADD, 2, 1, 2}, {MK_LOAD, 1, 34, 0},
    {MK_MUL, 1, 3, 1}, {MK_ADD, 3, 0, 1}, {MK_COPY, 0, 4, 0}, {MK_COPY, 1, 5, 0},
    {MK_END, 0, 0, 0},
};

/* P[4], gP[3], gQ[4], gS[3], gD[3] -> R[4], bit ok */
#define MK_RECOVER_GENERAL_SLOTS 25
static const mk_step mk_formula_recover_general[] MK_FLASH = {
    {MK_MUL, 0, 5, 7}, {MK_MUL, 1, 4, 8}, {MK_SUB, 0, 0, 1}, {MK_MUL, 1, 4, 9},
    {MK_MUL, 17, 6, 7}, {MK_SUB, 1, 1, 17}, {MK_MUL, 6, 0, 6}, {MK_MUL, 17, 1, 5},
    {MK_ADD, 17, 17, 6}, {MK_MUL, 5, 0, 5}, {MK_SQR, 18, 1, 1}, {MK_MUL, 19, 1, 4},
    {MK_ADD, 5, 5, 19}, {MK_MUL, 20, 18, 4}, {MK_LOAD, 21, 35, 0}, {MK_MUL, 18, 21, 18},
    {MK_MUL, 21, 17, 0}, {MK_ADD, 20, 20, 21}, {MK_MUL, 10, 10, 20}, {MK_MUL, 21, 0, 1},
    {MK_MUL, 22, 4, 7}, {MK_LOAD, 23, 36, 0}, {MK_MUL, 23, 23, 21}, {MK_SUB, 18, 18, 23},
    {MK_MUL, 18, 22, 18}, {MK_ADD, 10, 18, 10}, {MK_MUL, 10, 22, 10}, {MK_MUL, 18, 17, 7},
    {MK_LOAD, 23, 37, 0}, {MK_MUL, 23, 23, 19}, {MK_MUL, 19, 19, 9}, {MK_LOAD, 24, 38, 0},
    {MK_MUL, 24, 24, 17}, {MK_ADD, 23, 23, 24}, {MK_MUL, 23, 7, 23}, {MK_MUL, 17, 17, 8},
    {MK_ADD, 17, 23, 17}, {MK_SUB, 17, 17, 19}, {MK_MUL, 17, 18, 17}, {MK_ADD, 10, 10, 17},
    {MK_MUL, 17, 1, 2}, {MK_MUL, 2, 6, 2}, {MK_MUL, 6, 6, 7}, {MK_ADD, 6, 6, 21},
    {MK_MUL, 18, 0, 3}, {MK_SUB, 17, 17, 18}, {MK_MUL, 17, 4, 17}, {MK_MUL, 3, 5, 3},
    {MK_ADD, 2, 2, 3}, {MK_MUL, 3, 5, 7}, {MK_SQR, 5, 0, 1}, {MK_SUB, 3, 5, 3},
    {MK_MUL, 5, 16, 11}, {MK_MUL, 16, 16, 12}, {MK_MUL, 12, 14, 12}, {MK_MUL, 18, 14, 13},
    {MK_MUL, 13, 15, 13}, {MK_SUB, 13, 16, 13}, {MK_MUL, 15, 15, 11}, {MK_MUL, 13, 17, 13},
    {MK_MUL, 11, 14, 11}, {MK_SUB, 14, 5, 18}, {MK_ADD, 5, 5, 18}, {MK_MUL, 5, 17, 5},
    {MK_MUL, 16, 17, 14}, {MK_MUL, 14, 14, 2}, {MK_ADD, 13, 13, 14}, {MK_MUL, 13, 22, 13},
    {MK_MUL, 0, 0, 13}, {MK_MUL, 1, 1, 13}, {MK_SUB, 13, 12, 15}, {MK_MUL, 13, 2, 13},
    {MK_SUB, 13, 16, 13}, {MK_MUL, 3, 13, 3}, {MK_ADD, 0, 3, 0}, {MK_MUL, 3, 13, 6},
    {MK_ADD, 1, 3, 1}, {MK_ADD, 3, 12, 15}, {MK_MUL, 3, 2, 3}, {MK_ADD, 3, 3, 5},
    {MK_MUL, 3, 17, 3}, {MK_MUL, 5, 17, 22}, {MK_SQR, 5, 5, 1}, {MK_SQR, 2, 2, 1},
    {MK_MUL, 2, 2, 11}, {MK_ADD, 2, 2, 2}, {MK_ADD, 2, 3, 2}, {MK_MUL, 2, 2, 20},
    {MK_MUL, 2, 2, 11}, {MK_NEG, 3, 11, 0}, {MK_SQR, 6, 22, 1}, {MK_MUL, 2, 2, 6},
    {MK_MUL, 2, 2, 4}, {MK_ADD, 2, 2, 2}, {MK_SQR, 4, 4, 1}, {MK_MUL, 4, 10, 4},
    {MK_ADD, 4, 4, 5}, {MK_MUL, 3, 3, 4}, {MK_MUL, 0, 3, 0}, {MK_MUL, 1, 3, 1},
    {MK_NEG, 2, 2, 0}, {MK_MUL, 3, 2, 8}, {MK_NEG, 3, 3, 0}, {MK_MUL, 4, 2, 9},
    {MK_MUL, 2, 2, 7}, {MK_SQR, 5, 2, 1}, {MK_MUL, 5, 5, 2}, {MK_SQR, 6, 5, 2},
    {MK_MUL, 5, 6, 5}, {MK_SQR, 5, 5, 1}, {MK_MUL, 5, 5, 2}, {MK_SQR, 6, 5, 5},
    {MK_MUL, 6, 6, 5}, {MK_SQR, 7, 6, 10}, {MK_MUL, 6, 7, 6}, {MK_SQR, 7, 6, 20},
    {MK_MUL, 6, 7, 6}, {MK_SQR, 7, 6, 40}, {MK_MUL, 7, 7, 6}, {MK_SQR, 7, 7, 40},
    {MK_MUL, 6, 7, 6}, {MK_SQR, 6, 6, 5}, {MK_MUL, 5, 6, 5}, {MK_SQR, 5, 5, 2},
    {MK_MUL, 5, 5, 2}, {MK_MUL, 3, 5, 3}, {MK_MUL, 4, 5, 4}, {MK_MUL, 0, 5, 0},
    {MK_MUL, 1, 5, 1}, {MK_IS_ZERO, 0, 2, 0}, {MK_SET, 1, 1, 0}, {MK_XOR, 0, 0, 1},
    {MK_COPY, 2, 0, 0}, {MK_COPY, 0, 3, 0}, {MK_COPY, 3, 1, 0}, {MK_COPY, 1, 4, 0},
    {MK_END, 0, 1, 0},
};

/* P[4], xP[4], xQ[4], xS[4] -> R[4], bit ok */
#define MK_RECOVER_SLOTS 25
static const mk_step mk_formula_recover[] MK_FLASH = {
    {MK_ADD, 0, 4, 5}, {MK_SUB, 1, 4, 5}, {MK_ADD, 16, 6, 7}, {MK_SUB, 17, 6, 7},
    {MK_ADD, 18, 0, 16}, {MK_SUB, 0, 0, 16}, {MK_ADD, 16, 1, 17}, {MK_SUB, 1, 1, 17},
    {MK_ADD, 17, 8, 9}, {MK_SUB, 19, 8, 9}, {MK_ADD, 20, 10, 11}, {MK_SUB, 21, 10, 11},
    {MK_ADD, 22, 17, 20}, {MK_SUB, 17, 17, 20}, {MK_MUL, 18, 18, 22}, {MK_MUL, 0, 0, 17},
    {MK_MUL_SMALL, 17, 18, 4}, {MK_NEG, 17, 17, 0}, {MK_MUL_SMALL, 0, 0, 5}, {MK_ADD, 18, 19, 21},
    {MK_SUB, 19, 19, 21}, {MK_MUL, 16, 16, 18}, {MK_MUL, 1, 1, 19}, {MK_MUL_SMALL, 16, 16, 6},
    {MK_MUL_SMALL, 1, 1, 7}, {MK_ADD, 18, 17, 0}, {MK_SUB, 0, 17, 0}, {MK_ADD, 17, 16, 1},
    {MK_SUB, 1, 16, 1}, {MK_ADD, 16, 18, 17}, {MK_SUB, 17, 18, 17}, {MK_SQR, 16, 16, 1},
    {MK_SQR, 17, 17, 1}, {MK_ADD, 18, 0, 1}, {MK_SUB, 0, 0, 1}, {MK_SQR, 1, 18, 1},
    {MK_SQR, 0, 0, 1}, {MK_MUL, 18, 14, 15}, {MK_MUL, 19, 12, 13}, {MK_MUL, 20, 18, 13},
    {MK_MUL, 18, 18, 12}, {MK_MUL, 16, 16, 20}, {MK_MUL, 17, 17, 18}, {MK_MUL, 18, 19, 15},
    {MK_MUL, 19, 19, 14}, {MK_MUL, 1, 1, 18}, {MK_MUL, 0, 0, 19}, {MK_LOAD, 18, 20, 0},
    {MK_MUL, 18, 17, 18}, {MK_ADD, 18, 16, 18}, {MK_LOAD, 19, 21, 0}, {MK_MUL, 19, 1, 19},
    {MK_ADD, 18, 18, 19}, {MK_LOAD, 19, 22, 0}, {MK_MUL, 19, 0, 19}, {MK_ADD, 18, 18, 19},
    {MK_LOAD, 19, 23, 0}, {MK_MUL, 19, 16, 19}, {MK_LOAD, 20, 24, 0}, {MK_MUL, 16, 16, 20},
    {MK_LOAD, 20, 25, 0}, {MK_MUL, 20, 17, 20}, {MK_ADD, 19, 19, 20}, {MK_LOAD, 20, 26, 0},
    {MK_MUL, 17, 17, 20}, {MK_ADD, 16, 16, 17}, {MK_LOAD, 17, 27, 0}, {MK_MUL, 17, 1, 17},
    {MK_ADD, 17, 19, 17}, {MK_LOAD, 19, 28, 0}, {MK_MUL, 1, 1, 19}, {MK_ADD, 1, 16, 1},
    {MK_LOAD, 16, 29, 0}, {MK_MUL, 16, 0, 16}, {MK_ADD, 16, 17, 16}, {MK_LOAD, 17, 30, 0},
    {MK_MUL, 0, 0, 17}, {MK_ADD, 0, 1, 0}, {MK_LOAD, 1, 20, 0}, {MK_MUL, 1, 13, 1},
    {MK_ADD, 1, 12, 1}, {MK_LOAD, 17, 21, 0}, {MK_MUL, 17, 14, 17}, {MK_ADD, 1, 1, 17},
    {MK_LOAD, 17, 22, 0}, {MK_MUL, 17, 15, 17}, {MK_ADD, 1, 1, 17}, {MK_LOAD, 17, 23, 0},
    {MK_MUL, 17, 12, 17}, {MK_LOAD, 19, 24, 0}, {MK_MUL, 12, 12, 19}, {MK_LOAD, 19, 25, 0},
    {MK_MUL, 19, 13, 19}, {MK_ADD, 17, 17, 19}, {MK_LOAD, 19, 26, 0}, {MK_MUL, 13, 13, 19},
    {MK_ADD, 12, 12, 13}, {MK_LOAD, 13, 27, 0}, {MK_MUL, 13, 14, 13}, {MK_ADD, 13, 17, 13},
    {MK_LOAD, 17, 28, 0}, {MK_MUL, 14, 14, 17}, {MK_ADD, 12, 12, 14}, {MK_LOAD, 14, 29, 0},
    {MK_MUL, 14, 15, 14}, {MK_ADD, 13, 13, 14}, {MK_LOAD, 14, 30, 0}, {MK_MUL, 14, 15, 14},
    {MK_ADD, 12, 12, 14}, {MK_LOAD, 14, 20, 0}, {MK_MUL, 14, 5, 14}, {MK_ADD, 14, 4, 14},
    {MK_LOAD, 15, 21, 0}, {MK_MUL, 15, 6, 15}, {MK_ADD, 14, 14, 15}, {MK_LOAD, 15, 22, 0},
    {MK_MUL, 15, 7, 15}, {MK_ADD, 14, 14, 15}, {MK_LOAD, 15, 23, 0}, {MK_MUL, 15, 4, 15},
    {MK_LOAD, 17, 24, 0}, {MK_MUL, 4, 4, 17}, {MK_LOAD, 17, 25, 0}, {MK_MUL, 17, 5, 17},
    {MK_ADD, 15, 15, 17}, {MK_LOAD, 17, 26, 0}, {MK_MUL, 5, 5, 17}, {MK_ADD, 4, 4, 5},
    {MK_LOAD, 5, 27, 0}, {MK_MUL, 5, 6, 5}, {MK_ADD, 5, 15, 5}, {MK_LOAD, 15, 28, 0},
    {MK_MUL, 6, 6, 15}, {MK_ADD, 4, 4, 6}, {MK_LOAD, 6, 29, 0}, {MK_MUL, 6, 7, 6},
    {MK_ADD, 5, 5, 6}, {MK_LOAD, 6, 30, 0}, {MK_MUL, 6, 7, 6}, {MK_ADD, 4, 4, 6},
    {MK_LOAD, 6, 20, 0}, {MK_MUL, 6, 9, 6}, {MK_ADD, 6, 8, 6}, {MK_LOAD, 7, 21, 0},
    {MK_MUL, 7, 10, 7}, {MK_ADD, 6, 6, 7}, {MK_LOAD, 7, 22, 0}, {MK_MUL, 7, 11, 7},
    {MK_ADD, 6, 6, 7}, {MK_LOAD, 7, 23, 0}, {MK_MUL, 7, 8, 7}, {MK_LOAD, 15, 25, 0},
    {MK_MUL, 15, 9, 15}, {MK_ADD, 7, 7, 15}, {MK_LOAD, 15, 27, 0}, {MK_MUL, 15, 10, 15},
    {MK_ADD, 7, 7, 15}, {MK_LOAD, 15, 29, 0}, {MK_MUL, 15, 11, 15}, {MK_ADD, 7, 7, 15},
    {MK_LOAD, 15, 24, 0}, {MK_MUL, 15, 8, 15}, {MK_LOAD, 17, 31, 0}, {MK_MUL, 8, 8, 17},
    {MK_LOAD, 17, 26, 0}, {MK_MUL, 17, 9, 17}, {MK_ADD, 15, 15, 17}, {MK_LOAD, 17, 32, 0},
    {MK_MUL, 9, 9, 17}, {MK_ADD, 8, 8, 9}, {MK_LOAD, 9, 28, 0}, {MK_MUL, 9, 10, 9},
    {MK_ADD, 9, 15, 9}, {MK_LOAD, 15, 33, 0}, {MK_MUL, 10, 10, 15}, {MK_ADD, 8, 8, 10},
    {MK_LOAD, 10, 30, 0}, {MK_MUL, 10, 11, 10}, {MK_ADD, 9, 9, 10}, {MK_LOAD, 10, 34, 0},
    {MK_MUL, 10, 11, 10}, {MK_ADD, 8, 8, 10}, {MK_MUL, 10, 5, 6}, {MK_MUL, 11, 14, 7},
    {MK_SUB, 10, 10, 11}, {MK_MUL, 11, 14, 9}, {MK_MUL, 15, 4, 6}, {MK_SUB, 11, 11, 15},
    {MK_MUL, 4, 10, 4}, {MK_MUL, 15, 11, 5}, {MK_ADD, 15, 15, 4}, {MK_MUL, 5, 10, 5},
    {MK_SQR, 17, 11, 1}, {MK_MUL, 19, 11, 14}, {MK_ADD, 5, 5, 19}, {MK_MUL, 20, 17, 14},
    {MK_LOAD, 21, 35, 0}, {MK_MUL, 17, 21, 17}, {MK_MUL, 21, 15, 10}, {MK_ADD, 20, 20, 21},
    {MK_MUL, 8, 8, 20}, {MK_MUL, 21, 10, 11}, {MK_MUL, 22, 14, 6}, {MK_LOAD, 23, 36, 0},
    {MK_MUL, 23, 23, 21}, {MK_SUB, 17, 17, 23}, {MK_MUL, 17, 22, 17}, {MK_ADD, 8, 17, 8},
    {MK_MUL, 8, 22, 8}, {MK_MUL, 17, 15, 6}, {MK_LOAD, 23, 37, 0}, {MK_MUL, 23, 23, 19},
    {MK_MUL, 19, 19, 9}, {MK_LOAD, 24, 38, 0}, {MK_MUL, 24, 24, 15}, {MK_ADD, 23, 23, 24},
    {MK_MUL, 23, 6, 23}, {MK_MUL, 15, 15, 7}, {MK_ADD, 15, 23, 15}, {MK_SUB, 15, 15, 19},
    {MK_MUL, 15, 17, 15}, {MK_ADD, 8, 8, 15}, {MK_MUL, 15, 11, 2}, {MK_MUL, 2, 4, 2},
    {MK_MUL, 4, 4, 6}, {MK_ADD, 4, 4, 21}, {MK_MUL, 17, 10, 3}, {MK_SUB, 15, 15, 17},
    {MK_MUL, 15, 14, 15}, {MK_MUL, 3, 5, 3}, {MK_ADD, 2, 2, 3}, {MK_MUL, 3, 5, 6},
    {MK_SQR, 5, 10, 1}, {MK_SUB, 3, 5, 3}, {MK_MUL, 5, 0, 1}, {MK_MUL, 0, 0, 13},
    {MK_MUL, 13, 18, 13}, {MK_MUL, 17, 18, 12}, {MK_MUL, 12, 16, 12}, {MK_SUB, 0, 0, 12},
    {MK_MUL, 12, 16, 1}, {MK_MUL, 0, 15, 0}, {MK_MUL, 1, 18, 1}, {MK_SUB, 16, 5, 17},
    {MK_ADD, 5, 5, 17}, {MK_MUL, 5, 15, 5}, {MK_MUL, 17, 15, 16}, {MK_MUL, 16, 16, 2},
    {MK_ADD, 0, 0, 16}, {MK_MUL, 0, 22, 0}, {MK_MUL, 10, 10, 0}, {MK_MUL, 0, 11, 0},
    {MK_SUB, 11, 13, 12}, {MK_MUL, 11, 2, 11}, {MK_SUB, 11, 17, 11}, {MK_MUL, 3, 11, 3},
    {MK_ADD, 3, 3, 10}, {MK_MUL, 4, 11, 4}, {MK_ADD, 0, 4, 0}, {MK_ADD, 4, 13, 12},
    {MK_MUL, 4, 2, 4}, {MK_ADD, 4, 4, 5}, {MK_MUL, 4, 15, 4}, {MK_MUL, 5, 15, 22},
    {MK_SQR, 5, 5, 1}, {MK_SQR, 2, 2, 1}, {MK_MUL, 2, 2, 1}, {MK_ADD, 2, 2, 2},
    {MK_ADD, 2, 4, 2}, {MK_MUL, 2, 2, 20}, {MK_MUL, 2, 2, 1}, {MK_NEG, 1, 1, 0},
    {MK_SQR, 4, 22, 1}, {MK_MUL, 2, 2, 4}, {MK_MUL, 2, 2, 14}, {MK_ADD, 2, 2, 2},
    {MK_SQR, 4, 14, 1}, {MK_MUL, 4, 8, 4}, {MK_ADD, 4, 4, 5}, {MK_MUL, 1, 1, 4},
    {MK_MUL, 3, 1, 3}, {MK_MUL, 0, 1, 0}, {MK_NEG, 1, 2, 0}, {MK_MUL, 2, 1, 7},
    {MK_NEG, 2, 2, 0}, {MK_MUL, 4, 1, 9}, {MK_MUL, 1, 1, 6}, {MK_SQR, 5, 1, 1},
    {MK_MUL, 5, 5, 1}, {MK_SQR, 6, 5, 2}, {MK_MUL, 5, 6, 5}, {MK_SQR, 5, 5, 1},
    {MK_MUL, 5, 5, 1}, {MK_SQR, 6, 5, 5}, {MK_MUL, 6, 6, 5}, {MK_SQR, 7, 6, 10},
    {MK_MUL, 6, 7, 6}, {MK_SQR, 7, 6, 20}, {MK_MUL, 6, 7, 6}, {MK_SQR, 7, 6, 40},
    {MK_MUL, 7, 7, 6}, {MK_SQR, 7, 7, 40}, {MK_MUL, 6, 7, 6}, {MK_SQR, 6, 6, 5},
    {MK_MUL, 5, 6, 5}, {MK_SQR, 5, 5, 2}, {MK_MUL, 5, 5, 1}, {MK_MUL, 2, 5, 2},
    {MK_MUL, 4, 5, 4}, {MK_MUL, 3, 5, 3}, {MK_MUL, 0, 5, 0}, {MK_IS_ZERO, 0, 1, 0},
    {MK_SET, 1, 1, 0}, {MK_XOR, 0, 0, 1}, {MK_COPY, 1, 4, 0}, {MK_COPY, 4, 0, 0},
    {MK_COPY, 0, 2, 0}, {MK_COPY, 2, 3, 0}, {MK_COPY, 3, 4, 0}, {MK_END, 0, 1, 0},
};

#endif
