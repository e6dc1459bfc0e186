# mypy: disable-error-code="valid-type"
"""The device protocol of docs/reference/protocol.md, in hardware, as a master of one core.

An operation runs in both slots, checked. After a SECOND_SLOT command it runs in slot 0 beside the
input that that command brought, and the answer holds the outputs of slot 0 and then of slot 1.
Such a pair is checked only after SECOND_SLOT_CHECKED, by which a host can test the check.
"""

import operator
import struct
from functools import reduce

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pymukummer.encoding import ELEMENT_SIZE
from pymukummer.operations import OPERATIONS

from ...devices.harness.commands import VERSION, Code, Status
from ..interface import FIGURES_SIZE, NAME, READ_CYCLES, SECOND_SLOT, SECOND_SLOT_CHECKED
from ..microcode.isa import INPUTS
from ..microcode.programs import PROTOCOL_OPERATIONS
from .blocks import register
from .core import port
from .framing import Replies, Requests
from .serial import Receiver, Transmitter

_OVERHEAD = 7  # a reply's `length` counts its sequence number, code, status and check
_SIMULATED = 0b10
_OPERATIONS = [OPERATIONS[name] for name in PROTOCOL_OPERATIONS]
_ROUND_TRIP = READ_CYCLES + 2  # through the registers between this and the core, both ways


def identity(clock_hz: int | None) -> bytes:
    """The answer to a hello. With no clock frequency, the device says that it is simulated."""
    flags = _SIMULATED if clock_hz is None else 0
    codes = [Code.HELLO, SECOND_SLOT, SECOND_SLOT_CHECKED, *(x.opcode for x in _OPERATIONS)]
    bitmap = sum(1 << code for code in codes).to_bytes(16, "little")
    return struct.pack("<BBHI", VERSION, flags, 0, clock_hz or 0) + bitmap + NAME.encode()


