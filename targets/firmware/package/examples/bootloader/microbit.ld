/* For the bootloader and the application alike. The Makefile gives START and SIZE. */
ENTRY(reset)

SECTIONS
{
    .text START : {
        KEEP(*(.vectors))
        *(.text .text.* .rodata .rodata.*)
        . = ALIGN(4);
        constructors_start = .;
        KEEP(*(SORT(.init_array.*) .init_array))
        constructors_end = .;
    }
    .ARM.exidx : { *(.ARM.exidx*) }
    data_in_flash = ALIGN(8);

    . = 0x20000000;
    .data : AT(data_in_flash) { data_start = .; *(.data .data.*) data_end = .; }
    .bss (NOLOAD) : { bss_start = .; *(.bss .bss.* COMMON) bss_end = .; }
    end = ALIGN(8); /* the C library's heap begins here */
}

stack_top = 0x20004000;

ASSERT(data_in_flash + SIZEOF(.data) <= START + SIZE, "the program is too large for its part of the flash")
ASSERT(end + 1024 <= stack_top, "the program's variables leave no RAM for its stack")
