/* Finds out whether the compiler was told to leave a register alone: see MK_R9_CLASH in select.h.
 * The function is never called. It is part of bytes.c, which every program links. */
#include "backend.h"

#define MK_DEFINE_SYMBOL(name) ".global " MK_QUOTED(name) "\n" MK_QUOTED(name) ":\n"

#if defined(MK_CORTEX_M) && defined(MK_ASSEMBLY) && !defined(MK_RESERVE_R9) && \
    (defined(__clang__) || __GNUC__ >= 8)

/* When it optimises Thumb-1 for size, GCC hands out no high register at all. */
#if !defined(__clang__) && defined(__ARM_ARCH_6M__)
__attribute__((target("arch=armv7-m"), optimize("no-stack-protector")))
#elif !defined(__clang__) && defined(__ARM_ARCH_8M_BASE__)
__attribute__((target("arch=armv8-m.main"), optimize("no-stack-protector")))
#endif
__attribute__((used)) static void probe_registers(void)
{
    /* With the others taken, the first high register on offer is r9, unless it is reserved. */
    uint32_t offered;
    __asm__ volatile(".ifnc %0,r9\n" MK_DEFINE_SYMBOL(MK_R9_CLASH) ".endif"
                     : "=&h"(offered)
                     :
                     : "r8", "r12", "lr");
}

#elif MK_KECCAK == MK_BY_AVR && !defined(__clang__)

/* GCC saves each of these 16 unless it is reserved, and tells the assembler how many it saved. With
 * no optimisation it saves the two of the frame pointer as well. */
__attribute__((used)) static void probe_registers(void)
{
    __asm__ volatile(
#ifdef __OPTIMIZE__
        ".if .L__stack_usage < 16\n"
#else
        ".if .L__stack_usage < 18\n"
#endif
        MK_DEFINE_SYMBOL(MK_AVR_CLASH) ".endif"
        :
        :
        : "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
          "r16", "r17");
}

#endif
