"""The ATmega's instructions, as Microchip's AVR Instruction Set Manual defines them."""

from collections.abc import Callable
from functools import lru_cache, partial
from operator import and_, or_, xor

from ..algebra.words import Bitwise, Word, bits, bitwise, is_zero, signed, split
from .core import RETURNED, Core, Flag, Instruction, force

_X, _Y, _Z = 26, 28, 30
_RAMPZ = 33  # the top byte of an address in flash, kept with the registers

_Meaning = Callable[..., None]
_OPCODES: list[tuple[str, _Meaning]] = []


def _opcode(pattern: str, **fixed: object) -> Callable[[_Meaning], _Meaning]:
    """The bits of an instruction. Each letter's bits become the argument of that name."""

    def register(meaning: _Meaning) -> _Meaning:
        _OPCODES.append((pattern.replace(" ", ""), partial(meaning, **fixed)))
        return meaning

    return register


@lru_cache(maxsize=2**16)  # each claim on a program decodes much the same instructions
def _look_up(code: bytes) -> tuple[int, _Meaning] | None:
    """The size and the meaning of the instruction that starts these four bytes."""
    digits = "".join(f"{code[i]:08b}" for i in (1, 0, 3, 2))
    for pattern, meaning in _OPCODES:
        if all(p == digit for p, digit in zip(pattern, digits, strict=False) if p in "01"):
            fields = {
                letter: int("".join(digits[i] for i, p in enumerate(pattern) if p == letter), 2)
                for letter in set(pattern) - set("01")
            }
            return len(pattern) // 8, partial(meaning, **fields)
    return None


