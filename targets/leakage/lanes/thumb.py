"""The steps of each integer instruction of a Cortex-M."""

import re

from ...decoders.thumb import (
    COMPARISONS,
    CONDITIONS,
    LR,
    NUMBERS,
    PC,
    SHIFTS,
    SP,
    decode,
    is_rotated_constant,
    next_it_state,
)
from ...sim.machine import Machine
from .steps import CARRY, HIGH, ZERO, Kind, Translator, UnknownInstructionError

_LOGIC = {"and": Kind.AND, "bic": Kind.AND, "orr": Kind.OR, "orn": Kind.OR, "eor": Kind.XOR}
_INVERTING = ("bic", "orn", "mvn", "sub", "sbc", "rsb")  # These complement their second operand.
_DATA = (*_LOGIC, *SHIFTS, "mov", "mvn", "add", "adc", "sub", "sbc", "rsb", "mul")
_ALIASES = {"movw": "mov", "addw": "add", "subw": "sub"}
_SHIFT_KINDS = {"lsl": Kind.LEFT, "lsr": Kind.RIGHT, "asr": Kind.SIGNED_RIGHT}
_BRANCHES = ("b", "bl", "bx", "blx", "cbz", "cbnz", *(f"b{name}" for name in CONDITIONS))


class Thumb(Translator):
    BITS, RETURNED = 32, 0xFFFF_FFFE

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self._it_states: dict[int, int] = {}  # for each instruction that an IT makes conditional

    def number_of(self, register: int) -> int:
        return NUMBERS[self.machine.cpu.convention.registers[register]]

    def enter(self, stack_pointer: int) -> None:
        self.constant(stack_pointer, to=SP)
        self.constant(self.RETURNED | 1, to=LR)

    def leave(self) -> None:
        self.jump(LR)

    def instruction(self) -> None:
        if not (found := decode(code := self.code(self.pc), self.pc)):
            raise UnknownInstructionError(f"the instruction {code.hex(' ')}")
        size, name, operands, text = found
        self.following = self.pc + size
        state = self._it_states.get(self.pc, 0)
        if after := int(operands[0]) if name == "it" else next_it_state(state):
            self._it_states[self.following] = after
        if state:
            self.add(Kind.ONLY_IF, self._holds(state >> 4), to=ZERO)
        name = _ALIASES.get(name, name)
        base = COMPARISONS.get(name, name if name in _DATA else name.removesuffix("s"))
        if base in _DATA:
            # A short instruction sets no flags in an IT block, though it is written with an s.
            sets_flags = name in COMPARISONS or (name != base and not (state and size == 2))
            self._data(base, operands, sets_flags, name in COMPARISONS)
        elif not self._other(name, operands):
            raise UnknownInstructionError(f"the instruction {text}")

    def _other(self, name: str, operands: list[str]) -> bool:
        if match := re.fullmatch(r"v?(ldr|str)(s?)([bhd]?)", name):
            self._load_or_store(match[1] == "str", bool(match[2]), match[3], operands)
        elif match := re.fullmatch(r"v?(ldm|stm)(ia|db|)", name):
            self._load_or_store_many(match[1] == "stm", match[2] == "db", operands)
        elif name in ("push", "vpush", "pop", "vpop"):
            self._load_or_store_many("push" in name, "push" in name, ["sp", "!", *operands])
        elif name in _BRANCHES:
            self._branch(name, operands)
        elif match := re.fullmatch(r"([su])xt(a?)([bh])", name):
            self._extend(match[1] == "s", bool(match[2]), 8 if match[3] == "b" else 16, operands)
        elif name in ("pkhbt", "pkhtb"):
            self._pack_halves(name == "pkhbt", operands)
        elif name in ("umull", "umlal", "umaal", "smull", "smlal"):
            self._long_product(name, *map(self._read, operands))
        elif name in ("ubfx", "sbfx", "bfi", "bfc"):
            self._bit_field(name, operands)
        elif name in ("tbb", "tbh"):
            size = 2 if name == "tbh" else 1
            offset = self.add(Kind.LEFT, self._read(operands[1]), k=size - 1)
            entry = self.add(
                Kind.LOAD, self.add(Kind.ADD, self._read(operands[0]), offset), mode=size
            )
            self.jump(entry, k=self.following, unit=2)
        elif name == "vmov" and all(operand in NUMBERS for operand in operands):
            half = len(operands) // 2
            for target, source in zip(operands[:half], operands[half:], strict=True):
                self._write(target, self._read(source))
        elif name == "msr flags":
            for n, flag in enumerate("NZCV"):
                self.set_flag(flag, self.bits(self._read(operands[0]), 31 - n))
        elif name not in ("it", "nop"):
            if (value := self._value(name, operands)) is None:
                return False
            self._write(operands[0], value)
        return True

    def _holds(self, condition: int) -> int:
        """Conditions come in pairs, of which the odd one is the negation."""
        match condition // 2:
            case 4:
                holds = self.add(Kind.BELOW, self.flag("Z"), CARRY)
            case 5:
                holds = self.flip(self.add(Kind.XOR, self.flag("N"), self.flag("V")), 1)
            case 6:
                holds = self.add(Kind.BELOW, self.flag("Z"), self._holds(10))
            case 7:
                return self.constant(1)
            case simple:
                holds = self.flag("ZCNV"[simple])
        return self.flip(holds, 1) if condition % 2 else holds

    # --- Operands ---

    def _read(self, operand: str) -> int:
        if operand == "pc":
            return self.constant(self.pc + 4)
        return NUMBERS[operand] if operand in NUMBERS else self.constant(int(operand, 0))

    def _base(self, operand: str) -> int:
        """As the base of an address, the program counter is rounded down to a word."""
        return self.constant(self.pc + 4 & ~3) if operand == "pc" else self._read(operand)

    def _write(self, register: str, x: int) -> None:
        if register == "pc":
            self.jump(x)
        else:
            self.move(x, NUMBERS[register])

    def _last(self, operands: list[str], sets_carry: bool = False) -> tuple[list[str], int]:
        """The operands before the last value, and that value after any shift that follows it."""
        at = next((n for n, word in enumerate(operands) if word in SHIFTS), len(operands))
        x = self._read(operands[at - 1])
        if at < len(operands):
            x = self._shift(operands[at], x, operands[-1], sets_carry)
        return operands[: at - 1], x

    def _shift(self, kind: str, x: int, amount: str, sets_carry: bool) -> int:
        if kind == "rrx":
            shifted = self.add(
                Kind.OR, self.add(Kind.RIGHT, x, k=1), self.add(Kind.LEFT, CARRY, k=31)
            )
            if sets_carry:
                self.bits(x, 0, to=CARRY)
            return shifted
        if amount not in NUMBERS and kind != "ror" and 0 < (k := int(amount, 0)) < 32:
            if sets_carry:
                self.bits(x, 32 - k if kind == "lsl" else k - 1, to=CARRY)
            return self.add(_SHIFT_KINDS[kind], x, k=k)
        n = self.bits(self._read(amount), 0, 8)
        if kind == "ror":
            right = self.bits(n, 0, 5)
            left = self.add(Kind.SUBTRACT, self.constant(32), right)
            parts = self.add(Kind.RIGHT, x, right, mode=1), self.add(Kind.LEFT, x, left, mode=1)
            shifted = self.add(Kind.OR, *parts)
        else:
            shifted = self.add(_SHIFT_KINDS[kind], x, n, mode=1)
        if sets_carry:
            if kind == "ror":
                carry = self.bits(shifted, 31)
            else:
                fewer = self.add(Kind.SUBTRACT, n, self.constant(1))
                almost = self.add(_SHIFT_KINDS[kind], x, fewer, mode=1)
                carry = self.bits(almost, 31 if kind == "lsl" else 0)
            self.select(self.is_zero(n), CARRY, carry, to=CARRY)
        return shifted

    # --- Instructions ---

    def _data(self, base: str, operands: list[str], sets_flags: bool, compares: bool) -> None:
        target = operands[0]
        to = None if compares or target == "pc" else NUMBERS[target]
        if base == "rrx":
            base, operands = "mov", [*operands, base]
        elif base in SHIFTS:
            base, operands = "mov", [target, operands[-2], base, operands[-1]]
        is_sum = base in ("add", "adc", "sub", "sbc", "rsb")
        before, y = self._last(operands, sets_flags and not is_sum)
        is_address = before[-1] == "pc" and operands[-1] not in NUMBERS  # ADR, written as a sum
        x = self._base("pc") if is_address else self._read(before[-1])
        if sets_flags and not is_sum and base != "mul" and is_rotated_constant(operands):
            self.bits(y, 31, to=CARRY)
        if base == "rsb":
            x, y = y, x
        if base in _INVERTING:
            y = self.flip(y)
        if is_sum:
            carry = CARRY if base in ("adc", "sbc") else self.constant(base != "add")
            result = self.add(Kind.ADD, x, y, carry, mode=sets_flags, to=to)
        elif base in ("mov", "mvn"):
            result = self.move(y, to)
        else:
            result = self.add(_LOGIC.get(base, Kind.MULTIPLY), x, y, to=to)
        if sets_flags and not is_sum:
            self.add(Kind.SIGNS, result, to=ZERO)
        if target == "pc" and not compares:
            self.jump(result)

    def _value(self, name: str, operands: list[str]) -> int | None:
        """The result of an instruction that writes its first operand, and sets no flag."""
        add = self.add
        if not name or any(word in (*SHIFTS, "]", "!") for word in operands):
            return None
        match name, [self._read(operand) for operand in operands]:
            case "adr", [_, offset]:
                return add(Kind.ADD, self._base("pc"), offset)
            case "movt", [old, top]:
                return add(Kind.OR, self.bits(old, 0, 16), add(Kind.LEFT, top, k=16))
            case "clz", [_, x]:
                return add(Kind.LEADING_ZEROS, x)
            case "udiv", [_, x, y]:
                return add(Kind.DIVIDE, x, y)
            case "mla" | "mls", [_, x, y, z]:
                return add(
                    Kind.ADD if name == "mla" else Kind.SUBTRACT, z, add(Kind.MULTIPLY, x, y)
                )
            case "smulbb" | "smlabb", [_, x, y, *z]:
                halves = self.sign_extended(x, 16), self.sign_extended(y, 16)
                return add(Kind.ADD, add(Kind.MULTIPLY, *halves), *z)
            case "rev" | "rev16", [_, x]:
                places = (24, 16, 8, 0) if name == "rev" else (8, 0, 24, 16)
                a, b, c, d = (
                    add(Kind.LEFT, self.bits(x, 8 * n, 8), k=k) for n, k in enumerate(places)
                )
                return add(Kind.ADD, add(Kind.ADD, a, b), c, d)
            case "mrs flags", _:
                a, b, c, d = (add(Kind.LEFT, self.flag(f), k=31 - n) for n, f in enumerate("NZCV"))
                return add(Kind.ADD, add(Kind.ADD, a, b), c, d)
        return None

    def _extend(self, is_signed: bool, adds: bool, width: int, operands: list[str]) -> None:
        before, x = self._last(operands)
        x = self.sign_extended(x, width) if is_signed else self.bits(x, 0, width)
        self._write(operands[0], self.add(Kind.ADD, x, self._read(before[1])) if adds else x)

    def _pack_halves(self, is_bottom_first: bool, operands: list[str]) -> None:
        before, second = self._last(operands)
        first = self._read(before[1])
        bottom, top = (first, second) if is_bottom_first else (second, first)
        upper = self.add(Kind.AND, top, self.constant(0xFFFF_0000))
        self._write(operands[0], self.add(Kind.OR, self.bits(bottom, 0, 16), upper))

    def _bit_field(self, name: str, operands: list[str]) -> None:
        target, (low, width) = NUMBERS[operands[0]], (int(word, 0) for word in operands[-2:])
        source = ZERO if name == "bfc" else self._read(operands[1])
        if name == "ubfx":
            self.bits(source, low, width, to=target)
        elif name == "sbfx":
            self.sign_extended(self.add(Kind.RIGHT, source, k=low), width, to=target)
        else:
            kept = self.add(Kind.AND, target, self.constant(~(2**width - 1 << low)))
            field = self.add(Kind.LEFT, self.bits(source, 0, width), k=low)
            self.add(Kind.OR, kept, field, to=target)

    def _long_product(self, name: str, low: int, high: int, x: int, y: int) -> None:
        if name.startswith("u"):
            first = ZERO if name == "umull" else low
            lower = self.add(Kind.PRODUCT, x, y, first, k=high if name == "umaal" else ZERO)
            upper = self.add(Kind.ADD, HIGH, high) if name == "umlal" else HIGH
        else:
            lower, upper = self.product(x, y, (True, True))
            if name == "smlal":
                lower = self.add(Kind.ADD, lower, low)
                upper = self.add(Kind.ADD, upper, high, self.add(Kind.BELOW, lower, low))
        self.move(lower, low)
        self.move(upper, high)

    def _transfer(
        self, is_store: bool, register: str, address: int, offset: int, size: int
    ) -> None:
        if is_store:
            self.add(Kind.STORE, address, k=offset, mode=size, to=self._read(register))
        elif NUMBERS[register] == PC:
            self.jump(self.add(Kind.LOAD, address, k=offset, mode=size))
        else:
            self.add(Kind.LOAD, address, k=offset, mode=size, to=NUMBERS[register])

    def _load_or_store(
        self, is_store: bool, is_signed: bool, width: str, operands: list[str]
    ) -> None:
        """The address is written [base, offset], [base, offset]! or [base], offset."""
        is_pair = width == "d" or all(re.fullmatch(r"s\d+", name) for name in operands[:2])
        count, size = 1 + is_pair, {"b": 1, "h": 2}.get(width, 4)
        close = operands.index("]")
        base, inside, after = operands[count], operands[count + 1 : close], operands[close + 1 :]
        address, offset = self._base(base), 0
        if inside and inside[0] not in NUMBERS and not (is_pair or after):
            offset = int(inside[0], 0)
        elif inside or is_pair:
            address = self.add(Kind.ADD, address, self._last(inside or ["0"])[1])
        for n, register in enumerate(operands[:count]):
            if is_signed:
                loaded = self.add(Kind.LOAD, address, k=offset, mode=size)
                self._write(register, self.sign_extended(loaded, 8 * size))
            else:
                self._transfer(is_store, register, address, offset + 4 * n, size)
        if after:
            step = ZERO if after == ["!"] else self._read(after[0])
            self._write_back(base, address, step, operands[:count])

    def _load_or_store_many(self, is_store: bool, descends: bool, operands: list[str]) -> None:
        base, registers = operands[0], [name for name in operands[1:] if name != "!"]
        size, start = 4 * len(registers), self._read(base)
        if base in registers:
            start = self.move(start)
        for n, register in enumerate(registers):
            self._transfer(is_store, register, start, 4 * n - size * descends, 4)
        if "!" in operands:
            step = self.constant(-size if descends else size)
            self._write_back(base, start, step, registers[is_store:])

    def _write_back(self, base: str, address: int, step: int, transferred: list[str]) -> None:
        if base in transferred:
            raise UnknownInstructionError("an instruction whose result is unpredictable")
        self.add(Kind.ADD, address, step, to=NUMBERS[base])

    def _branch(self, name: str, operands: list[str]) -> None:
        if name in ("cbz", "cbnz"):
            self.branch(self._read(operands[0]), name == "cbnz", int(operands[1], 0))
        elif name[1:] in CONDITIONS:
            self.branch(self._holds(CONDITIONS.index(name[1:])), True, int(operands[0], 0))
        else:
            self.jump(self._read(operands[0]))
            if name in ("bl", "blx"):
                self.constant(self.following | 1, to=LR)
