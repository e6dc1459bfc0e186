/* Clearing secrets from the stack and the registers.
 *
 * A public function that handles a secret does its work in an MK_NOINLINE function, so that the
 * secret lies below its own frame, and then calls mk_wipe_stack. Every function that has an array
 * among its variables is MK_NOINLINE too. Otherwise -flto would merge their frames, and stack up
 * arrays that are never in use together.
 *
 * The deepest frames are the back end's, under the ladder and the comb. So those two also wipe,
 * from where the stack pointer really is, however much the compiler has added to the frames above.
 */
#ifndef MK_STACK_H
#define MK_STACK_H

#include "backend.h"

#define MK_NOINLINE __attribute__((noinline))

#if defined(__riscv) && __riscv_xlen == 32
#define MK_RV32
#endif

/* Frames are small and steady only when the compiler optimises for size, and adds no checks. */
#if defined(__OPTIMIZE_SIZE__) && !defined(__NO_INLINE__) && !defined(__SSP__) && \
    !defined(__SSP_STRONG__) && !defined(__SSP_ALL__)
#define MK_SMALL_FRAMES 1
#else
#define MK_SMALL_FRAMES 0
#endif

/* The most stack that a call takes beyond its arrays: saved registers, return addresses, spilled
 * values and the back end's frames. Tests hold a matrix of compilers and flags to these figures. */
#ifndef MK_STACK_MARGIN
#if defined(__AVR__)
#define MK_STACK_MARGIN (MK_SMALL_FRAMES ? 180 : 640)
#elif defined(MK_CORTEX_M) && MK_BEST != MK_BY_PORTABLE
#define MK_STACK_MARGIN (MK_SMALL_FRAMES ? 336 : 1024)
#elif defined(MK_CORTEX_M) || defined(MK_RV32)
#define MK_STACK_MARGIN (MK_SMALL_FRAMES ? 480 : 1024)
#else
#define MK_STACK_MARGIN 4096
#endif
#endif

/* Clears the stack below the caller's frame, after a call whose arrays took at most `size` bytes at
 * any one time. On AVR, Cortex-M and RV32 it also clears the registers that a call need not
 * preserve. */
#define mk_wipe_stack(size) mk_push_zeros((size) + MK_STACK_MARGIN)

/* A checked build saves and restores the stack pointer twice. One skip would otherwise leave it
 * pointing into some other frame, and the next return could pass over the checks of checks.h. */
#if MK_CHECKED
#define MK_UNSKIPPABLE(instruction) instruction instruction
#else
#define MK_UNSKIPPABLE(instruction) instruction
#endif

#ifdef MK_CORTEX_M
/* Inline, since the padding in a frame of its own would keep what was there. */
static inline __attribute__((always_inline)) void mk_push_zeros(size_t size)
{
    register size_t left __asm__("r3") = size;
    __asm__ volatile(".syntax unified\n\t"
                     MK_UNSKIPPABLE("mov r2, sp\n\t")
                     "movs r0, #0\n\t"
                     "movs r1, #0\n"
                     "1:\tpush {r0, r1}\n\t"
                     "subs r3, #8\n\t"
                     "bhi 1b\n\t"
                     MK_UNSKIPPABLE("mov sp, r2\n\t")
                     "mov r12, r0\n\t"
                     "mov lr, r0"
                     : "+l"(left)
                     :
                     : "r0", "r1", "r2", "r12", "lr", "cc", "memory");
}
#elif defined(MK_RV32)
static inline __attribute__((always_inline)) void mk_push_zeros(size_t size)
{
    register size_t left __asm__("t1") = size;
    __asm__ volatile(MK_UNSKIPPABLE("mv t0, sp\n\t")
                     "1:\taddi sp, sp, -16\n\t"
                     "sw zero, 0(sp)\n\t"
                     "sw zero, 4(sp)\n\t"
                     "sw zero, 8(sp)\n\t"
                     "sw zero, 12(sp)\n\t"
                     "addi t1, t1, -16\n\t"
                     "bgtz t1, 1b\n\t"
                     MK_UNSKIPPABLE("mv sp, t0\n\t")
                     ".irp name, t2, a0, a1, a2, a3, a4, a5\n\tli \\name, 0\n\t.endr\n\t"
#ifndef __riscv_32e
                     ".irp name, a6, a7, t3, t4, t5, t6\n\tli \\name, 0\n\t.endr"
#endif
                     : "+r"(left)
                     :
                     : "ra", "t0", "t2", "a0", "a1", "a2", "a3", "a4", "a5",
#ifndef __riscv_32e
                       "a6", "a7", "t3", "t4", "t5", "t6",
#endif
                       "memory");
}
#else
void mk_push_zeros(size_t size);
#endif

#endif
