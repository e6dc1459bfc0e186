"""The ATmega's instructions, as Microchip's AVR Instruction Set Manual defines them."""

from functools import partial
from operator import and_, xor
from typing import cast

from ...decoders.avr import Z, decode
from ..algebra.words import Bitwise, Word, bits, bitwise, is_zero, signed, split
from .core import RETURNED, Core, Flag, Instruction, force

_RAMPZ = 33  # The top byte of an address in flash is kept with the registers, at this index.
# These take one cycle, and write only the register that is their field d past this one.
_FIRST_REGISTER = {"inc_dec": 0, "com": 0, "neg": 0, "mov": 0, "ldi": 16, "andi_ori": 16}


class Avr(Core):
    """Each instruction's meaning is the method that has its name in the decoder's table."""

    WIDTH, REGISTERS, SP = 8, 34, 32
    FLAGS = "CZNVSHTI"  # They are in the order of SREG's bits, from the lowest.

    def decode(self, address: int) -> Instruction:
        code = self.code(address, 4).ljust(4, b"\0")
        if found := decode(code):
            return found.size, partial(getattr(self, f"_{found.name}"), **found.fields)
        raise self.stop(f"the prover does not know the instruction {code[:2].hex(' ')}")

    @property
    def link_size(self) -> int:
        """Chips with over 128 KB of flash are of architecture 6."""
        return 3 if self.machine.executable.flags & 0x7F == 6 else 2

    def link(self, address: int) -> None:
        for n in range(self.link_size):
            self._push(bits(address // 2, 8 * n, 8))

    def jump_to_link(self) -> None:
        self._ret()

    def are_interrupts_masked(self) -> bool:
        """If they are masked before an instruction, none can come before the one after it."""
        return self.flags["I"] == 0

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

    def _add_adc(self, c: int, d: int, r: int) -> None:
        self.r[d] = self._sum(self.r[d], 1, self.r[r], self.flag("C") if c else 0)

    def _sbc_sub(self, n: int, d: int, r: int) -> None:
        self.r[d] = self._difference(*self._operands(d, r), with_carry=not n)

    def _cpc_cp(self, n: int, d: int, r: int) -> None:
        self._difference(*self._operands(d, r), with_carry=not n)

    def _sbci_subi(self, n: int, d: int, k: int) -> None:
        self.r[16 + d] = self._difference(self.r[16 + d], k, with_carry=not n)

    def _cpi(self, d: int, k: int) -> None:
        self._sum(self.r[16 + d], -1, k)

    def _neg(self, d: int) -> None:
        self.r[d] = self._sum(0, -1, self.r[d])

    def _inc_dec(self, d: int, sign: int) -> None:
        kept = {name: self.flags[name] for name in "CH"}
        self.r[d] = self._sum(self.r[d], sign, 1)
        self.flags.update(kept)

    def _adiw_sbiw(self, d: int, k: int, sign: int) -> None:
        self._set_pair(24 + 2 * d, self._sum(self._pair(24 + 2 * d), sign, k, width=16))

    def _product(self, product: Word) -> None:
        self._set_pair(0, x := split(product, 16)[1])
        self.flags.update(C=partial(bits, self.r[1], 7), Z=lambda: is_zero(x))

    def _mul(self, d: int, r: int) -> None:
        self._product(self.r[d] * self.r[r])

    def _muls(self, d: int, r: int) -> None:
        self._product(signed(self.r[16 + d], 8) * signed(self.r[16 + r], 8))

    def _mulsu(self, d: int, r: int) -> None:
        self._product(signed(self.r[16 + d], 8) * self.r[16 + r])

    # --- Logic and bits ---

    def _and_or(self, d: int, r: int, operator: Bitwise) -> None:
        self.r[d] = self._result(bitwise(operator, self.r[d], self.r[r]), 0)

    def _eor(self, d: int, r: int) -> None:
        self.r[d] = self._result(bitwise(xor, *self._operands(d, r)), 0)

    def _andi_ori(self, d: int, k: int, operator: Bitwise) -> None:
        self.r[16 + d] = self._result(bitwise(operator, self.r[16 + d], k), 0)

    def _com(self, d: int) -> None:
        self.r[d], self.flags["C"] = self._result(255 - self.r[d], 0), 1

    def _asr_lsr_ror(self, d: int, fill: str) -> None:
        top = bits(self.r[d], 7) if fill == "sign" else self.flag("C") if fill == "carry" else 0
        rest, out = split(self.r[d], 1)
        self.r[d] = self._result(rest + top * 128, lambda: bitwise(xor, top, out))
        self.flags["C"] = out

    def _swap(self, d: int) -> None:
        high, low = split(self.r[d], 4)
        self.r[d] = high + low * 16

    def _bst(self, d: int, b: int) -> None:
        self.flags["T"] = bits(self.r[d], b)

    def _bld(self, d: int, b: int) -> None:
        self.r[d] = bitwise(and_, self.r[d], 255 - 2**b) + self.flag("T") * 2**b

    def _bset_bclr(self, n: int, s: int) -> None:
        self.flags[self.FLAGS[s]] = 1 - n

    # --- Moves ---

    def _nop(self) -> None:
        pass

    def _mov(self, d: int, r: int) -> None:
        self.r[d] = self.r[r]

    def _movw(self, d: int, r: int) -> None:
        self.r[2 * d : 2 * d + 2] = self.r[2 * r : 2 * r + 2]

    def _ldi(self, d: int, k: int) -> None:
        self.r[16 + d] = k

    def _lds_sts(self, s: int, d: int, a: Word) -> None:
        if s:
            self.store(a, self.r[d], 1)
        else:
            self.r[d] = self.load(a, 1)

    def _ldd_std(self, s: int, d: int, q: int, pointer: int) -> None:
        self._lds_sts(s, d, self._pair(pointer) + q)

    def _ld_st(self, s: int, d: int, pointer: int, by: int) -> None:
        if d in (pointer, pointer + 1):
            raise self.stop("the manual leaves this instruction's result undefined")
        before = self._pair(pointer)
        after = split(before + by, 16)[1]
        self._lds_sts(s, d, before if by > 0 else after)
        self._set_pair(pointer, after)

    def _lpm_elpm(self, d: int, e: int, i: int) -> None:
        if i and d >= Z:
            raise self.stop("the manual leaves this instruction's result undefined")
        address = self.known(self._pair(Z) + (self.r[_RAMPZ] * 2**16 if e else 0), "an address")
        self._set_pair(Z, (address + i) % 2**16)
        if e:
            self.r[_RAMPZ] = (address + i) >> 16
        self.r[d] = self.code(address, 1)[0]

    def _push(self, x: Word) -> None:
        self.r[self.SP] -= 1
        self.store(self.r[self.SP], x, 1)

    def _pop(self) -> Word:
        x = self.load(self.r[self.SP], 1)
        self.r[self.SP] += 1
        return x

    def _pop_push(self, s: int, d: int) -> None:
        if s:
            self._push(self.r[d])
        else:
            self.r[d] = self._pop()

    def _in_out_rampz(self, s: int, d: int) -> None:
        self.r[_RAMPZ if s else d] = self.r[d if s else _RAMPZ]

    def _in_out_sp(self, s: int, d: int, byte: int) -> None:
        """Our stack pointer is at the last byte pushed, and the chip's is one below."""
        old = bits(self.r[self.SP] - 1, 8 * byte, 8)
        if s:
            if byte and not self.are_interrupts_masked():
                self.lapses.append(self.stop("it writes half of the stack pointer with no CLI"))
            self.r[self.SP] += (self.r[d] - old) * 256**byte
        else:
            self.r[d] = old

    def _in_out_sreg(self, s: int, d: int) -> None:
        if s:
            self.flags.update({name: bits(self.r[d], n) for n, name in enumerate(self.FLAGS)})
        else:
            self.r[d] = sum(self.flag(name) * 2**n for n, name in enumerate(self.FLAGS))

    # --- Jumps. Their targets count in words of two bytes. ---

    def _brbs_brbc(self, n: int, k: int, s: int) -> None:
        if self.holds(self.flag(self.FLAGS[s])) != n:
            self.pc += 2 * self.known(signed(k, 7))

    def _skip_if(self, condition: Word) -> None:
        """Skipping an instruction of one cycle takes that cycle too, so it is only a selection."""
        size, meaning = self.decode(self.pc)
        skipped = decode(self.code(self.pc, 4).ljust(4, b"\0"))
        runs = 1 - condition
        if not isinstance(runs, int) and skipped and skipped.name in _FIRST_REGISTER:
            self.run_if(
                runs,
                meaning,
                lambda: [_FIRST_REGISTER[skipped.name] + cast(int, skipped.fields["d"])],
            )
            self.pc += size
        elif self.holds(condition):
            self.pc += size

    def _sbrc_sbrs(self, n: int, r: int, b: int) -> None:
        self._skip_if(bits(self.r[r], b) if n else 1 - bits(self.r[r], b))

    def _cpse(self, d: int, r: int) -> None:
        self._skip_if(is_zero(self.r[d] - self.r[r]))

    def _jmp_call(self, c: int, k: Word) -> None:
        if c:
            self.enter(self.pc)
        self.pc = 2 * self.known(k)

    def _rjmp_rcall(self, c: int, k: int) -> None:
        self._jmp_call(c, self.pc // 2 + signed(k, 12))

    def _ijmp_icall(self, c: int) -> None:
        self._jmp_call(c, self._pair(Z))

    def _ret(self) -> None:
        size = self.link_size
        target = self.known(sum(self._pop() * 256**n for n in reversed(range(size))))
        self.pc = RETURNED if target == 256**size - 1 else 2 * target
