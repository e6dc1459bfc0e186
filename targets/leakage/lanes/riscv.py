"""The steps of each instruction of RV32IMC."""

from ...decoders.riscv import NUMBERS, decode
from .steps import ZERO, Kind, Translator, UnknownInstructionError

_PLAIN = {
    "add": Kind.ADD,
    "sub": Kind.SUBTRACT,
    "and": Kind.AND,
    "or": Kind.OR,
    "xor": Kind.XOR,
    "sltu": Kind.BELOW,
    "mul": Kind.MULTIPLY,
}
_SHIFTS = {"sll": Kind.LEFT, "srl": Kind.RIGHT, "sra": Kind.SIGNED_RIGHT}
_HIGH_PRODUCTS = {"mulhu": (False, False), "mulhsu": (True, False), "mulh": (True, True)}
_SIZES = {"b": 1, "h": 2, "w": 4}


class RiscV(Translator):
    BITS, RETURNED = 32, 0xFFFF_FFFE

    def enter(self, stack_pointer: int) -> None:
        self.constant(stack_pointer, to=NUMBERS["sp"])
        self.constant(self.RETURNED, to=NUMBERS["ra"])

    def leave(self) -> None:
        self.jump(NUMBERS["ra"])

    def instruction(self) -> None:
        if not (found := decode(code := self.code(self.pc), self.pc)):
            raise UnknownInstructionError(f"the instruction {code.hex(' ')}")
        self.following = self.pc + found.size
        base = found.name.removesuffix("i")
        match found.name, found.operands:
            case _, [d, *_] if base in (*_PLAIN, *_SHIFTS, *_HIGH_PRODUCTS, "slt"):
                # With two operands, the target is also the first source.
                x, y = map(self._read, found.operands[-2:])
                self._arithmetic(base, x, y, self._target(d))
            case "lui" | "auipc" as name, [d, k]:
                here = self.pc if name == "auipc" else 0
                self.add(Kind.CONSTANT, k=here + (int(k, 0) << 12), to=self._target(d))
            case "lb" | "lh" as name, [d, k, a]:
                x = self.add(Kind.LOAD, self._read(a), k=int(k, 0), mode=_SIZES[name[1]])
                self.sign_extended(x, 8 * _SIZES[name[1]], to=self._target(d))
            case "lw" | "lbu" | "lhu" as name, [d, k, a]:
                size = _SIZES[name[1]]
                self.add(Kind.LOAD, self._read(a), k=int(k, 0), mode=size, to=self._target(d))
            case "sb" | "sh" | "sw" as name, [x, k, a]:
                size = _SIZES[name[1]]
                self.add(Kind.STORE, self._read(a), k=int(k, 0), mode=size, to=self._read(x))
            case "beq" | "bne" | "blt" | "bge" | "bltu" | "bgeu" as name, [x, y, k]:
                test = "xor" if name in ("beq", "bne") else "sltu" if "u" in name else "slt"
                result = self._arithmetic(test, self._read(x), self._read(y), None)
                self.branch(result, name.startswith(("bne", "blt")), self.pc + int(k, 0))
            case "jal", [d, k]:
                self._jump(d, ZERO, self.pc + int(k, 0))
            case "jalr", [d, a, k]:
                self._jump(d, self._read(a), int(k, 0))
            case _:
                raise UnknownInstructionError(f"the instruction {found.text}")

    def _read(self, operand: str) -> int:
        return (NUMBERS[operand] or ZERO) if operand in NUMBERS else self.constant(int(operand, 0))

    def _target(self, register: str) -> int | None:
        """A write to the register `zero` goes to a temporary."""
        return NUMBERS[register] or None

    def _arithmetic(self, name: str, x: int, y: int, to: int | None) -> int:
        if name in _SHIFTS:
            return self.add(_SHIFTS[name], x, self.bits(y, 0, 5), mode=1, to=to)
        if name in _HIGH_PRODUCTS:
            return self.move(self.product(x, y, _HIGH_PRODUCTS[name])[1], to)
        if name == "slt":
            name, x, y = "sltu", self.flip(x, 2**31), self.flip(y, 2**31)
        return self.add(_PLAIN[name], x, y, to=to)

    def _jump(self, link: str, base: int, offset: int) -> None:
        self.jump(base, k=offset)
        if to := self._target(link):
            self.constant(self.following, to=to)
