"""The steps of each AVR instruction. The method has the name that the decoder gives."""

from collections.abc import Callable
from operator import and_

from ...decoders.avr import Z, decode
from .steps import (
    CARRY,
    HALF_CARRY,
    HIGH,
    NONZERO,
    OVERFLOW,
    OWN_STATE,
    ZERO,
    Kind,
    Translator,
    UnknownInstructionError,
)

_SP, _RAMPZ, _T, _I = OWN_STATE, OWN_STATE + 2, OWN_STATE + 3, OWN_STATE + 4
_FLAGS = "CZNVSHTI"  # from bit 0 of SREG up


def _signed(k: int, width: int) -> int:
    return k - (k >> width - 1 << width)


class Avr(Translator):
    BITS, RETURNED, FLASH = 8, 0x1FFFE, 1 << 24

    def instruction(self) -> None:
        if not (found := decode(code := self.code(self.pc))):
            raise UnknownInstructionError(f"the instruction {code[:2].hex(' ')}")
        self.following = self.pc + found.size
        getattr(self, f"_{found.name}")(**found.fields)

    def enter(self, stack_pointer: int) -> None:
        self.constant(stack_pointer - 1, to=_SP)
        self.constant(stack_pointer - 1 >> 8, to=_SP + 1)
        self._link(self.RETURNED)

    def leave(self) -> None:
        self.jump(*[self._pop() for _ in range(self._link_size)][::-1], unit=2)

    _ret = leave

    def flag(self, name: str) -> int:
        """S is not kept, since no compiler makes it differ from N xor V."""
        if name == "S":
            return self.add(Kind.XOR, self.flag("N"), self.flag("V"))
        if name == "H":
            return self.bits(HALF_CARRY, 4)
        return {"T": _T, "I": _I}.get(name) or super().flag(name)

    def set_flag(self, name: str, bit: int) -> None:
        if name == "H":
            self.add(Kind.LEFT, bit, k=4, to=HALF_CARRY)
        elif name in "TI":
            self.move(bit, _T if name == "T" else _I)
        elif name != "S":
            super().set_flag(name, bit)

    # --- Arithmetic ---

    def _add_adc(self, c: int, d: int, r: int) -> None:
        self.add(Kind.ADD, d, r, CARRY if c else ZERO, mode=1, to=d)

    def _continue(self, kind: Kind, x: int, y: int, to: int | None) -> None:
        """The next byte of a long sum, after which Z tells of the whole."""
        so_far = self.move(NONZERO)
        self.add(kind, x, y, CARRY, mode=1, to=to)
        self.add(Kind.OR, NONZERO, so_far, to=NONZERO)

    def _subtract(self, is_first: int, x: int, y: int, to: int | None = None) -> None:
        if is_first:
            self.add(Kind.SUBTRACT, x, y, mode=1, to=to)
        else:
            self._continue(Kind.SUBTRACT, x, y, to)

    def _sbc_sub(self, n: int, d: int, r: int) -> None:
        self._subtract(n, d, r, d)

    def _cpc_cp(self, n: int, d: int, r: int) -> None:
        self._subtract(n, d, r)

    def _sbci_subi(self, n: int, d: int, k: int) -> None:
        self._subtract(n, 16 + d, self.constant(k), 16 + d)

    def _cpi(self, d: int, k: int) -> None:
        self._subtract(True, 16 + d, self.constant(k))

    def _neg(self, d: int) -> None:
        self._subtract(True, ZERO, d, d)

    def _inc_dec(self, d: int, sign: int) -> None:
        carry, half = self.move(CARRY), self.move(HALF_CARRY)
        self.add(Kind.ADD if sign > 0 else Kind.SUBTRACT, d, self.constant(1), mode=1, to=d)
        self.move(carry, CARRY)
        self.move(half, HALF_CARRY)

    def _adiw_sbiw(self, d: int, k: int, sign: int) -> None:
        kind, low, half = Kind.ADD if sign > 0 else Kind.SUBTRACT, 24 + 2 * d, self.move(HALF_CARRY)
        self.add(kind, low, self.constant(k), mode=1, to=low)
        self._continue(kind, low + 1, ZERO, low + 1)
        self.move(half, HALF_CARRY)

    def _mul(self, d: int, r: int, signs: tuple[bool, bool] = (False, False)) -> None:
        low, high = self.product(d, r, signs)
        self.move(low, 0)
        self.move(high, 1)
        self.add(Kind.RIGHT, 1, k=7, to=CARRY)
        self.add(Kind.OR, 0, 1, to=NONZERO)

    def _muls(self, d: int, r: int) -> None:
        self._mul(16 + d, 16 + r, (True, True))

    def _mulsu(self, d: int, r: int) -> None:
        self._mul(16 + d, 16 + r, (True, False))

    # --- Logic and bits ---

    def _logic(self, kind: Kind, d: int, y: int) -> None:
        self.add(Kind.SIGNS, self.add(kind, d, y, to=d), to=ZERO)
        self.constant(0, to=OVERFLOW)

    def _and_or(self, d: int, r: int, operator: Callable[[int, int], int]) -> None:
        self._logic(Kind.AND if operator is and_ else Kind.OR, d, r)

    def _andi_ori(self, d: int, k: int, operator: Callable[[int, int], int]) -> None:
        self._and_or(16 + d, self.constant(k), operator)

    def _eor(self, d: int, r: int) -> None:
        self._logic(Kind.XOR, d, r)

    def _com(self, d: int) -> None:
        self._logic(Kind.XOR, d, self.constant(255))
        self.constant(1, to=CARRY)

    def _asr_lsr_ror(self, d: int, fill: str) -> None:
        if fill == "sign":
            top = self.add(Kind.AND, d, self.constant(128))
        else:
            top = self.add(Kind.LEFT, CARRY, k=7) if fill == "carry" else ZERO
        self.bits(d, 0, to=CARRY)
        self.add(Kind.SIGNS, self.add(Kind.OR, self.add(Kind.RIGHT, d, k=1), top, to=d), to=ZERO)
        self.add(Kind.XOR, top, self.add(Kind.LEFT, CARRY, k=7), to=OVERFLOW)

    def _swap(self, d: int) -> None:
        self.add(Kind.OR, self.add(Kind.LEFT, d, k=4), self.add(Kind.RIGHT, d, k=4), to=d)

    def _bst(self, d: int, b: int) -> None:
        self.bits(d, b, to=_T)

    def _bld(self, d: int, b: int) -> None:
        others = self.add(Kind.AND, d, self.constant(255 - 2**b))
        self.add(Kind.OR, others, self.add(Kind.LEFT, _T, k=b), to=d)

    def _bset_bclr(self, n: int, s: int) -> None:
        if _FLAGS[s] in "NVS":
            raise UnknownInstructionError(f"an instruction that sets the flag {_FLAGS[s]} alone")
        self.set_flag(_FLAGS[s], self.constant(1 - n))

    # --- Moves ---

    def _nop(self) -> None:
        pass

    def _mov(self, d: int, r: int) -> None:
        self.move(r, d)

    def _movw(self, d: int, r: int) -> None:
        self.move(2 * r, 2 * d)
        self.move(2 * r + 1, 2 * d + 1)

    def _ldi(self, d: int, k: int) -> None:
        self.constant(k, to=16 + d)

    def _lds_sts(self, s: int, d: int, a: int) -> None:
        self.add(Kind.STORE if s else Kind.LOAD, k=a, mode=1, to=d)

    def _ldd_std(self, s: int, d: int | None, q: int, pointer: int) -> int:
        return self.add(Kind.STORE if s else Kind.LOAD, pointer, pointer + 1, k=q, mode=1, to=d)

    def _advance(self, pointer: int, by: int) -> None:
        self.add(Kind.ADD_TO_PAIR, pointer, pointer + 1, k=by, to=pointer)
        self.move(HIGH, pointer + 1)

    def _ld_st(self, s: int, d: int, pointer: int, by: int) -> None:
        if d in (pointer, pointer + 1):
            raise UnknownInstructionError("an instruction whose result is undefined")
        self._ldd_std(s, d, min(by, 0), pointer)
        self._advance(pointer, by)

    def _lpm_elpm(self, d: int, e: int, i: int) -> None:
        if i and d >= Z:
            raise UnknownInstructionError("an instruction whose result is undefined")
        self.add(Kind.LOAD, Z, Z + 1, _RAMPZ if e else ZERO, k=self.FLASH, mode=1, to=d)
        if i:
            self._advance(Z, 1)
        if i and e:
            self.add(Kind.ADD, _RAMPZ, self.is_zero(self.add(Kind.OR, Z, Z + 1)), to=_RAMPZ)

    def _push(self, x: int) -> None:
        self._ldd_std(1, x, 0, _SP)
        self._advance(_SP, -1)

    def _pop(self, to: int | None = None) -> int:
        self._advance(_SP, 1)
        return self._ldd_std(0, to, 0, _SP)

    def _pop_push(self, s: int, d: int) -> None:
        (self._push if s else self._pop)(d)

    def _in_out_rampz(self, s: int, d: int) -> None:
        self.move(*((d, _RAMPZ) if s else (_RAMPZ, d)))

    def _in_out_sp(self, s: int, d: int, byte: int) -> None:
        self.move(*((d, _SP + byte) if s else (_SP + byte, d)))

    def _in_out_sreg(self, s: int, d: int) -> None:
        packed = ZERO
        for n, name in enumerate(_FLAGS):
            if s:
                self.set_flag(name, self.bits(d, n))
            else:
                packed = self.add(Kind.OR, packed, self.add(Kind.LEFT, self.flag(name), k=n))
        if not s:
            self.move(packed, d)

    # --- Jumps. Their targets count in words of two bytes. ---

    def _brbs_brbc(self, n: int, k: int, s: int) -> None:
        self.branch(self.flag(_FLAGS[s]), not n, self.following + 2 * _signed(k, 7))

    def _skip_if(self, condition: int, truth: bool) -> None:
        skipped = decode(self.code(self.following))
        self.branch(condition, truth, self.following + (skipped.size if skipped else 2))

    def _sbrc_sbrs(self, n: int, r: int, b: int) -> None:
        self._skip_if(self.bits(r, b), bool(n))

    def _cpse(self, d: int, r: int) -> None:
        self._skip_if(self.add(Kind.XOR, d, r), False)

    @property
    def _link_size(self) -> int:
        """Chips with over 128 KB of flash are of architecture 6."""
        return 3 if self.machine.executable.flags & 0x7F == 6 else 2

    def _link(self, address: int) -> None:
        for n in range(self._link_size):
            self._push(self.constant(address // 2 >> 8 * n))

    def _jmp_call(self, c: int, k: int) -> None:
        if c:
            self._link(self.following)
        self.jump(k=2 * k)

    def _rjmp_rcall(self, c: int, k: int) -> None:
        self._jmp_call(c, self.following // 2 + _signed(k, 12))

    def _ijmp_icall(self, c: int) -> None:
        if c:
            self._link(self.following)
        self.jump(Z, Z + 1, unit=2)
