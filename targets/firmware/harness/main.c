#include "board.h"
#include "framing.h"
#include "mailbox.h"

int main(void)
{
    board_init();
#ifdef HARNESS_MAILBOX
    harness_mailbox_open();
    for (;;)
        harness_mailbox_poll();
#else
    for (;;)
        harness_receive(board_getc());
#endif
}
