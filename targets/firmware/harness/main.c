#include "board.h"
#include "framing.h"

int main(void)
{
    board_init();
    for (;;)
        harness_receive(board_getc());
}
