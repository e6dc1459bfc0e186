"""Compilers, flags and chips that people use, and what must come of each.

CI checks the first few of each list. tools/campaigns/settings.py checks them all.
"""

import re
from functools import cache
from itertools import product

from pymukummer import sig
from pymukummer.api.prepared_file import as_c
from pymukummer.comb import prepared
from pymukummer.errors import ToolError
from tools.builds.simulated import (
    QDSA_FUNCTIONS,
    SECRET_FUNCTIONS,
    SECRETS,
    Chip,
    leaks,
    sign_in_pieces,
)
from tools.builds.user_builds import (
    AVR,
    CLANG_M0,
    CLANG_M4,
    M0,
    M4,
    PUBLIC_FUNCTIONS,
    RV32,
    built,
)

ARM = "arm-none-eabi-gcc -mthumb -mcpu=cortex-"
FAR = "-Wl,--section-start=.text="

# Right answers, one trace for every secret, and nothing left on the stack or in registers.
WORK_SAMPLE = [
    f"{M0} -Os -flto",
    f"{M4} -Os",
    f"{M0} -O3 -flto -DMK_FAST",
    f"{M0} -O2 -DMK_PORTABLE -DMK_FAST",
    f"{M0} -Os -DMK_FAST -fno-omit-frame-pointer -DMK_PORTABLE",
    f"{M0} -O0 -DMK_FAST -DMK_COUNTERMEASURES",
    f"{CLANG_M0} -Os -fno-omit-frame-pointer",
    f"{CLANG_M4} -Oz -DMK_FAST -fno-omit-frame-pointer -DMK_PORTABLE",
    f"{CLANG_M0} -Og -DMK_FAST -DMK_UNCHECKED -flto",
    f"{AVR} -O3 -DMK_COUNTERMEASURES -DMK_PORTABLE -flto -fno-omit-frame-pointer",
    f"{M0} -Os -fPIC -pie -Wl,-z,text -fpack-struct",
    f"{M4} -O3 -flto -mfloat-abi=hard -mfpu=fpv4-sp-d16",
    f"{RV32} -O0 -DMK_FAST",
    f"{AVR} -O0 -DMK_FAST {FAR}0x1c000",
]
_COMPILERS = (M0, CLANG_M0, M4, CLANG_M4, AVR, RV32)
_LEVELS = ("-O0", "-Og", "-O1", "-O2", "-O3")
_MIXES = (
    "-flto -fno-omit-frame-pointer",
    "-DMK_FAST -DMK_COUNTERMEASURES -flto",
    "-DMK_FAST -fno-omit-frame-pointer -DMK_PORTABLE",
    "-DMK_FAST -DMK_UNCHECKED -flto",
    "-DMK_UNCHECKED -DMK_COUNTERMEASURES -fno-omit-frame-pointer",
    "-DMK_COUNTERMEASURES -DMK_PORTABLE -flto -fno-omit-frame-pointer",
    "-DMK_TINY -fno-omit-frame-pointer",
)
_ANYWHERE = (
    "-std=c99 -pedantic",
    "-fshort-enums -funsigned-char -funsigned-bitfields -fpack-struct",
    "-fsigned-char -fwrapv -fno-strict-aliasing -fno-common -fno-builtin -ffreestanding",
    "-fno-inline -fstack-reuse=none",
    "-funroll-all-loops -finline-functions -fno-jump-tables",
    "-DMK_TINY -DMK_FAST -flto",
    "-DMK_COUNTERMEASURES -DMK_RANDOMISE_STEPS",
    "-Ofast -g3 -std=c11 -fvisibility=hidden -fmerge-all-constants -fconserve-stack",
)
WORK = [
    *WORK_SAMPLE,
    # The wipe has least to spare when the compiler optimises for size, so there every mix is tried.
    *(f"{cpu} -Os {mix}" for mix, cpu in product(_MIXES, _COMPILERS)),
    *(f"{cpu} -Oz {mix}" for mix, cpu in product(_MIXES[:4], (M0, CLANG_M0, CLANG_M4))),
    *(
        f"{cpu} {level} {_MIXES[(2 * i + j + k) % len(_MIXES)]}"
        for k in (0, 3)
        for i, cpu in enumerate(_COMPILERS)
        for j, level in enumerate(_LEVELS)
    ),
    *(f"{cpu} -Os {flags}" for cpu, flags in product((M0, M4, AVR), _ANYWHERE)),
    *(
        f"{cpu} -Os {flags}"
        for cpu in (M0, M4)
        for flags in (
            "-fPIE -pie -Wl,-z,text -DMK_FAST",
            "-ffixed-r9 -DMK_RESERVE_R9 -DMK_FAST",
            "-mpure-code -DMK_FAST",
            "-mlong-calls -mno-unaligned-access",
            "-funwind-tables -Wl,--unresolved-symbols=ignore-all",
            "-fstack-protector-all -DMK_FAST",
            "-DMK_LIMB64 -DMK_FAST",
            "-ftrivial-auto-var-init=pattern -ftrapv",
            "-finstrument-functions",
            "-masm-syntax-unified -mthumb-interwork -mword-relocations -mpoke-function-name",
            "-mapcs-frame -mno-sched-prolog -mgeneral-regs-only -mrestrict-it",
            "-fPIC -flto",
        )
    ),
    f"{CLANG_M0} -Os -fropi -DMK_FAST",
    f"{CLANG_M0} -Os -frwpi",
    f"{M4} -Os -fstack-clash-protection -mslow-flash-data -mfix-cortex-m3-ldrd -DMK_FAST",
    f"{M4} -Os -mfloat-abi=softfp -mfpu=fpv4-sp-d16",
    f"{ARM}m0plus.small-multiply -O2 -DMK_PORTABLE -DMK_FAST",
    *(f"{ARM}{core} -Os" for core in ("m0plus", "m1", "m3", "m7", "m23", "m33", "m33+nodsp")),
    f"{ARM}m3 -Os -DMK_PORTABLE -DMK_FAST",
    *(
        f"{AVR} -Os {flags}"
        for flags in (
            "-mrelax -mcall-prologues -mstrict-X -flto",
            "-maccumulate-args -mno-interrupts -mbranch-cost=4",
            "-morder1 -mn-flash=4 -mfract-convert-truncate -mskip-bug",
            "-ffixed-r2 -ffixed-r3 -DMK_PORTABLE -DMK_FAST",
            f"-mrelax {FAR}0x34000",
            f"-DMK_FAST -DMK_PORTABLE {FAR}0x2c000",
        )
    ),
    *(f"avr-gcc -mmcu={chip} -Os" for chip in ("atmega328p", "atmega32u4", "atmega2561")),
    *(f"avr-gcc -mmcu={chip} -Os -DMK_FAST" for chip in ("atmega644p", "atmega1284p", "atmega128")),
]

