/* This stands in for your firmware. */
#include "chip.h"

int main(void)
{
    chip_print("started\n");
    for (;;) {
    }
}