class Uart(wiring.Component):
    """Carries out the requests that arrive on a serial line."""

    rx: In(1)
    tx: Out(1)
    active: Out(1)
    core: In(wiring.Signature(port()))

    def __init__(self, divisor: int, identity: bytes) -> None:
        super().__init__()
        self._divisor, self._identity = divisor, identity

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.receiver = receiver = Receiver(self._divisor)
        m.submodules.transmitter = transmitter = Transmitter(self._divisor)
        m.submodules.requests = request = Requests()
        m.submodules.replies = reply = Replies()
        m.d.comb += [
            receiver.line.eq(self.rx),
            request.byte.eq(receiver.byte),
            request.valid.eq(receiver.valid & ~self.active),
            reply.error.eq(request.error),
            transmitter.byte.eq(reply.line_byte),
            transmitter.valid.eq(reply.line_valid),
            reply.line_ready.eq(transmitter.ready),
            self.tx.eq(transmitter.line),
        ]
        self._commands(m, request, reply)
        return m

    def _commands(self, m: Module, request: Requests, reply: Replies) -> None:
        core = self.core
        # A request's header is decoded while the rest of it arrives.
        input_size = Signal(7)
        output_size = Signal(7)
        m.d.sync += [input_size.eq(0), output_size.eq(0)]
        with m.Switch(request.code):
            for operation in _OPERATIONS:
                with m.Case(operation.opcode):
                    m.d.sync += input_size.eq(operation.input_size)
                    m.d.sync += output_size.eq(operation.output_size)
        is_hello = register(m, request.code == Code.HELLO, "is_hello")
        is_second = register(
            m, (request.code == SECOND_SLOT) | (request.code == SECOND_SLOT_CHECKED), "is_second"
        )

        greeted = Signal()
        has_reply = Signal()
        sequence = Signal(8)
        has_second = Signal()
        second_size = Signal(8)
        paired = Signal()
        status = Signal(8)
        size = Signal(8)
        index = Signal(7)
        pause = Signal(range(_ROUND_TRIP))
        checks_pair = Signal()
        word = Signal(len(core.data), reset_less=True)
        m.d.comb += core.data.eq(word)
        m.d.comb += [core.opcode.eq(request.code), request.index.eq(index)]
        m.d.comb += core.check.eq(~paired | checks_pair)
        m.d.sync += [core.write.eq(0), reply.valid.eq(0), pause.eq(_ROUND_TRIP - 1)]

        # Beyond the body lies what is left of earlier requests, which may have been secret.
        in_body = Signal()
        m.d.sync += [in_body.eq(0), word.eq(Cat(word[8:], Mux(in_body, request.body, 0)))]
        is_repeat = has_reply & ~is_hello & (request.sequence == sequence)
        is_repeat = register(m, is_repeat, "is_repeat")
        is_misfit = (request.size != input_size) | has_second & (second_size != input_size)
        is_misfit = register(m, is_misfit, "is_misfit")

        def answer(outcome: Status, body_size: Value | int = 0) -> None:
            m.d.sync += [status.eq(outcome), size.eq(body_size), index.eq(0)]
            m.next = "begin"

        # Each part of a reply has its own register, since choosing among all their bytes is slow.
        sources = {
            name: Signal(8, name=f"{name}_byte", reset_less=True)
            for name in ("header", "identity", "figures", "word")
        }
        m.d.sync += [byte.eq(0) for byte in sources.values()]
        m.d.comb += reply.byte.eq(reduce(operator.or_, sources.values()))

        def emit(source: str, *parts: Value) -> Value:
            """Put one byte of these in each cycle. The result is true for the last."""
            data = Cat(parts)
            last = len(data) // 8 - 1
            place = index[: last.bit_length()]
            is_last = place == last
            m.d.sync += sources[source].eq(
                Array(data.word_select(i, 8) for i in range(last + 1))[place]
            )
            m.d.sync += [reply.valid.eq(1), index.eq(Mux(is_last, 0, index + 1))]
            return is_last

        def wait_for_core(then: str) -> None:
            m.d.sync += pause.eq(pause - 1)
            with m.If(pause == 0):
                m.next = then

        with m.FSM() as machine:
            with m.State("listen"), m.If(request.arrived):
                m.next = "decide"
                with m.If(request.error | is_repeat):
                    m.next = "repeat"
            with m.State("repeat"):
                m.d.comb += reply.repeat.eq(1)
                m.next = "send"
            with m.State("decide"):
                m.d.sync += [has_reply.eq(1), sequence.eq(request.sequence), index.eq(0)]
                m.d.sync += [paired.eq(has_second), has_second.eq(0)]
                with m.If(is_hello):
                    m.d.sync += greeted.eq(1)
                    answer(Status.DONE, len(self._identity))
                with m.Elif(~greeted):
                    answer(Status.RESTARTED)
                with m.Elif(is_second):
                    m.d.sync += [has_second.eq(1), second_size.eq(request.size)]
                    m.d.sync += checks_pair.eq(request.code == SECOND_SLOT_CHECKED)
                    m.next = "load"
                with m.Elif(input_size == 0):
                    answer(Status.UNKNOWN)
                with m.Elif(is_misfit):
                    answer(Status.WRONG_LENGTH)
                with m.Else():
                    m.next = "load"
            with m.State("load"):
                # Every word is written. A program reads only those that hold its inputs.
                m.d.sync += [index.eq(index + 1), in_body.eq(index < request.size)]
                with m.If((index != 0) & (index[:4] == 0)):
                    m.d.sync += core.address.eq(index[4:] - 1)
                    m.d.sync += core.write.eq(Mux(is_second, 0b10, Mux(paired, 0b01, 0b11)))
                with m.If(index == len(INPUTS) * ELEMENT_SIZE):
                    m.next = "start"
            with m.State("start"):
                m.d.comb += core.start.eq(~is_second)
                m.d.sync += [core.address.eq(0), core.slot.eq(0)]
                m.next = "settle"
            with m.State("settle"):
                wait_for_core(then="compute")
            with m.State("compute"), m.If(~core.busy):
                with m.If(is_second):
                    answer(Status.DONE)
                with m.Elif(core.valid):
                    answer(
                        Status.DONE, FIGURES_SIZE + Mux(paired, Cat(0, output_size), output_size)
                    )
                with m.Else():
                    answer(Status.REFUSED, FIGURES_SIZE)
            with m.State("begin"):
                m.d.comb += reply.begin.eq(1)
                m.next = "header"
            with m.State("header"):
                length = register(m, (size + _OVERHEAD)[:8], "length")
                header = Const(ord("r"), 8), length, sequence, request.code, status
                with m.If(emit("header", *header)):
                    m.next = "figures"
                    with m.If(size == 0):
                        m.next = "finish"
                    with m.Elif(is_hello):
                        m.next = "identity"
            identity = (Const(byte, 8) for byte in self._identity)
            with m.State("identity"), m.If(emit("identity", *identity)):
                m.next = "finish"
            with m.State("figures"):
                padding = Const(0, 8 * FIGURES_SIZE - len(core.cycles))
                with m.If(emit("figures", core.cycles, padding)):
                    m.next = "word"
                    with m.If(status != Status.DONE):
                        m.next = "finish"
            with m.State("word"), m.If(emit("word", core.result)):
                m.d.sync += core.address.eq(core.address + 1)
                m.next = "read"
                with m.If(core.address + 1 == output_size[4:]):
                    m.d.sync += [core.address.eq(0), core.slot.eq(1)]
                    with m.If(core.slot | ~paired):
                        m.next = "confirm"
            with m.State("read"):
                wait_for_core(then="word")
            with m.State("confirm"):
                # The core compares each word again as it is read.
                m.next = "finish"
                with m.If(~core.valid):
                    answer(Status.REFUSED, FIGURES_SIZE)
            with m.State("finish"):
                m.d.comb += reply.finish.eq(1)
                m.next = "send"
            with m.State("send"), m.If(reply.idle):
                m.next = "listen"
        m.d.sync += self.active.eq(~machine.ongoing("listen"))
