# mypy: disable-error-code="valid-type"
"""Bytes on a wire: 8 data bits, no parity, 1 stop bit, `divisor` clock cycles a bit."""

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out


class Receiver(wiring.Component):
    line: In(1)
    byte: Out(8)
    valid: Out(1)  # for one cycle

    def __init__(self, divisor: int) -> None:
        super().__init__()
        self._divisor = divisor

    def elaborate(self, platform: object) -> Module:
        m = Module()
        line = Signal()
        timer = Signal(range(self._divisor))
        bits_left = Signal(range(11))
        m.submodules.synchronizer = FFSynchronizer(self.line, line, init=1)
        m.d.sync += self.valid.eq(0)
        with m.If(bits_left == 0):
            m.d.sync += timer.eq(self._divisor // 2 - 1)
            with m.If(~line):
                m.d.sync += bits_left.eq(10)
        with m.Elif(timer != 0):
            m.d.sync += timer.eq(timer - 1)
        with m.Else():
            m.d.sync += [timer.eq(self._divisor - 1), bits_left.eq(bits_left - 1)]
            with m.If((bits_left == 10) & line):  # That was noise, and not a start bit.
                m.d.sync += bits_left.eq(0)
            with m.Elif(bits_left == 1):
                m.d.sync += self.valid.eq(line)
            with m.Else():
                m.d.sync += self.byte.eq(Cat(self.byte[1:], line))
        return m


class Transmitter(wiring.Component):
    line: Out(1)
    byte: In(8)
    valid: In(1)
    ready: Out(1)

    def __init__(self, divisor: int) -> None:
        super().__init__()
        self._divisor = divisor

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bits = Signal(9, init=1)
        timer = Signal(range(self._divisor))
        bits_left = Signal(range(11))
        m.d.comb += [self.line.eq(bits[0]), self.ready.eq(bits_left == 0)]
        with m.If(self.ready):
            m.d.sync += timer.eq(self._divisor - 1)
            with m.If(self.valid):
                m.d.sync += [bits.eq(Cat(0, self.byte)), bits_left.eq(10)]
        with m.Elif(timer != 0):
            m.d.sync += timer.eq(timer - 1)
        with m.Else():
            m.d.sync += [timer.eq(self._divisor - 1), bits_left.eq(bits_left - 1)]
            m.d.sync += bits.eq(Cat(bits[1:], 1))
        return m