# They build with no warning, but no simulator here can run them.
BUILD = [
    "avr-gcc -mmcu=atxmega128a1 -Os -DMK_FAST",
    "avr-gcc -mmcu=atxmega32e5 -Os",
    "avr-gcc -mmcu=atxmega64a1u -Os -mrmw",
    "avr-gcc -mmcu=atxmega64d4 -Os",
    "avr-gcc -mmcu=atxmega384d3 -Os -DMK_FAST",
    "avr-gcc -mmcu=attiny1634 -Os",
    f"{M0} -Os -fPIC -msingle-pic-base -mpic-register=r9 -mno-pic-data-is-text-relative",
    f"{ARM}m33 -Os -mcmse -mfloat-abi=hard",
    f"{ARM}m23 -Os -mcmse",
    f"{ARM}m55 -Os",
    "arm-none-eabi-gcc -mcpu=cortex-a7 -Os",
    "arm-none-eabi-gcc -mcpu=cortex-r5 -mthumb -Os",
    "arm-none-eabi-gcc -mcpu=arm7tdmi -Os",
]

# The build stops, and says this once.
_SAME_FLAGS = "build mukummer_asm.S too and give it the flags of the C: those of"
STOP_SAMPLE = {
    f"{M0} -Os -ffixed-r9": "r9 is reserved, so compile every file with -DMK_RESERVE_R9",
    f"{AVR} -Os -ffixed-r3": "a register is reserved, so compile every file with -DMK_PORTABLE",
    f"{M0} -Os CFLAGS -fPIC": f"{_SAME_FLAGS} a Cortex-M with -DMK_RESERVE_R9",
    "arm-none-eabi-gcc -Os CFLAGS -mthumb -mcpu=cortex-m4": f"{_SAME_FLAGS} a Cortex-M with DSP",
    "avr-gcc -mmcu=atmega328p -Os -DMK_FAST": "at least 64 KB of flash",
}
STOP = {
    **STOP_SAMPLE,
    **dict.fromkeys(
        (f"{cpu} -ffixed-r9" for cpu in (f"{M4} -O2", f"{M0} -O0", f"{CLANG_M0} -Os", CLANG_M4)),
        "r9 is reserved",
    ),
    **dict.fromkeys(
        (f"{cpu} -Os -flto -ffixed-r9" for cpu in (M0, M4, CLANG_M0)), "r9 is reserved"
    ),
    **dict.fromkeys(
        (f"{cpu} -Os CFLAGS -DMK_RESERVE_R9" for cpu in (M4, CLANG_M4, f"{M0} -flto")),
        f"{_SAME_FLAGS} a Cortex-M with -DMK_RESERVE_R9",
    ),
    f"{AVR} -Os CFLAGS -DMK_FAST": f"{_SAME_FLAGS} an ATmega under -DMK_FAST",
    f"{M0} -Os CFLAGS -DMK_TINY": f"{_SAME_FLAGS} a Cortex-M without DSP under -DMK_TINY",
    f"{AVR} -Os -flto -mcall-prologues -ffixed-r2": "a register is reserved",
    f"{M0} -Os -mbig-endian": "needs a little-endian CPU",
    f"{AVR} -Os -mint8": "remove -mint8",
    f"{AVR} -Os -mtiny-stack": "remove -mtiny-stack",
    "avr-gcc -mmcu=atmega8 -Os": "at least 16 KB of flash",
    "avr-gcc -mmcu=attiny85 -Os": "at least 16 KB of flash",
    **{f"avr-gcc -mmcu={chip} -Os": "with MOVW" for chip in ("atmega103", "at76c711", "attiny10")},
}

