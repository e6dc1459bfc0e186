/* The defence against a glitch that makes the CPU skip one instruction.
 *
 * An operation keeps two copies of its arguments, which are called views. Every cheap step runs
 * once for each view, and a result is given out only if the two agree. The one costly step, a
 * multiplication by a scalar, runs once, and is checked in two ways:
 *
 *   - A skip inside a formula leaves a point that is off the curve, so its equation is tested.
 *   - A skip that stays on the curve changes which steps ran. So the ladder and the comb keep an
 *     echo of their steps, and the second view works out what that echo must be.
 *
 * It would not be enough to verify a signature before releasing it. A skip while the nonce is hashed
 * gives a valid signature whose nonce is known, or was used before.
 *
 * With MK_UNCHECKED there is one view, and `if (MK_CHECKED)` leaves out the rest.
 */
#ifndef MK_CHECKS_H
#define MK_CHECKS_H

#include "bytes.h"
#include "mukummer.h"

/* The Python extension tests the curve's equation, although it is otherwise unchecked. */
#ifndef MK_CHECKS_POINTS
#define MK_CHECKS_POINTS MK_CHECKED
#endif

enum { MK_FIRST = 0, MK_SECOND = MK_CHECKED, MK_VIEWS };

/* Stores an argument for both views. A public function does this before any call: if the views
 * shared a copy for longer, one skip could give both the same wrong value. */
#define MK_KEEP(views, field, value) \
    ((views)[MK_FIRST].field = (value), (views)[MK_SECOND].field = (value))

/* Makes the compiler repeat a test of memory that it has made already. */
#define MK_AGAIN() __asm__ volatile("" : : : "memory")

/* Each of two tests adds its own mark to MK_OK or MK_REFUSED, and the public function subtracts
 * both marks at the end. So the result is not MK_OK if a skip or a stray return passes over a
 * test. */
enum { MK_FIRST_MARK = 0x52, MK_SECOND_MARK = 0x2c, MK_BOTH_MARKS = MK_FIRST_MARK | MK_SECOND_MARK };

/* If a function's return is skipped, whatever follows it in flash runs, and might return MK_OK. A
 * function that is defined as MK_FENCED(name), and has MK_FENCE() in it, is followed by a trap. */
#define MK_IN_OWN_SECTION(name) __attribute__((noinline, section(".text." #name))) name
#if MK_CHECKED && defined(__AVR__)
#define MK_FENCED(name) MK_IN_OWN_SECTION(name)
#define MK_FENCE() __asm__ volatile(".subsection 1\n1:\trjmp 1b\n\t.subsection 0")
#elif MK_CHECKED && defined(MK_CORTEX_M)
#define MK_FENCED(name) MK_IN_OWN_SECTION(name)
#define MK_FENCE() __asm__ volatile(".subsection 1\n\tudf #0\n\t.subsection 0")
#elif MK_CHECKED && defined(MK_RV32)
#define MK_FENCED(name) MK_IN_OWN_SECTION(name)
#define MK_FENCE() __asm__ volatile(".subsection 1\n\tunimp\n\t.subsection 0")
#else
#define MK_FENCED(name) MK_NOINLINE name
#define MK_FENCE() (void)0
#endif

#endif
