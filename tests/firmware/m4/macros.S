/* Each of the ladder's internal macros as a function of one buffer. That
 * holds X, Y and Z before and after, and then whatever the macro has in memory, at r12. */
#include "ladder.S"

.macro expose name, operation:vararg
function test_\name
    push {r0, r4-r11, lr}
    mov r12, r0
    ldm r12!, {X0-Z3}
    \operation
    pop {r12}
    stm r12, {X0-Z3}
    pop {r4-r11, pc}
end_function test_\name
.endm

    expose fold, fold X, Y0
    expose fold_signed, fold_signed X, Y0, Y1
    expose transform, transform Z, Y
    expose sum_and_halve, sum_and_halve
    expose square_and_scale, square_and_scale
.macro swap_by_X0_and_multiply
    mov r12, X0
    swap_and_multiply
.endm
    expose swap_and_multiply, swap_by_X0_and_multiply
