"""The Cortex-M's integer instructions, as the ARMv7-M Architecture Reference Manual defines them.

The decoder gives each one's name and operands, and its meaning is given here.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from operator import and_, or_, xor

from ...decoders.thumb import (
    COMPARISONS,
    CONDITIONS,
    LR,
    NUMBERS,
    SHIFTS,
    decode,
    is_rotated_constant,
    next_it_state,
)
from ..algebra.words import (
    Word,
    bits,
    bitwise,
    is_zero,
    opaque,
    sign_extended,
    signed,
    split,
)
from .core import Core, Flag, Instruction, force

_ONES = 2**32 - 1
_IT = 48  # The state of an IT block is kept with the registers, at this index.

_SINGLES = frozenset(f"s{n}" for n in range(32))
_LOGIC: dict[str, Callable[[Word, Word], Word]] = {
    "and": partial(bitwise, and_),
    "orr": partial(bitwise, or_),
    "eor": partial(bitwise, xor),
    "bic": lambda x, y: bitwise(and_, x, _ONES - y),
    "orn": lambda x, y: bitwise(or_, x, _ONES - y),
    "mov": lambda x, y: y,
    "mvn": lambda x, y: _ONES - y,
}
_DATA = (*_LOGIC, *SHIFTS, "add", "adc", "sub", "sbc", "rsb", "mul")

# The instructions that set no flags, as functions of all their operands, the destination first.
_PLAIN: dict[str, Callable[..., Word]] = {
    "movw": lambda d, k: k,
    "movt": lambda d, k: bits(d, 0, 16) + k * 2**16,
    "addw": lambda d, x, k: bits(x + k, 0, 32),
    "subw": lambda d, x, k: bits(x - k, 0, 32),
    "uxtb": lambda d, x: bits(x, 0, 8),
    "uxth": lambda d, x: bits(x, 0, 16),
    "sxtb": lambda d, x: sign_extended(bits(x, 0, 8), 8),
    "sxth": lambda d, x: sign_extended(bits(x, 0, 16), 16),
    "uxtab": lambda d, x, y: bits(x + bits(y, 0, 8), 0, 32),
    "uxtah": lambda d, x, y: bits(x + bits(y, 0, 16), 0, 32),
    "ubfx": lambda d, x, at, n: bits(x, at, n),
    "sbfx": lambda d, x, at, n: sign_extended(bits(x, at, n), n),
    "bfc": lambda d, at, n: bitwise(and_, d, _ONES - (2**n - 1 << at)),
    "bfi": lambda d, x, at, n: _PLAIN["bfc"](d, at, n) + bits(x, 0, n) * 2**at,
    "rev": lambda d, x: sum(bits(x, n, 8) * 2 ** (24 - n) for n in (0, 8, 16, 24)),
    "rev16": lambda d, x: sum(bits(x, n, 8) * 2 ** (n ^ 8) for n in (0, 8, 16, 24)),
    "clz": lambda d, x: is_zero(x) * 32 + opaque(lambda x: -x.bit_length() % 32, 5, x),
    "pkhbt": lambda d, x, y: bits(x, 0, 16) + bits(y, 16, 16) * 2**16,
    "pkhtb": lambda d, x, y: bits(y, 0, 16) + bits(x, 16, 16) * 2**16,
    "mla": lambda d, x, y, z: bits(z + x * y, 0, 32),
    "mls": lambda d, x, y, z: bits(z - x * y, 0, 32),
    "smulbb": lambda d, x, y: bits(signed(bits(x, 0, 16), 16) * signed(bits(y, 0, 16), 16), 0, 32),
    "smlabb": lambda d, x, y, z: bits(z + _PLAIN["smulbb"](d, x, y), 0, 32),
}
# The long multiplications, whose result of 64 bits goes to the first two operands.
_LONG: dict[str, Callable[[Word, Word, Word, Word], Word]] = {
    "umull": lambda low, high, x, y: x * y,
    "umlal": lambda low, high, x, y: x * y + low + high * 2**32,
    "umaal": lambda low, high, x, y: x * y + low + high,
    "smull": lambda low, high, x, y: signed(x, 32) * signed(y, 32),
    "smlal": lambda low, high, x, y: signed(x, 32) * signed(y, 32) + low + high * 2**32,
}


def _shift(kind: str, x: Word, n: int, carry: Flag) -> tuple[Word, Flag]:
    """The shifted value, and the new carry flag."""
    if kind == "rrx":
        rest, out = split(x, 1)
        return rest + force(carry) * 2**31, out
    if n == 0:
        return x, carry
    if kind == "ror":
        high, low = split(x, n := (n - 1) % 32 + 1)
        return high + low * 2 ** (32 - n), lambda: bits(low, n - 1)
    if n > 32:
        return _shift(kind, x, 32, carry) if kind == "asr" else (0, 0)
    if kind == "lsl":
        high, low = split(x, 32 - n)
        return low * 2**n, lambda: bits(high, 0)
    high, low = split(x, n)
    fill = split(x, 31)[0] * (2**32 - 2 ** (32 - n)) if kind == "asr" else 0
    return high + fill, lambda: bits(low, n - 1)


class Thumb(Core):
    WIDTH, REGISTERS, SP = 32, 49, 13
    FLAGS = "NZCV"
    CONTROL = (_IT,)
    _targets: Sequence[int] = ()  # This has the index of the register that was written last.

    def link(self, address: int) -> None:
        self.r[LR], self.r[_IT] = address | 1, 0

    def jump_to_link(self) -> None:
        self._write("pc", self.r[LR])

    def index(self, number: int) -> int:
        return NUMBERS[self.machine.cpu.convention.registers[number]]

    def decode(self, address: int) -> Instruction:
        code = self.code(address, 4)
        if not (found := decode(code, address)):
            raise self.stop(f"{code.hex(' ')} is no instruction")
        size, name, operands, text = found
        if name == "it":
            return size, partial(self.r.__setitem__, _IT, int(operands[0]))
        meaning, is_selection = self._meaning(name, operands, size)
        if not meaning:
            raise self.stop(f"the prover does not know the instruction {text}")
        return size, partial(self._conditionally, meaning, is_selection and "pc" not in operands)

    def _meaning(
        self, name: str, operands: list[str], size: int
    ) -> tuple[Callable[[], None] | None, bool]:
        """What the instruction does, and whether it counts as a selection in an IT block.

        A selection changes only registers, and takes one cycle whether or not it is skipped.
        """
        base = COMPARISONS.get(name, name if name in _DATA else name.removesuffix("s"))
        if base in _DATA:
            return partial(self._data, name, base, operands, size), True
        if name in _PLAIN or name in _LONG:
            return partial(self._plain, name, operands), not re.search("mul|ml|maal", name)
        if match := re.fullmatch(r"v?(ldr|str)(s?)([bhd]?)", name):
            return partial(self._load_or_store, match[1], match[2], match[3], operands), False
        if match := re.fullmatch(r"v?(ldm|stm)(ia|db|)", name):
            return partial(self._load_or_store_many, match[1], match[2], operands), False
        if name in ("push", "vpush", "pop", "vpop"):
            kind = ("stm", "db") if "push" in name else ("ldm", "ia")
            return partial(self._load_or_store_many, *kind, ["sp", "!", *operands]), False
        if name in ("b", "bl", "bx", "blx", "cbz", "cbnz") or name.removeprefix("b") in CONDITIONS:
            return partial(self._branch, name, operands), False
        if name in ("tbb", "tbh"):
            return partial(self._table_branch, operands), False
        if name == "udiv":
            return partial(self._divide, *operands), False
        if name == "vmov" and all(operand in NUMBERS for operand in operands):
            return partial(self._vmov, operands), False
        if name in ("mrs flags", "msr flags"):
            move = self._save_flags if "mrs" in name else self._set_flags
            return partial(move, *operands), False
        if name == "adr":
            return partial(self._plain, "addw", [operands[0], "pc", operands[1]]), True
        return (lambda: None) if name == "nop" else None, True

    # --- Conditions ---

    def _condition(self, condition: int) -> Word:
        """Conditions come in pairs, of which the odd one is the negation."""
        flag = self.flag
        match condition // 2:
            case 4:
                holds = flag("C") * (1 - flag("Z"))
            case 5:
                holds = 1 - bitwise(xor, flag("N"), flag("V"))
            case 6:
                holds = self._condition(10) * (1 - flag("Z"))
            case 7:
                return 1
            case simple:
                holds = flag("ZCNV"[simple])
        return 1 - holds if condition % 2 else holds

    def _conditionally(self, meaning: Callable[[], None], is_selection: bool) -> None:
        """In an IT block, any instruction but a selection counts as a branch."""
        if self.r[_IT] == 0:
            meaning()
            return
        state = self.known(self.r[_IT])
        holds = self._condition(state >> 4)
        if isinstance(holds, int) or not is_selection:
            if self.holds(holds):
                meaning()
        else:
            self._targets = []
            self.run_if(holds, meaning, lambda: self._targets)
        self.r[_IT] = next_it_state(state)

    # --- Operands ---

    def _read(self, operand: str) -> Word:
        if operand == "pc":
            return self.world.place + 4
        return self.r[NUMBERS[operand]] if operand in NUMBERS else int(operand, 0) % 2**32

    def _base(self, operand: str) -> Word:
        """As the base of an address, the program counter is rounded down to a word."""
        return self.world.place + 4 & ~3 if operand == "pc" else self._read(operand)

    def _write(self, register: str, x: Word) -> None:
        if register == "pc":
            self.pc = self.known(x) & ~1
        else:
            self.r[NUMBERS[register]], self._targets = x, [NUMBERS[register]]

    def _shifted(self, operands: list[str]) -> tuple[list[Word], Flag]:
        """The operands' values, with the last shifted if a shift follows it, and the carry."""
        at = len(operands) - (operands[-1] == "rrx")
        at -= 2 * (at > 2 and operands[-2] in SHIFTS)
        values, carry = [self._read(operand) for operand in operands[:at]], self.flags["C"]
        if at < len(operands):
            kind, x = operands[at], values[-1]
            n = 1 if kind == "rrx" else bits(self._read(operands[-1]), 0, 8)
            if isinstance(n, int):
                values[-1], carry = _shift(kind, x, n, carry)
            else:
                values[-1] = opaque(lambda x, n: self.known(_shift(kind, x, n, 0)[0]), 32, x, n)
                carry = partial(self.world.unknown, 1)
        return values, carry

    # --- Instructions ---

    def _data(self, name: str, base: str, operands: list[str], size: int) -> None:
        target = operands[0]
        # A short instruction sets no flags in an IT block, though Capstone writes it with an s.
        is_muted = size == 2 and self.r[_IT] != 0
        sets_flags = name in COMPARISONS or (name != base and not is_muted)
        if base == "rrx":
            base, operands = "mov", [*operands, base]
        elif base in SHIFTS:
            base, operands = "mov", [target, operands[-2], base, operands[-1]]
        elif base in ("sub", "sbc", "eor", "bic") and operands[-2] == operands[-1]:
            operands = ["0", "0"]  # Both operands are one register, whose value cancels.
        (*_, x, y), carry = self._shifted(operands)
        if base in _LOGIC:
            result = _LOGIC[base](x, y)
            if sets_flags and is_rotated_constant(operands):
                carry = bits(y, 31)
            flags: dict[str, Flag] = {"C": carry}
        elif base == "mul":
            result, flags = bits(x * y, 0, 32), {}
        else:
            result, flags = self._sum(base, x, y)
        if sets_flags:
            self.flags.update(flags, N=lambda: bits(result, 31), Z=lambda: is_zero(result))
        if name not in COMPARISONS:
            self._write(target, result)

    def _sum(self, base: str, x: Word, y: Word) -> tuple[Word, dict[str, Flag]]:
        """To subtract is to add the complement and a carry."""
        if base == "rsb":
            x, y = y, x
        subtracts = base in ("sub", "sbc", "rsb")
        carry_in = self.flag("C") if base in ("adc", "sbc") else int(subtracts)
        y = _ONES - y if subtracts else y
        carry, result = split(x + y + carry_in, 32)

        def overflow() -> Word:
            return 1 - is_zero(signed(x, 32) + signed(y, 32) + carry_in - signed(result, 32))

        return result, {"C": carry, "V": overflow}

    def _plain(self, name: str, operands: list[str]) -> None:
        values, _ = self._shifted(operands)
        if operands[1] == "pc":
            values[1] = self._base("pc")
        if name in self.machine.cpu.variable_time:
            sources = values if name.endswith("lal") else values[2:]
            self.world.note_timing(f"{name.upper()} on the {self.machine.cpu.title}", *sources)
        if name in _PLAIN:
            self._write(operands[0], _PLAIN[name](*values))
        else:
            high, low = split(_LONG[name](*values), 32)
            self._write(operands[0], low)
            self._write(operands[1], bits(high, 0, 32))

    def _save_flags(self, register: str) -> None:
        flags = sum(self.flag(name) * 2 ** (31 - n) for n, name in enumerate(self.FLAGS))
        self._write(register, flags + self.world.unknown(28))

    def _set_flags(self, register: str) -> None:
        for n, name in enumerate(self.FLAGS):
            self.flags[name] = partial(bits, self._read(register), 31 - n)

    def _vmov(self, operands: list[str]) -> None:
        half = len(operands) // 2
        for target, source in zip(operands[:half], operands[half:], strict=True):
            self._write(target, self._read(source))

    def _load_or_store(self, kind: str, sign: str, width: str, operands: list[str]) -> None:
        """The address is written [base, offset], [base, offset]! or [base], offset."""
        is_pair = width == "d" or _SINGLES.issuperset(operands[:2])
        count, size = 1 + is_pair, {"b": 1, "h": 2}.get(width, 4)
        close = operands.index("]")
        base, inside, after = operands[count], operands[count + 1 : close], operands[close + 1 :]
        address = bits(self._base(base) + self._shifted(inside or ["0"])[0][0], 0, 32)
        moved = address if after in ([], ["!"]) else bits(address + self._read(after[0]), 0, 32)
        for n, register in enumerate(operands[:count]):
            if kind == "str":
                self.store(address + 4 * n, self._read(register), size)
            else:
                x = self.load(address + 4 * n, size)
                self._write(register, sign_extended(x, 8 * size) if sign else x)
        if after:
            self._write_back(base, moved, operands[:count])

    def _load_or_store_many(self, kind: str, direction: str, operands: list[str]) -> None:
        base, registers = operands[0], [name for name in operands[1:] if name != "!"]
        size, start = 4 * len(registers), self._read(base)
        lowest, moved = (start - size,) * 2 if direction == "db" else (start, start + size)
        for n, register in enumerate(registers):
            if kind == "stm":
                self.store(lowest + 4 * n, self._read(register), 4)
            else:
                self._write(register, self.load(lowest + 4 * n, 4))
        if "!" in operands:
            self._write_back(base, moved, registers[kind == "stm" :])

    def _write_back(self, base: str, address: Word, transferred: list[str]) -> None:
        if base in transferred:
            raise self.stop("the manual leaves this instruction's result unpredictable")
        self._write(base, address)

    def _divide(self, target: str, *operands: str) -> None:
        x, y = map(self._read, operands)
        self.world.note_timing("a division", x, y)
        self._write(target, opaque(lambda x, y: y and x // y, 32, x, y))

    def _table_branch(self, operands: list[str]) -> None:
        size = 2 if "lsl" in operands else 1
        entry = self.load(self._read(operands[0]) + self._read(operands[1]) * size, size)
        self._write("pc", self.pc + entry * 2)

    def _branch(self, name: str, operands: list[str]) -> None:
        target = self._read(operands[-1])
        if name in ("cbz", "cbnz"):
            is_taken = self.holds(is_zero(self._read(operands[0]))) == (name == "cbz")
        elif name[1:] in CONDITIONS:
            is_taken = self.holds(self._condition(CONDITIONS.index(name[1:])))
        else:
            is_taken = True
        if name in ("bl", "blx"):
            self.enter(self.pc)
        if is_taken:
            self._write("pc", target)