_PREPARED = """
int verify_prepared(const uint8_t *signature)
{
    return mk_verify_prepared(MK_FLASH_ADDRESS(mk_prepared_key), signature, 0, signature);
}
"""
_STACK_PROTECTOR = """
unsigned __stack_chk_guard = 42;
void __stack_chk_fail(void) { __builtin_trap(); }
"""
_INSTRUMENTATION = "".join(
    f"__attribute__((no_instrument_function)) void __cyg_profile_func_{event}(void *f, void *from)"
    "{ (void)f, (void)from; }"
    for event in ("enter", "exit")
)


@cache
def _prepared_verifier():
    """A user's own file, with the table that `pubkey --prepared` writes."""
    public = sig.keygen(SECRETS[-1]).public
    return as_c(public, prepared.table(public, "small")).decode() + _PREPARED


def firmware_of(command):
    extra = [_prepared_verifier()] if "MK_FAST" in command else []
    if "protector" in command:
        extra.append(_STACK_PROTECTOR)
    if "instrument" in command:
        extra.append(_INSTRUMENTATION)
    keep = [*PUBLIC_FUNCTIONS, "verify_prepared"]
    return built(command, extra=extra, keep=keep)


def check_works(command, functions=(*SECRET_FUNCTIONS, *QDSA_FUNCTIONS, "verify", "qdsa_verify")):
    firmware, secrets = firmware_of(command), SECRETS[-2:]
    found = leaks(firmware, [name for name in functions if "verify" not in name], secrets)
    assert not found, found
    chip = Chip(firmware)
    for name in functions:
        if "verify" in name:
            chip.run(name, secrets[1])
    machine = chip.machine
    assert sign_in_pieces(machine, secrets[0]) == sign_in_pieces(machine, secrets[1]), "pieces"
    if "MK_FAST" in command:
        signature = machine.allocate(sig.sign(sig.keygen(secrets[1]), b""))
        assert machine.call("verify_prepared", signature).check().value == 0


_REPORT = re.compile(r"(?<!collect2: )error: |(multiple definition of|reference to) `muKummer")


def check_stops(command):
    try:
        built(command)
    except ToolError as error:
        reports = [line for line in str(error).splitlines() if _REPORT.search(line)]
        assert len(reports) == 1, str(error)
        assert STOP[command] in reports[0], str(error)
    else:
        raise AssertionError("it built")
