# mypy: disable-error-code="valid-type"
"""Cores behind an AXI4-Lite port. docs/reference/fpga.md has the register map."""

from typing import Any

from amaranth import Array, Cat, ClockDomain, Const, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..interface import BUS_ID, READ_CYCLES, Control, Register, Status, address_bits
from ..microcode.isa import INPUTS
from .cluster import instance

_OFFSET_BITS = address_bits(cores=1)
_OKAY, _SLVERR = 0b00, 0b10


def _channels(width: int) -> dict[str, Any]:
    return {
        "awaddr": In(width),
        "awprot": In(3),
        "awvalid": In(1),
        "awready": Out(1),
        "wdata": In(32),
        "wstrb": In(4),
        "wvalid": In(1),
        "wready": Out(1),
        "bresp": Out(2),
        "bvalid": Out(1),
        "bready": In(1),
        "araddr": In(width),
        "arprot": In(3),
        "arvalid": In(1),
        "arready": Out(1),
        "rdata": Out(32),
        "rresp": Out(2),
        "rvalid": Out(1),
        "rready": In(1),
    }


class Axi(wiring.Component):
    """Serves one transfer at a time, with writes and reads in turn if both are waiting."""

    def __init__(self, cores: int) -> None:
        bus = wiring.Signature(_channels(address_bits(cores)))
        super().__init__({"aclk": In(1), "aresetn": In(1), "s_axi": Out(bus), "irq": Out(1)})
        self._cores = cores

    def elaborate(self, platform: object) -> Module:
        m, bus = Module(), self.s_axi
        m.domains.sync = sync = ClockDomain()
        m.d.comb += [sync.clk.eq(self.aclk), sync.rst.eq(~self.aresetn)]

        address = Signal.like(bus.awaddr, name="address")
        data = Signal(32)
        is_whole = Signal()
        wrote_last = Signal()
        pause = Signal(range(READ_CYCLES + 1))
        writes = Signal()
        is_taken = Signal()
        is_readable = Signal()
        value = Signal(32)
        windows = [Window(self._cores) for _ in range(self._cores)]
        for i, window in enumerate(windows):
            m.submodules[f"window{i}"] = window
            m.d.comb += [window.offset.eq(Cat(Const(0, 2), address[2:])), window.data.eq(data)]
            with m.If(Cat(address[_OFFSET_BITS:], 0) == i):
                m.d.comb += [window.is_written.eq(writes & is_whole), is_taken.eq(window.is_taken)]
                m.d.comb += [is_readable.eq(window.is_readable), value.eq(window.value)]
        m.d.sync += self.irq.eq(Cat(window.interrupts for window in windows).any())

        with m.FSM(name="bus"):
            with m.State("idle"):
                with m.If(bus.awvalid & bus.wvalid & ~(bus.arvalid & wrote_last)):
                    m.d.sync += [bus.awready.eq(1), bus.wready.eq(1), wrote_last.eq(1)]
                    m.next = "take write"
                with m.Elif(bus.arvalid):
                    m.d.sync += [bus.arready.eq(1), wrote_last.eq(0)]
                    m.next = "take read"
            with m.State("take write"):
                m.d.sync += [
                    address.eq(bus.awaddr),
                    data.eq(bus.wdata),
                    is_whole.eq(bus.wstrb.all()),
                ]
                m.d.sync += [bus.awready.eq(0), bus.wready.eq(0)]
                m.next = "write"
            with m.State("write"):
                m.d.comb += writes.eq(1)
                m.d.sync += [bus.bvalid.eq(1), bus.bresp.eq(Mux(is_taken, _OKAY, _SLVERR))]
                m.d.sync += data.eq(0)  # it may be a piece of a secret
                m.next = "respond"
            with m.State("take read"):
                is_output = bus.araddr[:_OFFSET_BITS] >= Register.OUTPUT0
                m.d.sync += [address.eq(bus.araddr), bus.arready.eq(0)]
                m.d.sync += pause.eq(Mux(is_output, READ_CYCLES, 0))
                m.next = "read"
            with m.State("read"):
                m.d.sync += pause.eq(pause - 1)
                with m.If(pause == 0):
                    m.d.sync += [bus.rvalid.eq(1), bus.rdata.eq(value)]
                    m.d.sync += bus.rresp.eq(Mux(is_readable, _OKAY, _SLVERR))
                    m.next = "respond"
            with m.State("respond"), m.If(bus.bvalid & bus.bready | bus.rvalid & bus.rready):
                m.d.sync += [bus.bvalid.eq(0), bus.rvalid.eq(0), bus.rdata.eq(0)]
                m.next = "idle"
        return m


