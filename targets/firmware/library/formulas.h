/* Programs for mk_run: what each takes and gives, and the slots that it needs.
 * Generated from the model by `python -m pymukummer.targets.codegen`: do not edit. */
#ifndef MK_FORMULAS_H
#define MK_FORMULAS_H

#include "interpreter.h"

/* nothing -> P[4], wrapped[3] */
#define MK_GENERATOR_SLOTS 7
extern const mk_step mk_formula_generator[] MK_FLASH;

/* P[4] -> xP[4] */
#define MK_PROJECT_SLOTS 9
extern const mk_step mk_formula_project[] MK_FLASH;

/* xP[4] -> wrapped[3] */
#define MK_WRAP_SLOTS 9
extern const mk_step mk_formula_wrap[] MK_FLASH;

/* wrapped[3] -> wrapped[3], identity[4], xP[4] */
#define MK_LADDER_START_SLOTS 11
extern const mk_step mk_formula_ladder_start[] MK_FLASH;

/* wrapped[3] -> wrapped[3], bit ok */
#define MK_CHECK_PEER_SLOTS 11
extern const mk_step mk_formula_check_peer[] MK_FLASH;

/* xP[4] -> xP[4], bit ok */
#define MK_CHECK_SHARED_SLOTS 9
extern const mk_step mk_formula_check_shared[] MK_FLASH;

/* P[4], wrapped[3], xQ[4], xS[4] -> R[4], bit ok */
#define MK_RECOVER_WRAPPED_SLOTS 25
extern const mk_step mk_formula_recover_wrapped[] MK_FLASH;

/* P[4], Q[4] -> R[4], bit ok */
#define MK_ADD_SLOTS 14
extern const mk_step mk_formula_add[] MK_FLASH;

/* P[4] -> u1, u0, bit w, bit v1 */
#define MK_COMPRESS_SLOTS 6
extern const mk_step mk_formula_compress[] MK_FLASH;

/* u1, u0, bit w, bit v1 -> R[4], bit ok */
#define MK_DECOMPRESS_SLOTS 11
extern const mk_step mk_formula_decompress[] MK_FLASH;

/* N, lowest byte first. */
extern const uint8_t mk_order[32] MK_FLASH;

/* P[4], Z, W -> sum[10] */
#define MK_COMB_START_SLOTS 11
extern const mk_step mk_formula_comb_start[] MK_FLASH;

/* sum[10] -> sum[10] */
#define MK_COMB_DOUBLE_SLOTS 15
extern const mk_step mk_formula_comb_double[] MK_FLASH;

/* sum[10] -> R[4], bit ok */
#define MK_COMB_FINISH_SLOTS 11
extern const mk_step mk_formula_comb_finish[] MK_FLASH;

/* Q[4], sum[10] -> R[4], bit ok */
#define MK_COMB_FINISH_SUM_SLOTS 16
extern const mk_step mk_formula_comb_finish_sum[] MK_FLASH;

/* P[4], wrapped[3], xQ[4], xS[4] -> R[4], d */
#define MK_RECOVER_PROJECTIVE_SLOTS 25
extern const mk_step mk_formula_recover_projective[] MK_FLASH;

/* Q[4], d, sum[10] -> R[4], bit ok */
#define MK_COMB_FINISH_PROJECTIVE_SLOTS 19
extern const mk_step mk_formula_comb_finish_projective[] MK_FLASH;

/* sum[10], P[4] -> sum[10] */
#define MK_COMB_ADD_SLOTS 16
/* This one is mk_comb_add, of backend.h. */

/* The shape of the comb, and its points. */
#define MK_COMB_TEETH 6
#define MK_COMB_ROUNDS 3
#define MK_COMB_TABLES 14
#define MK_COMB_ENTRIES 32
extern const mk_fe mk_comb_tables[MK_COMB_TABLES][MK_COMB_ENTRIES][4] MK_FLASH;

/* xP[4] -> x2P[4], bit on_curve, bit on_twist */
#define MK_SIDE_SLOTS 9
extern const mk_step mk_formula_side[] MK_FLASH;

/* N', lowest byte first. */
extern const uint8_t mk_twist_order[32] MK_FLASH;

#endif
