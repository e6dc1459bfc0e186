/* Programs for mk_run: what each takes and gives, and the slots that it needs.
 * Generated from the model by `python -m pymukummer.targets.codegen`: do not edit. */
#ifndef MK_FORMULAS_H
#define MK_FORMULAS_H

#include "interpreter.h"

/* N, lowest byte first. */
extern const uint8_t mk_order[32] MK_FLASH;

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

#endif
