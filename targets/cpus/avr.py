"""The 8-bit ATmega."""

from collections.abc import Sequence

from .record import Convention, Cpu, ElfRules, Emulator, Toolchain


def _pass_arguments(arguments: Sequence[bytes]) -> tuple[dict[int, int], bytes]:
    """avr-gcc fills pairs of registers from r25 down to r8, and keeps zero in r1."""
    registers, stack, first = {1: 0}, b"", 26
    for argument in arguments:
        first -= len(argument) + len(argument) % 2
        if first >= 8:
            registers.update(enumerate(argument, first))
        else:
            stack += argument
    return registers, stack


AVR = Cpu(
    "avr",
    "ATmega",
    Toolchain(
        gcc=("avr-gcc", "gcc-avr avr-libc"),
        select=("-mmcu={chip}",),
        flags=("-Os", "-mrelax", "-mcall-prologues"),
        backends=("avr",),
    ),
    ElfRules(
        "EM_AVR",
        # The header's flags give the family, and this RAM is within that of all its chips.
        # The code does not start at 0, where DWARF keeps the lines of functions that were dropped.
        link_flags=lambda tags: (
            f"-mmcu=avr{tags['flags'] & 0x7F}",
            "-Wl,-Ttext=0x100,-Tdata=0x800200",
        ),
        data_offset=0x80_0000,
        end=0x81_0000,  # EEPROM and fuses come after
        nowhere=0xFF00,
    ),
    Convention(
        word=2,
        narrowest_argument=1,
        stack_alignment=1,
        registers=tuple(f"r{n}" for n in range(32)),
        register_bytes=1,
        saved=(*range(1, 18), 28, 29),
        pass_arguments=_pass_arguments,
        result=lambda r, size: int.from_bytes(r[26 - max(size, 2) :][:size], "little"),
        function_pointer=lambda address: address // 2,
    ),
    Emulator("simavr", "avr", "measured"),
)
