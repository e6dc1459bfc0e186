#include "stack.h"

#if defined(__AVR__)

/* The stack pointer, at 0x3d, is written in two halves, so interrupts wait meanwhile. */
MK_NOINLINE void mk_push_zeros(size_t size)
{
    register size_t left __asm__("r24") = size;
    __asm__ volatile(MK_UNSKIPPABLE("in r26, 0x3d\n\t")
                     MK_UNSKIPPABLE("in r27, 0x3e\n")
                     "1:\tpush r1\n\t"
                     "push r1\n\t"
                     "sbiw r24, 2\n\t"
                     "brcc 1b\n\t"
                     "in r0, 0x3f\n\t"
                     "cli\n\t"
#ifdef __AVR_XMEGA__ /* there, a write takes effect with the high half */
                     MK_UNSKIPPABLE("out 0x3d, r26\n\t")
#endif
                     MK_UNSKIPPABLE("out 0x3e, r27\n\t")
#ifndef __AVR_XMEGA__
                     MK_UNSKIPPABLE("out 0x3d, r26\n\t")
#endif
                     "out 0x3f, r0\n\t"
                     ".irp n, 0,18,19,20,21,22,23,30,31\n\t"
                     "clr \\n\n\t"
                     ".endr\n\t"
                     "clt"
                     : "+w"(left)
                     :
                     : "r18", "r19", "r20", "r21", "r22", "r23", "r26", "r27", "r30", "r31",
                       "memory");
}

#elif !defined(MK_CORTEX_M) && !defined(MK_RV32) && !defined(__XTENSA_CALL0_ABI__)

#if MK_LIMB_BITS == 64 && defined(__SSE2__)
typedef mk_limb widest_store __attribute__((vector_size(16)));
#else
typedef mk_limb widest_store;
#endif

MK_NOINLINE void mk_push_zeros(size_t size)
{
    widest_store area[(size + sizeof(widest_store) - 1) / sizeof(widest_store)];
#if MK_LIMB_BITS == 64
#pragma GCC unroll 16
#endif
    for (volatile widest_store *part = area; part < area + sizeof area / sizeof *area; part++)
        *part = (widest_store){0};
}

#endif
