/* The register plan of the field arithmetic, and the macros that the files here share.
 *
 *   r1:r0     what MUL gives, and scratch between products
 *   r2-r9     HALF    eight bytes of an operand
 *   r10-r17   LOW     the low half of the element being computed
 *   r18-r25   HIGH    its high half
 *   r26       OVER    what has overflowed HIGH
 *   r27       ZERO
 *   r28       MIDDLE  what has overflowed LOW
 *   r29:r28   Y       a second pointer, or a pair of temporaries
 *   r31:r30   Z       the element in memory; internal routines preserve it, and ZERO
 *
 * Write x = 2^64, so that x^2 = 2 mod q. An element has one of three forms:
 *
 *   loose     LOW + (HIGH + MIDDLE) x + OVER x^2, with MIDDLE and OVER signed, from -16 to 15
 *   tight     16 bytes, of which the top one is at most 129
 *   plain     any 16 bytes
 *
 * Registers go by number, so that macros can count through them. Nothing is kept below the stack
 * pointer, so interrupts may stay on.
 */
#define HALF 2
#define LOW 10
#define HIGH 18
#define TOP 25
#define OVER 26
#define ZERO 27
#define MIDDLE 28
#define Y_PAIR 28
#define Z_PAIR 30

#define SPL 0x3d
#define SPH 0x3e
#define RAMPZ 0x3b

/* Constants may lie anywhere in flash. Where there is more than 64 KB, RAMPZ extends Z for ELPM. On
 * some XMEGAs it extends Z for RAM too, so there it must go back to zero. */
#ifdef __AVR_HAVE_ELPM__
#define READ_FLASH elpm
#else
#define READ_FLASH lpm
#endif

.macro IF_FAR instruction:vararg
#ifdef __AVR_HAVE_ELPM__
    \instruction
#endif
.endm

.macro DONE_WITH_FLASH
#ifdef __AVR_HAVE_RAMPD__
    clr r0
    out RAMPZ, r0
#endif
.endm

/* Each routine has its own section, so that the linker can drop it. */
.macro ROUTINE name
    .section .text.\name, "ax", @progbits
    .type \name, @function
\name:
.endm

.macro EXPORT name
    .global \name
    ROUTINE \name
.endm

/* From the C convention to the plan above, and back. */
.macro ENTER
    .irp n, 2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,28,29
    push \n
    .endr
    clr ZERO
.endm

.macro LEAVE
    .irp n, 29,28,17,16,15,14,13,12,11,10,9,8,7,6,5,4,3,2
    pop \n
    .endr
    clr r1
    ret
.endm

/* The byte at the top of the stack is then at Y+1. */
.macro STACK_TO_Y
    in r28, SPL
    in r29, SPH
.endm

/* Add a signed constant to a pointer. */
.macro MOVE pair, bytes
    subi \pair, lo8(-(\bytes))
    sbci \pair+1, hi8(-(\bytes))
.endm

.macro PUSH_PAIR pair
    push \pair+1
    push \pair
.endm

.macro POP_PAIR pair
    pop \pair
    pop \pair+1
.endm

/* Repeat one instruction for n bytes; in it, BYTE counts from 0. */
#define BYTE .Lbyte
.macro FOR n, instruction:vararg
    .set BYTE, 0
    .rept \n
    \instruction
    .set BYTE, BYTE + 1
    .endr
.endm

/* An n-byte ADD and ADC, or SUB and SBC. With stride 0, the source is one register throughout. */
.macro CHAIN n, first, rest, to, from, stride=1
    \first \to, \from
    FOR \n-1, \rest \to+1+BYTE, \from+\stride*(1+BYTE)
.endm

/* Add n bytes from memory, or subtract them, by way of r0. */
.macro CHAIN_FROM n, first, rest, to, address
    ldd r0, \address
    \first \to, r0
    .set BYTE, 1
    .rept \n-1
    ldd r0, \address+BYTE
    \rest \to+BYTE, r0
    .set BYTE, BYTE + 1
    .endr
.endm

/* Add the register `small` to n bytes, extending it with the register `sign`. */
.macro ADD_SMALL n, to, small, sign
    add \to, \small
    FOR \n-1, adc \to+1+BYTE, \sign
.endm

/* A loose element becomes its negative less 1, since -LOW = ~LOW + 1 - x, and likewise for HIGH.
 * A FOLD 1 afterwards adds that 1. */
.macro COMPLEMENT
    FOR 16, com LOW+BYTE
    neg MIDDLE
    com OVER
.endm

/* Adds `extra` to a loose element, and reduces it to a tight one. The multiples of 2^127 go to the
 * bottom first, and leave a top byte from 1 to 128, which has room for the carry or borrow that
 * comes up to it. MIDDLE and OVER may be twice as large as in a loose element. */
.macro FOLD extra=0
    subi TOP, 1
    sbc OVER, ZERO
    lsl TOP
    rol OVER
    .if \extra
    subi OVER, -\extra
    mov r0, OVER
    lsl r0
    .endif
    sbc r0, r0              /* the sign of OVER */
    lsr TOP
    inc TOP
    ADD_SMALL 8, LOW, OVER, r0
    adc MIDDLE, r0
    mov r0, MIDDLE
    lsl r0
    sbc r0, r0
    ADD_SMALL 8, HIGH, MIDDLE, r0
.endm

.macro STORE from=LOW
    FOR 16, std Z+BYTE, \from+BYTE
.endm
