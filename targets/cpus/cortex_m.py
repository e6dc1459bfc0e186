"""ARM's Cortex-M cores."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from .record import Attributes, Convention, Cpu, ElfRules, Emulator, Toolchain

# Values of the ELF's attributes, from the ABI's addenda.
_V7, _V6_M, _V6S_M, _V7E_M, _V8_M_BASELINE, _V8_M_MAINLINE = 10, 11, 12, 13, 16, 17
_FP_V5 = (7, 8)


def _pass_arguments(arguments: Sequence[bytes]) -> tuple[dict[int, int], bytes]:
    """The first four words go in r0 to r3. A 64-bit argument starts at an even word."""
    words = b""
    for argument in arguments:
        words += bytes(-len(words) % len(argument)) + argument
    return dict(enumerate(memoryview(words[:16]).cast("I"))), words[16:]


_AAPCS = Convention(
    word=4,
    narrowest_argument=4,
    stack_alignment=8,
    registers=tuple(f"r{n}" for n in range(13)),
    saved=tuple(range(4, 12)),
    pass_arguments=_pass_arguments,
    result=lambda r, size: (r[1] << 32 | r[0]) % 256**size,
    function_pointer=lambda address: address | 1,  # the Thumb bit
)
# Integers and pointers are passed alike with hard and soft floats. Either way, s16 to s31 are kept.
_AAPCS_WITH_FPU = replace(
    _AAPCS,
    registers=(*_AAPCS.registers, *(f"s{n}" for n in range(32))),
    saved=(*_AAPCS.saved, *range(13 + 16, 13 + 32)),
)


def _is_m0(tags: Attributes) -> bool:
    """An assembler that is told of no CPU names an early ARM. Its Thumb code runs on an M0."""
    architecture = tags.get("TAG_CPU_ARCH", 0)
    return architecture in (_V6_M, _V6S_M) or (architecture < _V7 and tags["has_thumb_code"])


def _is_m3(tags: Attributes) -> bool:
    return (tags.get("TAG_CPU_ARCH"), tags.get("TAG_CPU_ARCH_PROFILE")) == (_V7, ord("M"))


def _is_m7(tags: Attributes) -> bool:
    """It has the M4's architecture. Only its FPU, or a compiler's own notes, tell them apart."""
    return tags.get("TAG_CPU_ARCH") == _V7E_M and (
        tags.get("TAG_FP_ARCH") in _FP_V5
        or str(tags.get("TAG_CPU_NAME")).lower() == "cortex-m7"
        or b"-mcpu=cortex-m7" in tags["debug_strings"]
    )


def _is_m4(tags: Attributes) -> bool:
    return tags.get("TAG_CPU_ARCH") == _V7E_M and not _is_m7(tags)


def _is_m33(tags: Attributes) -> bool:
    """It also runs what was built for an M23."""
    return tags.get("TAG_CPU_ARCH") in (_V8_M_BASELINE, _V8_M_MAINLINE)


def _core(
    name: str,
    architecture: str,
    accepts: Callable[[Attributes], bool],
    convention: Convention,
    backends: tuple[str, ...],
    *,
    is_timed: bool = False,
) -> Cpu:
    title = f"Cortex-{name.upper()}"
    select = f"-mcpu=cortex-{name}", "-mthumb"

    def link_flags(tags: Attributes) -> tuple[str, ...]:
        return (*select, "-mfloat-abi=hard") if tags.get("TAG_ABI_VFP_ARGS") == 1 else select

    defines = (
        f'CORE_TITLE="{title}"',
        f"CORE_MODEL=UC_CPU_ARM_CORTEX_{name.upper()}",
        f"CORE_REGISTERS={len(convention.registers)}",
        f'CORE_TIMING="{name if is_timed else "no"}_timing.h"',
    )
    return Cpu(
        name,
        title,
        Toolchain(
            gcc=("arm-none-eabi-gcc", "gcc-arm-none-eabi"),
            select=select,
            flags=("-Os", "-ffreestanding", "-fomit-frame-pointer", "-fno-unwind-tables"),
            backends=backends,
            clang=f"thumb{architecture}-none-eabi",
            zig=("-target", "thumb-freestanding-eabi", f"-mcpu=cortex_{name}"),
            runtime="boards/m0",
        ),
        ElfRules("EM_ARM", link_flags, accepts),
        convention,
        Emulator("Unicorn", "cortex_m", "modelled" if is_timed else None, defines),
        has_debug_port=True,
    )


M0 = _core("m0", "v6m", _is_m0, _AAPCS, ("m0",), is_timed=True)
# The time of the M3's long multiplications depends on their operands, so it takes the M0's code.
M3 = replace(
    _core("m3", "v7m", _is_m3, _AAPCS, ("m0",)), variable_time=("umull", "umlal", "smull", "smlal")
)
# These fall back on the M0's code if r9 is reserved, and the M33 if it has no DSP extension.
M4 = _core("m4", "v7em", _is_m4, _AAPCS_WITH_FPU, ("m0", "m4"), is_timed=True)
M7 = _core("m7", "v7em", _is_m7, _AAPCS_WITH_FPU, ("m0", "m4"))
M33 = _core("m33", "v8m.main", _is_m33, _AAPCS_WITH_FPU, ("m0", "m4"))
