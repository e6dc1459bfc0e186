/* The library's switches, for builds that cannot pass -D, such as Arduino's. Remove the comment
 * marks from those that you want. */

/* Spend 28 KB of flash on tables and some on code, to sign in half the cycles and verify faster. */
/* #define MK_FAST */

/* The least flash, at several times the cycles. */
/* #define MK_TINY */

/* Randomise against power analysis. You then define mk_random. */
/* #define MK_COUNTERMEASURES */

/* With those, randomise the points again after every ladder step. */
/* #define MK_RANDOMISE_STEPS */

/* Leave out the defence against glitches, to save some cycles and flash. One skipped instruction can
 * then give a signing key away, or pass a forgery. */
/* #define MK_UNCHECKED */

/* Use no assembly. */
/* #define MK_PORTABLE */

/* On ARM, never write to r9. Position-independent builds get this unasked. */
/* #define MK_RESERVE_R9 */
