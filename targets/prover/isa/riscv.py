"""RV32IMC, as the RISC-V Unprivileged ISA manual defines it."""

from collections.abc import Callable
from functools import partial
from operator import and_, or_, xor

from ...decoders.riscv import NUMBERS, decode
from ..algebra.words import Word, bits, bitwise, is_zero, opaque, sign_extended, signed, split
from .core import Core, Instruction


def _is_less(x: Word, y: Word) -> Word:
    return split(x - y, 32)[0] * -1


def _is_less_signed(x: Word, y: Word) -> Word:
    return _is_less(signed(x, 32), signed(y, 32))


def _shift(meaning: Callable[[Word, int], Word], x: Word, amount: Word) -> Word:
    n = bits(amount, 0, 5)
    return meaning(x, n) if isinstance(n, int) else opaque(meaning, 32, x, n)  # type: ignore[arg-type]


_ARITHMETIC: dict[str, Callable[[Word, Word], Word]] = {
    "add": lambda x, y: bits(x + y, 0, 32),
    "sub": lambda x, y: bits(x - y, 0, 32),
    "and": partial(bitwise, and_),
    "or": partial(bitwise, or_),
    "xor": partial(bitwise, xor),
    "sltu": _is_less,
    "slt": _is_less_signed,
    "sll": partial(_shift, lambda x, n: bits(x, 0, 32 - n) * 2**n),
    "srl": partial(_shift, lambda x, n: split(x, n)[0]),
    "sra": partial(_shift, lambda x, n: split(x, n)[0] + bits(x, 31) * (2**32 - 2 ** (32 - n))),
    "mul": lambda x, y: bits(x * y, 0, 32),
    "mulhu": lambda x, y: split(x * y, 32)[0],
    "mulhsu": lambda x, y: bits(split(signed(x, 32) * y, 32)[0], 0, 32),
    "mulh": lambda x, y: bits(split(signed(x, 32) * signed(y, 32), 32)[0], 0, 32),
}
# What each branch tests, and the result for which it is taken.
_BRANCHES: dict[str, tuple[Callable[[Word, Word], Word], int]] = {
    "beq": (lambda x, y: is_zero(x - y), 1),
    "bne": (lambda x, y: is_zero(x - y), 0),
    "bltu": (_is_less, 1),
    "bgeu": (_is_less, 0),
    "blt": (_is_less_signed, 1),
    "bge": (_is_less_signed, 0),
}
_SIZES = {"b": 1, "h": 2, "w": 4}


class RiscV(Core):
    WIDTH, REGISTERS, SP = 32, 32, 2
    FLAGS = ""

    def link(self, address: int) -> None:
        self._write("ra", address)

    def jump_to_link(self) -> None:
        self._jump("zero", self._read("ra"))

    def decode(self, address: int) -> Instruction:
        if not (found := decode(code := self.code(address, 4), address)):
            raise self.stop(f"{code.hex(' ')} is no instruction")
        if not (meaning := self._meaning(found.name)):
            raise self.stop(f"the prover does not know the instruction {found.text}")
        return found.size, partial(meaning, *found.operands)

    def _meaning(self, name: str) -> Callable[..., None] | None:
        if function := _ARITHMETIC.get(name.removesuffix("i")):
            return partial(self._arithmetic, function)
        if name in _BRANCHES:
            return partial(self._branch, *_BRANCHES[name])
        if name in ("lb", "lh", "lw", "lbu", "lhu"):
            return partial(self._load, _SIZES[name[1]], name in ("lb", "lh"))
        if name in ("sb", "sh", "sw"):
            return partial(self._store, _SIZES[name[1]])
        others: dict[str, Callable[..., None]] = {
            "lui": lambda d, k: self._write(d, bits(self._read(k) * 2**12, 0, 32)),
            "auipc": lambda d, k: self._write(d, self._from_here(self._read(k) * 2**12)),
            "jal": lambda d, k: self._jump(d, self._from_here(self._read(k))),
            "jalr": lambda d, base, k: self._jump(d, self._address(k, base)),
        }
        return others.get(name)

    def _read(self, operand: str) -> Word:
        if operand == "zero":
            return 0
        return self.r[NUMBERS[operand]] if operand in NUMBERS else int(operand, 0) % 2**32

    def _write(self, register: str, x: Word) -> None:
        self.r[NUMBERS[register]] = x

    def _address(self, offset: str, base: str) -> Word:
        return bits(self._read(base) + self._read(offset), 0, 32)

    def _from_here(self, offset: Word) -> Word:
        return bits(self.world.place + offset, 0, 32)

    def _arithmetic(self, function: Callable[[Word, Word], Word], *operands: str) -> None:
        """With two operands, the target is also the first source."""
        self._write(operands[0], function(*map(self._read, operands[-2:])))

    def _load(self, size: int, is_signed: bool, d: str, offset: str, base: str) -> None:
        x = self.load(self._address(offset, base), size)
        self._write(d, sign_extended(x, 8 * size) if is_signed else x)

    def _store(self, size: int, source: str, offset: str, base: str) -> None:
        self.store(self._address(offset, base), self._read(source), size)

    def _jump(self, d: str, target: Word) -> None:
        if d == "ra":
            self.enter(self.pc)
        else:
            self._write(d, self.pc)
        self.pc = self.known(target) & ~1

    def _branch(
        self, test: Callable[[Word, Word], Word], taken: int, x: str, y: str, offset: str
    ) -> None:
        if self.holds(test(self._read(x), self._read(y))) == taken:
            self._jump("zero", self._from_here(self._read(offset)))
