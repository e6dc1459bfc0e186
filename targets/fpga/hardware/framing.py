# mypy: disable-error-code="valid-type"
"""The frames of docs/reference/protocol.md, in hardware: COBS, both checksums, and the stored
reply.
"""

from enum import IntEnum
from typing import Any

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import crc, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from ...devices.harness.commands import MAX_BODY
from ...devices.harness.frames import crc8, stuff

_CRC8 = crc.Algorithm(
    crc_width=8,
    polynomial=0x4D,
    initial_crc=0,
    reflect_input=False,
    reflect_output=False,
    xor_output=0,
)
_BODY_OFFSET = 4
_OVERHEAD = 5  # a request's `length` counts its sequence number and its check
_BUFFER_SIZE = 256
_ACKS = 192  # they lie beyond the longest reply, 8 bytes apart


class Error(IntEnum):
    NONE = 0
    CHECKSUM = 2
    LENGTH = 4


def _checksums(m: Module, restart: Value) -> tuple[Any, Any]:
    m.submodules.crc32 = long = crc.catalog.CRC32_ISO_HDLC(data_width=8).create()
    m.submodules.crc8 = short = _CRC8(data_width=8).create()
    m.d.comb += [long.start.eq(restart), short.start.eq(restart)]
    return long, short


class Requests(wiring.Component):
    """Decodes bytes. When `arrived` pulses, the outputs describe a frame until the next byte."""

    byte: In(8)
    valid: In(1)
    arrived: Out(1)
    error: Out(3)
    code: Out(8)
    sequence: Out(8)
    size: Out(8)  # of the body
    index: In(7)
    body: Out(8)  # the byte at `index`, one cycle later

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.buffer = buffer = Memory(shape=8, depth=_BUFFER_SIZE, init=[])
        write, read = buffer.write_port(), buffer.read_port()
        m.d.comb += [read.addr.eq(self.index + _BODY_OFFSET), self.body.eq(read.data)]

        started = Signal()
        run_left = Signal(8)
        count = Signal(8)
        decoded = Signal(8)
        is_decoded = Signal()
        check_held = Signal()
        long, short = _checksums(m, restart=self.arrived)
        m.d.comb += [long.data.eq(decoded), short.data.eq(decoded)]
        m.d.comb += [long.valid.eq(is_decoded), short.valid.eq(is_decoded)]
        m.d.comb += [write.addr.eq(count), write.data.eq(decoded), write.en.eq(is_decoded)]
        with m.If(is_decoded):
            # The CRC-32 ends one byte before the frame does.
            m.d.sync += [count.eq(count + ~count.all()), check_held.eq(long.match_detected)]
            with m.If(count == 0):
                m.d.sync += self.code.eq(decoded)
            with m.If(count == 2):
                m.d.sync += self.size.eq(decoded - _OVERHEAD)
            with m.If(count == 3):
                m.d.sync += self.sequence.eq(decoded)

        m.d.sync += [is_decoded.eq(0), self.arrived.eq(0)]
        with m.If(self.valid & (self.byte == 0)):
            is_whole = (run_left == 0) & (count == self.size + _OVERHEAD + _BODY_OFFSET)
            is_intact = check_held & (short.crc == 0)
            error = Mux(is_intact, Error.NONE, Error.CHECKSUM)
            m.d.sync += self.error.eq(Mux(is_whole & (self.size <= MAX_BODY), error, Error.LENGTH))
            m.d.sync += [self.arrived.eq(started), started.eq(0), run_left.eq(0), count.eq(0)]
        with m.Elif(self.valid & (run_left == 0)):
            m.d.sync += [run_left.eq(self.byte - 1), started.eq(1)]
            m.d.sync += [decoded.eq(0), is_decoded.eq(started)]
        with m.Elif(self.valid):
            m.d.sync += [run_left.eq(run_left - 1), decoded.eq(self.byte), is_decoded.eq(1)]
        return m


class Replies(wiring.Component):
    """Encodes and stores a reply, from `begin` to `finish`, and then sends it.

    `repeat` sends it again with its ack or, if there is an `error`, sends that ack alone.
    """

    begin: In(1)
    byte: In(8)
    valid: In(1)
    finish: In(1)
    repeat: In(1)
    error: In(3)
    idle: Out(1)
    line_byte: Out(8)
    line_valid: Out(1)
    line_ready: In(1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        content = bytearray(_BUFFER_SIZE)
        for error in Error:
            ack = bytes([ord("e"), 1, error])
            encoded = stuff(ack + bytes([crc8(ack)]))
            content[_ACKS + 8 * error : _ACKS + 8 * error + len(encoded)] = encoded
        m.submodules.buffer = buffer = Memory(shape=8, depth=_BUFFER_SIZE, init=content)
        write, read = buffer.write_port(), buffer.read_port()

        byte = Signal(8, name="stored")
        put = Signal()
        end = Signal(8)
        last_zero = Signal(8)
        long, short = _checksums(m, restart=self.begin)
        m.d.comb += [long.data.eq(self.byte), long.valid.eq(self.valid)]
        m.d.comb += [short.data.eq(byte), short.valid.eq(put)]
        m.d.sync += [byte.eq(0), put.eq(0)]
        with m.If(put):
            m.d.sync += end.eq(end + 1)
            m.d.comb += [write.en.eq(1), write.addr.eq(end), write.data.eq(byte)]
            with m.If(byte == 0):
                m.d.comb += [write.addr.eq(last_zero), write.data.eq(end - last_zero)]
                m.d.sync += last_zero.eq(end)
        with m.If(self.begin):
            m.d.sync += [end.eq(1), last_zero.eq(0)]

        cursor = Signal(8)
        quarter = Signal(2)
        m.d.comb += read.addr.eq(cursor)
        m.d.sync += self.line_byte.eq(read.data)
        with m.FSM():
            with m.State("idle"):
                m.d.sync += [byte.eq(self.byte), put.eq(self.valid)]
                m.d.comb += self.idle.eq(1)
                m.d.sync += cursor.eq(Mux(self.error, Cat(Const(0, 3), self.error) | _ACKS, 0))
                with m.If(self.finish):
                    m.next = "check"
                with m.If(self.repeat):
                    m.next = "fetch"
            with m.State("check"):
                quarters = Array(long.crc[i : i + 8] for i in range(0, 32, 8))
                m.d.sync += [byte.eq(quarters[quarter]), put.eq(1), quarter.eq(quarter + 1)]
                with m.If(quarter.all()):
                    m.next = "crc"
            with m.State("crc"), m.If(~put):
                m.d.sync += [byte.eq(short.crc), put.eq(1)]
                m.next = "last run"
            with m.State("last run"):
                m.d.sync += put.eq(1)
                m.next = "delimiter"
            with m.State("delimiter"), m.If(~put):
                m.d.comb += [write.en.eq(1), write.addr.eq(last_zero)]
                m.next = "fetch"
            with m.State("fetch"):
                m.next = "latch"
            with m.State("latch"):
                m.next = "send"
            with m.State("send"):
                m.d.comb += self.line_valid.eq(1)
                with m.If(self.line_ready):
                    m.next = "fetch"
                    with m.If(self.line_byte != 0):
                        m.d.sync += cursor.eq(cursor + 1)
                    with m.Elif(cursor < _ACKS):
                        m.d.sync += cursor.eq(_ACKS)
                    with m.Else():
                        m.next = "idle"
        return m