class Avr(Core):
    WIDTH, REGISTERS, SP = 8, 34, 32
    FLAGS = "CZNVSHTI"  # from bit 0 of SREG up

    def decode(self, address: int) -> Instruction:
        code = self.code(address, 4).ljust(4, b"\0")
        if found := _look_up(code):
            size, meaning = found
            return size, partial(meaning, self)
        raise self.stop(f"the prover does not know the instruction {code[:2].hex(' ')}")

    @property
    def link_size(self) -> int:
        """Chips with over 128 KB of flash are of architecture 6."""
        return 3 if self.machine.executable.flags & 0x7F == 6 else 2

    def link(self, address: int) -> None:
        for n in range(self.link_size):
            self._push(bits(address // 2, 8 * n, 8))

    def _pair(self, d: int) -> Word:
        return self.r[d] + self.r[d + 1] * 256

    def _set_pair(self, d: int, x: Word) -> None:
        self.r[d + 1], self.r[d] = split(x, 8)

    # --- Arithmetic ---

    def _result(self, x: Word, overflow: Flag, width: int = 8) -> Word:
        self.flags.update(
            Z=lambda: is_zero(x),
            N=lambda: bits(x, width - 1),
            V=overflow,
            S=lambda: bitwise(xor, bits(x, width - 1), force(overflow)),
        )
        return x

    def _sum(self, x: Word, sign: int, y: Word, carry: Word = 0, width: int = 8) -> Word:
        """x ± (y + carry). After a subtraction, C is the borrow."""
        high, low = split(x + (y + carry) * sign, width)
        self.flags["C"] = high * sign
        if width == 8:
            self.flags["H"] = lambda: (
                split(bits(x, 0, 4) + (bits(y, 0, 4) + carry) * sign, 4)[0] * sign
            )

        def overflow() -> Word:
            exact = signed(x, width) + (signed(y, width) + carry) * sign
            return 1 - is_zero(exact - signed(low, width))

        return self._result(low, overflow, width)

    def _difference(self, x: Word, y: Word, with_carry: bool) -> Word:
        if not with_carry:
            return self._sum(x, -1, y)
        was_zero, result = self.flags["Z"], self._sum(x, -1, y, self.flag("C"))
        self.flags["Z"] = lambda: is_zero(result) * force(was_zero)
        return result

    def _operands(self, d: int, r: int) -> tuple[Word, Word]:
        """For subtraction and EOR, where a register against itself is as good as zeros."""
        return (0, 0) if d == r else (self.r[d], self.r[r])

    @_opcode("000c 11rd dddd rrrr")
    def _add_adc(self, c: int, d: int, r: int) -> None:
        self.r[d] = self._sum(self.r[d], 1, self.r[r], self.flag("C") if c else 0)

    @_opcode("000n 10rd dddd rrrr")
    def _sbc_sub(self, n: int, d: int, r: int) -> None:
        self.r[d] = self._difference(*self._operands(d, r), with_carry=not n)

    @_opcode("000n 01rd dddd rrrr")
    def _cpc_cp(self, n: int, d: int, r: int) -> None:
        self._difference(*self._operands(d, r), with_carry=not n)

    @_opcode("010n kkkk dddd kkkk")
    def _sbci_subi(self, n: int, d: int, k: int) -> None:
        self.r[16 + d] = self._difference(self.r[16 + d], k, with_carry=not n)

    @_opcode("0011 kkkk dddd kkkk")
    def _cpi(self, d: int, k: int) -> None:
        self._sum(self.r[16 + d], -1, k)

    @_opcode("1001 010d dddd 0001")
    def _neg(self, d: int) -> None:
        self.r[d] = self._sum(0, -1, self.r[d])

    @_opcode("1001 010d dddd 0011", sign=1)
    @_opcode("1001 010d dddd 1010", sign=-1)
    def _inc_dec(self, d: int, sign: int) -> None:
        kept = {name: self.flags[name] for name in "CH"}
        self.r[d] = self._sum(self.r[d], sign, 1)
        self.flags.update(kept)

    @_opcode("1001 0110 kkdd kkkk", sign=1)
    @_opcode("1001 0111 kkdd kkkk", sign=-1)
    def _adiw_sbiw(self, d: int, k: int, sign: int) -> None:
        self._set_pair(24 + 2 * d, self._sum(self._pair(24 + 2 * d), sign, k, width=16))

    def _product(self, product: Word) -> None:
        self._set_pair(0, x := split(product, 16)[1])
        self.flags.update(C=partial(bits, self.r[1], 7), Z=lambda: is_zero(x))

    @_opcode("1001 11rd dddd rrrr")
    def _mul(self, d: int, r: int) -> None:
        self._product(self.r[d] * self.r[r])

    @_opcode("0000 0010 dddd rrrr")
    def _muls(self, d: int, r: int) -> None:
        self._product(signed(self.r[16 + d], 8) * signed(self.r[16 + r], 8))

    @_opcode("0000 0011 0ddd 0rrr")
    def _mulsu(self, d: int, r: int) -> None:
        self._product(signed(self.r[16 + d], 8) * self.r[16 + r])

    # --- Logic and bits ---

    @_opcode("0010 00rd dddd rrrr", operator=and_)
    @_opcode("0010 10rd dddd rrrr", operator=or_)
    def _and_or(self, d: int, r: int, operator: Bitwise) -> None:
        self.r[d] = self._result(bitwise(operator, self.r[d], self.r[r]), 0)

    @_opcode("0010 01rd dddd rrrr")
    def _eor(self, d: int, r: int) -> None:
        self.r[d] = self._result(bitwise(xor, *self._operands(d, r)), 0)

    @_opcode("0111 kkkk dddd kkkk", operator=and_)
    @_opcode("0110 kkkk dddd kkkk", operator=or_)
    def _andi_ori(self, d: int, k: int, operator: Bitwise) -> None:
        self.r[16 + d] = self._result(bitwise(operator, self.r[16 + d], k), 0)

    @_opcode("1001 010d dddd 0000")
    def _com(self, d: int) -> None:
        self.r[d], self.flags["C"] = self._result(255 - self.r[d], 0), 1

    @_opcode("1001 010d dddd 0101", fill="sign")
    @_opcode("1001 010d dddd 0110", fill="zero")
    @_opcode("1001 010d dddd 0111", fill="carry")
    def _asr_lsr_ror(self, d: int, fill: str) -> None:
        top = bits(self.r[d], 7) if fill == "sign" else self.flag("C") if fill == "carry" else 0
        rest, out = split(self.r[d], 1)
        self.r[d] = self._result(rest + top * 128, lambda: bitwise(xor, top, out))
        self.flags["C"] = out

    @_opcode("1001 010d dddd 0010")
    def _swap(self, d: int) -> None:
        high, low = split(self.r[d], 4)
        self.r[d] = high + low * 16

    @_opcode("1111 101d dddd 0bbb")
    def _bst(self, d: int, b: int) -> None:
        self.flags["T"] = bits(self.r[d], b)

    @_opcode("1111 100d dddd 0bbb")
    def _bld(self, d: int, b: int) -> None:
        self.r[d] = bitwise(and_, self.r[d], 255 - 2**b) + self.flag("T") * 2**b

    @_opcode("1001 0100 nsss 1000")
    def _bset_bclr(self, n: int, s: int) -> None:
        self.flags[self.FLAGS[s]] = 1 - n

    # --- Moves ---

    @_opcode("0000 0000 0000 0000")
    def _nop(self) -> None:
        pass

    @_opcode("0010 11rd dddd rrrr")
    def _mov(self, d: int, r: int) -> None:
        self.r[d] = self.r[r]

    @_opcode("0000 0001 dddd rrrr")
    def _movw(self, d: int, r: int) -> None:
        self.r[2 * d : 2 * d + 2] = self.r[2 * r : 2 * r + 2]

    @_opcode("1110 kkkk dddd kkkk")
    def _ldi(self, d: int, k: int) -> None:
        self.r[16 + d] = k

    @_opcode("1001 00sd dddd 0000 aaaa aaaa aaaa aaaa")
    def _lds_sts(self, s: int, d: int, a: Word) -> None:
        if s:
            self.store(a, self.r[d], 1)
        else:
            self.r[d] = self.load(a, 1)

    @_opcode("10q0 qqsd dddd 1qqq", pointer=_Y)
    @_opcode("10q0 qqsd dddd 0qqq", pointer=_Z)
    @_opcode("1001 00sd dddd 1100", pointer=_X, q=0)
    def _ldd_std(self, s: int, d: int, q: int, pointer: int) -> None:
        self._lds_sts(s, d, self._pair(pointer) + q)

    @_opcode("1001 00sd dddd 1101", pointer=_X, by=1)
    @_opcode("1001 00sd dddd 1001", pointer=_Y, by=1)
    @_opcode("1001 00sd dddd 0001", pointer=_Z, by=1)
    @_opcode("1001 00sd dddd 1110", pointer=_X, by=-1)
    @_opcode("1001 00sd dddd 1010", pointer=_Y, by=-1)
    @_opcode("1001 00sd dddd 0010", pointer=_Z, by=-1)
    def _ld_st(self, s: int, d: int, pointer: int, by: int) -> None:
        if d in (pointer, pointer + 1):
            raise self.stop("the manual leaves this instruction's result undefined")
        before = self._pair(pointer)
        self._set_pair(pointer, after := split(before + by, 16)[1])
        self._lds_sts(s, d, before if by > 0 else after)

    @_opcode("1001 000d dddd 01ei")
    @_opcode("1001 0101 110e 1000", d=0, i=0)
    def _lpm_elpm(self, d: int, e: int, i: int) -> None:
        address = self.known(self._pair(_Z) + (self.r[_RAMPZ] * 2**16 if e else 0), "an address")
        self._set_pair(_Z, (address + i) % 2**16)
        if e:
            self.r[_RAMPZ] = (address + i) >> 16
        self.r[d] = self.code(address, 1)[0]

    def _push(self, x: Word) -> None:
        self.r[self.SP] -= 1
        self.store(self.r[self.SP], x, 1)

    def _pop(self) -> Word:
        self.r[self.SP] += 1
        return self.load(self.r[self.SP] - 1, 1)

    @_opcode("1001 00sd dddd 1111")
    def _pop_push(self, s: int, d: int) -> None:
        if s:
            self._push(self.r[d])
        else:
            self.r[d] = self._pop()

    @_opcode("1011 s11d dddd 1011")
    def _in_out_rampz(self, s: int, d: int) -> None:
        self.r[_RAMPZ if s else d] = self.r[d if s else _RAMPZ]

    @_opcode("1011 s11d dddd 1101", byte=0)
    @_opcode("1011 s11d dddd 1110", byte=1)
    def _in_out_sp(self, s: int, d: int, byte: int) -> None:
        """Ours points at the last byte pushed, and the chip's at the free byte below."""
        old = bits(self.r[self.SP] - 1, 8 * byte, 8)
        if s:
            self.r[self.SP] += (self.r[d] - old) * 256**byte
        else:
            self.r[d] = old

    @_opcode("1011 s11d dddd 1111")
    def _in_out_sreg(self, s: int, d: int) -> None:
        if s:
            self.flags.update({name: bits(self.r[d], n) for n, name in enumerate(self.FLAGS)})
        else:
            self.r[d] = sum(self.flag(name) * 2**n for n, name in enumerate(self.FLAGS))

    # --- Jumps. Their targets count in words of two bytes. ---

    @_opcode("1111 0nkk kkkk ksss")
    def _brbs_brbc(self, n: int, k: int, s: int) -> None:
        if self.known(self.flag(self.FLAGS[s])) != n:
            self.pc += 2 * self.known(signed(k, 7))

    def _skip_if(self, condition: bool) -> None:
        if condition:
            self.pc += self.decode(self.pc)[0]

    @_opcode("1111 11nr rrrr 0bbb")
    def _sbrc_sbrs(self, n: int, r: int, b: int) -> None:
        self._skip_if(self.known(bits(self.r[r], b)) == n)

    @_opcode("0001 00rd dddd rrrr")
    def _cpse(self, d: int, r: int) -> None:
        self._skip_if(self.known(is_zero(self.r[d] - self.r[r])) == 1)

    @_opcode("1001 010k kkkk 11ck kkkk kkkk kkkk kkkk")
    def _jmp_call(self, c: int, k: Word) -> None:
        if c:
            self.link(self.pc)
        self.pc = 2 * self.known(k)

    @_opcode("110c kkkk kkkk kkkk")
    def _rjmp_rcall(self, c: int, k: int) -> None:
        self._jmp_call(c, self.pc // 2 + signed(k, 12))

    @_opcode("1001 010c 0000 1001")
    @_opcode("1001 010c 0001 1001")  # EIND extends these two, and C keeps it at zero
    def _ijmp_icall(self, c: int) -> None:
        self._jmp_call(c, self._pair(_Z))

    @_opcode("1001 0101 0000 1000")
    def _ret(self) -> None:
        size = self.link_size
        target = self.known(sum(self._pop() * 256**n for n in reversed(range(size))))
        self.pc = RETURNED if target == 256**size - 1 else 2 * target