class Window(wiring.Component):
    """One core and its registers. `offset` is the one being read, or written with `data`."""

    offset: In(_OFFSET_BITS)
    data: In(32)
    is_written: In(1)
    is_taken: Out(1)
    is_readable: Out(1)
    value: Out(32)
    interrupts: Out(1)

    def __init__(self, cores: int) -> None:
        super().__init__()
        self._cores = cores

    def elaborate(self, platform: object) -> Module:
        m, offset, data = Module(), self.offset, self.data
        core = instance(m, "core")
        enabled = Signal()
        pending = Signal()  # from a write to CONTROL until DONE
        done = Signal()
        m.d.comb += self.interrupts.eq(done & enabled)

        # An offset is, from the top: its area, a word of 128 bits, and a quarter of that word.
        quarter, word, area = offset[2:4], offset[4:7], offset[7:]
        m.d.comb += [core["address"].eq(word), core["slot"].eq(area[0])]
        m.d.sync += [core["write"].eq(0), core["start"].eq(0)]
        with m.If(core["write"].any() | core["start"]):
            m.d.sync += core["data"].eq(0)
        with m.If(pending & ~core["start"] & ~core["busy"]):
            m.d.sync += [pending.eq(0), done.eq(1)]

        is_input = (offset >= Register.INPUT0) & (offset < Register.OUTPUT0) & (word < len(INPUTS))
        with m.If(self.is_written):
            with m.If(offset == Register.STATUS):
                m.d.comb += self.is_taken.eq(1)
                with m.If((data & Status.DONE).any() & done):
                    m.d.sync += done.eq(0)
            with m.Elif(offset == Register.INTERRUPT_ENABLE):
                m.d.comb += self.is_taken.eq(1)
                m.d.sync += enabled.eq(data[0])
            with m.Elif((offset == Register.CONTROL) & ~core["busy"]):
                m.d.comb += self.is_taken.eq(1)
                m.d.sync += [
                    core["opcode"].eq(data),
                    core["check"].eq((data & Control.CHECK).any()),
                ]
                m.d.sync += [core["start"].eq(1), pending.eq(1), done.eq(0)]
            with m.Elif(is_input & ~core["busy"]):
                m.d.comb += self.is_taken.eq(1)
                with m.Switch(quarter):
                    for i in range(4):
                        with m.Case(i):
                            m.d.sync += core["data"][32 * i : 32 * i + 32].eq(data)
                with m.If(quarter.all()):
                    m.d.sync += core["write"].eq(area[:2])

        readable = {
            Register.ID: BUS_ID,
            Register.CORES: self._cores,
            Register.STATUS: Cat(core["busy"] | pending, core["valid"] & ~pending, done),
            Register.INTERRUPT_ENABLE: enabled,
            Register.CYCLES: core["cycles"],
        }
        is_output = (offset >= Register.OUTPUT0) & (offset < Register.OUTPUT1 + 0x80)
        quarters = Array(core["result"][i : i + 32] for i in range(0, 128, 32))
        with m.Switch(offset):
            for where, value in readable.items():
                with m.Case(where):
                    m.d.comb += [self.is_readable.eq(1), self.value.eq(value)]
        with m.If(is_output):
            m.d.comb += [self.is_readable.eq(1), self.value.eq(quarters[quarter])]
        return m
