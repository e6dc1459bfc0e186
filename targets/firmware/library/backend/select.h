/* Chooses the back end that serves each section of backend.h. Both C and assembly include this
 * file, and the code of every other back end compiles to nothing. */
#ifndef MK_SELECT_H
#define MK_SELECT_H

#include "../mukummer_config.h"

#define MK_BY_PORTABLE 1
#define MK_BY_AVR 2
#define MK_BY_M0 3
#define MK_BY_M4 4
#define MK_BY_HOST64 5

/* The M4's code needs UMAAL, of the DSP extension. The Cortex-M3 has no UMAAL, and its other long
 * multiplications end early for small operands, so it takes the M0's code. */
#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define MK_CORTEX_M
#ifdef __ARM_FEATURE_DSP
#define MK_HAS_UMAAL
#endif
/* Some Arduino cores give the assembler no -mcpu, so that it takes the CPU for an ARM7. Every such
 * board is a Cortex-M, and those with an FPU have UMAAL. MK_ASSEMBLY_MARK catches a wrong guess. */
#elif defined(__ASSEMBLER__) && defined(ARDUINO) && defined(__ARM_ARCH_4T__)
#define MK_CORTEX_M
#ifdef __ARM_FP
#define MK_HAS_UMAAL
    .cpu cortex-m4
#endif
#endif

/* Whether the checks against glitches are built in: see checks.h. */
#ifdef MK_UNCHECKED
#define MK_CHECKED 0
#else
#define MK_CHECKED 1
#endif

/* Limbs of 64 bits need a product of 128, so elsewhere the switch means nothing. */
#ifndef __SIZEOF_INT128__
#undef MK_LIMB64
#endif

/* An interrupt handler may rely on r9 at any moment, as position-independent code does for the
 * address of its data. With MK_RESERVE_R9, no assembly writes to it. */
#if !defined(MK_RESERVE_R9) && (defined(__PIC__) || defined(__ARM_RWPI))
#define MK_RESERVE_R9
#endif

#if defined(MK_PORTABLE)
#define MK_BEST MK_BY_PORTABLE
#elif defined(__AVR_HAVE_MUL__) && defined(__AVR_HAVE_JMP_CALL__)
#define MK_BEST MK_BY_AVR
#define MK_ASSEMBLY an ATmega
#elif defined(MK_CORTEX_M) && !defined(MK_LIMB8) && defined(MK_RESERVE_R9)
#define MK_BEST MK_BY_M0
#define MK_ASSEMBLY a Cortex-M with -DMK_RESERVE_R9
#elif defined(MK_HAS_UMAAL) && !defined(MK_LIMB8)
#define MK_BEST MK_BY_M4
#define MK_ASSEMBLY a Cortex-M with DSP
#elif defined(MK_CORTEX_M) && !defined(MK_LIMB8)
#define MK_BEST MK_BY_M0
#define MK_ASSEMBLY a Cortex-M without DSP
#elif defined(MK_LIMB64)
#define MK_BEST MK_BY_HOST64
#else
#define MK_BEST MK_BY_PORTABLE
#endif

#ifdef MK_TINY
/* The C's loops are far smaller than unrolled assembly. Only AVR's Keccak and ARM's field buy much
 * speed for few bytes. */
#define MK_FIELD (MK_BEST == MK_BY_M0 || MK_BEST == MK_BY_M4 ? MK_BEST : MK_BY_PORTABLE)
#define MK_COMPOUND MK_BY_PORTABLE
#define MK_LADDER MK_BY_PORTABLE
#define MK_KECCAK (MK_BEST == MK_BY_AVR ? MK_BEST : MK_BY_PORTABLE)
#define MK_LOOKUP MK_BY_PORTABLE
#define MK_PROFILE under -DMK_TINY
#else
#define MK_FIELD MK_BEST
#define MK_COMPOUND MK_BEST
#define MK_LADDER MK_BEST
#define MK_KECCAK MK_BEST
#define MK_LOOKUP MK_BEST
#ifdef MK_FAST
#define MK_PROFILE under -DMK_FAST
#else
#define MK_PROFILE in the small profile
#endif
#endif

/* Only the linker sees both the C and the assembly, so these symbols' names are its messages. */
#define MK_QUOTED(text) #text
#define MK_EXPANDED(text) MK_QUOTED(text)

/* The assembly defines this symbol and the C refers to it, so they link only if they agree. */
#define MK_ASSEMBLY_MARK \
    MK_EXPANDED(muKummer: build mukummer_asm.S too and give it the flags of the C: those of MK_ASSEMBLY MK_PROFILE)

/* No macro shows -ffixed-r9 and its like, so reserved.h finds them out, and defines one of these
 * symbols. Assembly that needs the registers defines it too, and the linker stops with its name. */
#define MK_R9_CLASH "muKummer: r9 is reserved, so compile every file with -DMK_RESERVE_R9"
#define MK_AVR_CLASH "muKummer: a register is reserved, so compile every file with -DMK_PORTABLE"

#if defined(__ASSEMBLER__) && defined(MK_ASSEMBLY)
    .weak MK_ASSEMBLY_MARK
    .set MK_ASSEMBLY_MARK, 0
#endif

/* Without this note, even an empty assembly file would make the program's stack executable. */
#if defined(__ASSEMBLER__) && defined(__ELF__) && defined(__unix__)
    .section .note.GNU-stack, "", %progbits
#endif

#endif
