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

/* The most stack that a call takes beyond its arrays: saved registers, return addresses, spilled
 * values and the back end's frames. Frames are smallest when the compiler optimises for size, and
 * largest when it inlines nothing or guards them. Tests hold a matrix of compilers and flags to these
 * figures. A hosted system has stack to spare, and its dynamic linker may save registers there. */
#if defined(__NO_INLINE__) || defined(__SSP__) || defined(__SSP_STRONG__) || defined(__SSP_ALL__)
#define MK_BY_FRAME_SIZE(smallest, optimised, largest) largest
#elif defined(__OPTIMIZE_SIZE__)
#define MK_BY_FRAME_SIZE(smallest, optimised, largest) smallest
#else
#define MK_BY_FRAME_SIZE(smallest, optimised, largest) optimised
#endif

#if defined(MK_STACK_MARGIN)
#elif defined(__AVR__)
#define MK_STACK_MARGIN MK_BY_FRAME_SIZE(180, 640, 640)
#elif defined(MK_CORTEX_M) && MK_BEST != MK_BY_PORTABLE
#define MK_STACK_MARGIN MK_BY_FRAME_SIZE(336, 608, 1024)
#elif __SIZEOF_POINTER__ == 8 || defined(__unix__) || defined(__APPLE__) || defined(_WIN32)
#define MK_STACK_MARGIN 4096
#elif defined(MK_RV32) && !defined(__clang__)
#define MK_STACK_MARGIN MK_BY_FRAME_SIZE(480, 608, 2048)
#else /* Frames are larger with the ESP32's register windows, and under Clang's -Oz. */
#define MK_STACK_MARGIN MK_BY_FRAME_SIZE(576, 608, 2048)
#endif

/* A checked build repeats each instruction that sets the wipe's extent or the stack pointer. One skip
 * would otherwise clear the caller's buffers, or let the next return pass over the checks. */
#if MK_CHECKED
#define MK_UNSKIPPABLE(instruction) instruction instruction
#else
#define MK_UNSKIPPABLE(instruction) instruction
#endif

/* mk_wipe_stack(size) clears the stack below the caller's frame, after a call whose arrays took at
 * most `size` bytes at any one time. The size is a constant. Where there is assembly below, it also
 * clears the registers that a call need not preserve. */
#define mk_wipe_stack(size) MK_PUSH_ZEROS((size) + MK_STACK_MARGIN)

#if defined(MK_CORTEX_M)
/* It is inline, since the padding in a frame of its own would keep what was there. Each turn of the
 * loop pushes as much as keeps the count of turns within one byte. */
#define MK_PUSHES(size) (1 + ((size) - 1) / (8 * 255))
#define MK_PUSH_ZEROS(size)                                                          \
    __asm__ volatile(".syntax unified\n\t"                                           \
                     MK_UNSKIPPABLE("movs r3, %0\n\t")                               \
                     MK_UNSKIPPABLE("mov r2, sp\n\t")                                \
                     "movs r0, #0\n\t"                                               \
                     "movs r1, #0\n"                                                 \
                     "1:\t.rept %c1\n\tpush {r0, r1}\n\t.endr\n\t"                   \
                     "subs r3, #1\n\t"                                               \
                     "bhi 1b\n\t"                                                    \
                     MK_UNSKIPPABLE("mov sp, r2\n\t")                                \
                     "mov r12, r0\n\t"                                               \
                     "mov lr, r0"                                                    \
                     :                                                               \
                     : "n"(1 + ((size) - 1) / (8 * MK_PUSHES(size))), "n"(MK_PUSHES(size)) \
                     : "r0", "r1", "r2", "r3", "r12", "lr", "cc", "memory")

#elif defined(MK_RV32)
#ifdef __riscv_32e
#define MK_UPPER_NAMES ""
#define MK_UPPER_REGISTERS "memory"
#else
#define MK_UPPER_NAMES ", a6, a7, t3, t4, t5, t6"
#define MK_UPPER_REGISTERS "a6", "a7", "t3", "t4", "t5", "t6", "memory"
#endif
#define MK_PUSH_ZEROS(size)                                                                     \
    __asm__ volatile(MK_UNSKIPPABLE("li t1, %0\n\t")                                            \
                     MK_UNSKIPPABLE("mv t0, sp\n\t")                                            \
                     "1:\taddi sp, sp, -16\n\t"                                                 \
                     ".irp offset, 0, 4, 8, 12\n\tsw zero, \\offset(sp)\n\t.endr\n\t"           \
                     "addi t1, t1, -1\n\t"                                                      \
                     "bgtz t1, 1b\n\t"                                                          \
                     MK_UNSKIPPABLE("mv sp, t0\n\t")                                            \
                     ".irp name, t2, a0, a1, a2, a3, a4, a5" MK_UPPER_NAMES "\n\t"              \
                     "li \\name, 0\n\t"                                                         \
                     ".endr"                                                                    \
                     :                                                                          \
                     : "n"(((size) + 15) / 16)                                                  \
                     : "ra", "t0", "t1", "t2", "a0", "a1", "a2", "a3", "a4", "a5", MK_UPPER_REGISTERS)

#elif defined(__XTENSA_CALL0_ABI__) /* the ESP8266 */
#define MK_PUSH_ZEROS(size)                                                            \
    __asm__ volatile(MK_UNSKIPPABLE("movi a3, %0\n\t")                                 \
                     MK_UNSKIPPABLE("mov a2, a1\n\t")                                  \
                     ".irp n, 4, 5, 6, 7, 8, 9, 10, 11\n\tmovi a\\n, 0\n\t.endr\n"     \
                     "1:\taddi a1, a1, -16\n\t"                                        \
                     ".irp offset, 0, 4, 8, 12\n\ts32i a4, a1, \\offset\n\t.endr\n\t"  \
                     "addi a3, a3, -1\n\t"                                             \
                     "bgei a3, 1, 1b\n\t"                                              \
                     MK_UNSKIPPABLE("mov a1, a2\n\t")                                  \
                     :                                                                 \
                     : "n"(((size) + 15) / 16)                                         \
                     : "a2", "a3", "a4", "a5", "a6", "a7", "a8", "a9", "a10", "a11", "memory")

#elif defined(__AVR__)
void mk_push_zeros(size_t size);
#define MK_PUSH_ZEROS(size)                                                           \
    do {                                                                              \
        register size_t extent __asm__("r24");                                        \
        __asm__ volatile(MK_UNSKIPPABLE("ldi r24, lo8(%1)\n\tldi r25, hi8(%1)\n\t")   \
                         : "=r"(extent)                                               \
                         : "n"(size));                                                \
        mk_push_zeros(extent);                                                        \
    } while (0)

#else
void mk_push_zeros(size_t size);
#define MK_PUSH_ZEROS mk_push_zeros
#endif

#endif
