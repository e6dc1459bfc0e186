/* The order and the rotations of Keccak's lanes, for the assembler of any CPU. Lane (x, y) of the
 * state is at byte KECCAK_LANE(x, y), and pi moves it to (y, 2x + 3y). */
#if MK_KECCAK == MK_BY_AVR || MK_KECCAK == MK_BY_M0 || MK_KECCAK == MK_BY_M4

#define KECCAK_LANE(x, y) (8*((x)+5*(y)))
#define KECCAK_STATE 200

/* Sets .Lrotation to rho's offset for lane (x, y), by the walk of FIPS 202's Algorithm 2. */
.macro find_rotation x, y
    .set .Lrotation, 0
    .set .Lwalk_x, 1
    .set .Lwalk_y, 0
    .set .Lwalked, 0
  .rept 24
    .set .Lwalked, .Lwalked + 1
   .if .Lwalk_x == \x && .Lwalk_y == \y
    .set .Lrotation, (.Lwalked * (.Lwalked + 1) / 2) % 64
   .endif
    .set .Lwalk_next, (2 * .Lwalk_x + 3 * .Lwalk_y) % 5
    .set .Lwalk_x, .Lwalk_y
    .set .Lwalk_y, .Lwalk_next
  .endr
.endm

#endif
