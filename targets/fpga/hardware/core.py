"""The core: two slots that share one pipeline, and the sequencer that runs their programs.

docs/reference/fpga.md lists the pipeline's stages. A value that is named here for a stage is in its
register when that stage begins.
"""

from typing import Any

from amaranth import Cat, Const, Module, Mux, ResetSignal, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from pymukummer.dh import RAW_SCALAR_BITS

from ..interface import COMMAND, STATUS
from ..microcode.isa import (
    FACTOR_BITS,
    HADAMARD_DELAY,
    INPUTS,
    LATENCY,
    OUTPUTS,
    SCALER_DELAY,
    SLOTS,
    WORD_BITS,
    File,
)
from . import units
from .blocks import copies, register, section, wire
from .registers import BANKS, RegisterFiles
from .sequencer import REGISTER, Sequencer
from .tiling import Dsp

_ROUTE = data.StructLayout({"target": REGISTER, "slot": 1})
_SCALAR_PIECES = [slice(i, min(i + 64, RAW_SCALAR_BITS + 1)) for i in range(0, 256, 64)]


def port(cores: int = 1) -> dict[str, Any]:
    """The pins of a core, in the order of the Verilog. interface.py describes them."""
    inputs = "write", "address", "data", "start", "opcode", "check", "slot"
    outputs = {"busy": cores, "valid": cores} | {x: STATUS[x] for x in ("cycles", "result")}
    return {x: In(COMMAND[x]) for x in inputs} | {x: Out(width) for x, width in outputs.items()}


class Core(wiring.Component):
    """One instruction enters the pipeline in each cycle. It multiplies a by b, and stores that
    either as a product or, once scaled and transformed, as a coordinate of a point."""

    def __init__(self, dsp: Dsp) -> None:
        super().__init__(port())
        self._dsp = dsp

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.sequencer = sequencer = Sequencer()
        m.d.comb += [
            sequencer.start.eq(self.start),
            sequencer.opcode.eq(self.opcode),
            self.busy.eq(sequencer.busy),
            self.cycles.eq(sequencer.cycles),
        ]
        word, files = sequencer.word, RegisterFiles(m)
        is_refused = self.busy | ResetSignal() | (self.address >= len(INPUTS))
        written = wire(m, Mux(is_refused, 0, self.write), "written")
        input_word = register(m, self.data, "input_word")
        swap, input_factor = self._scalars(m, sequencer, written, input_word)

        a, b = self._operands(m, word, swap, files)
        product = units.multiply(m, a, b, self._dsp)
        factor = Mux(word.factor_is_input, input_factor, word.factor)
        scaled = units.scale(m, product, register(m, factor, "factor", SCALER_DELAY), self._dsp)

        # Each instruction's target follows its product down the pipeline.
        early = register(m, Cat(word.target, word.slot), "route_early", LATENCY[File.PRODUCT] - 2)
        middle = register(m, early, "route_middle", HADAMARD_DELAY - LATENCY[File.PRODUCT] + 3)
        late = register(m, middle, "route_late", LATENCY[File.POINT] - HADAMARD_DELAY - 3)
        transformed = units.hadamard(m, scaled, lane=_ROUTE(middle).target.number[:2])

        # An input word takes the place of a product, and so is reduced to 127 bits as that is.
        is_idle = copies(m, ~self.busy, "is_idle", len(product))
        inputs = units.split(input_word, len(product))
        limbs = [
            wire(m, Mux(is_idle[i], inputs[i], x), f"stored{i}") for i, x in enumerate(product)
        ]
        is_released = self._release(m, a, b, sequencer)
        self._store(m, files, sequencer, is_released, written, _ROUTE(early), limbs)
        _store_point(m, files, sequencer, _ROUTE(late), transformed)
        return m

    def _scalars(
        self, m: Module, sequencer: Sequencer, written: Value, input_word: Value
    ) -> tuple[Value, Value]:
        """For the instruction's slot: whether to swap the points, and the factor in word 1."""
        m = section(m, "scalars", "Input words 0 and 1 of each slot, shifted up once in each step.")
        word, wipe = sequencer.word, sequencer.wipe
        swaps, factors = [], []
        for slot in SLOTS:
            name = f"slot{slot}"
            scalar = Signal(RAW_SCALAR_BITS + 1, name=name, reset_less=True)
            shifted = Cat(0, scalar)
            given = Cat(input_word, input_word[: RAW_SCALAR_BITS - WORD_BITS], 0)
            for i, piece in enumerate(_SCALAR_PIECES):
                is_written = written[slot] & (self.address == piece.start // WORD_BITS)
                loads = register(m, is_written, f"{name}_load{i}", keep=True)
                shifts = register(
                    m, word.shift & (word.slot == slot), f"{name}_shift{i}", keep=True
                )
                with m.If(register(m, wipe, f"{name}_wipe{i}", keep=True)):
                    m.d.sync += scalar[piece].eq(0)
                with m.Elif(shifts):
                    m.d.sync += scalar[piece].eq(shifted[piece])
                with m.Elif(loads):
                    m.d.sync += scalar[piece].eq(given[piece])
            swaps.append(register(m, scalar[-1] ^ scalar[-2], f"{name}_swap"))
            factors.append(scalar[WORD_BITS:][:FACTOR_BITS])
        swap = register(m, Mux(sequencer.next_slot, *swaps[::-1]), "swap")
        return swap, Mux(word.slot, *factors[::-1])

    def _operands(
        self, m: Module, word: Any, swap: Value, files: RegisterFiles
    ) -> tuple[Value, Value]:
        """Two cycles after the instruction. An idle core reads one output word of both slots."""
        output = Cat(Const(File.PRODUCT, 2), self.address | OUTPUTS.start)
        source_a = REGISTER(wire(m, Mux(self.busy, word.a, output), "source_a"))
        source_b = REGISTER(wire(m, Mux(self.busy, word.b, output), "source_b"))
        slot_a = wire(m, Mux(self.busy, word.slot, self.slot), "slot_a")
        slot_b = wire(m, slot_a ^ (word.compare | ~self.busy), "slot_b")
        negate = copies(m, word.negate, "negate", len(BANKS))
        a, b = files.read("a", source_a, slot_a, swap), files.read("b", source_b, slot_b, swap)
        a = [Mux(negate[i], ~bank, bank) for i, bank in enumerate(a)]
        return register(m, Cat(a), "a"), register(m, Cat(b), "b")

    def _release(self, m: Module, a: Value, b: Value, sequencer: Sequencer) -> Value:
        """Show the output word in `a`, fully reduced. Returns whether the result may be shown."""
        m = section(m, "release", "Compares the slots, and shows an output word if they agree.")
        checking = Signal()
        withheld = Signal()
        is_read = wire(m, register(m, self.valid, "reading", 2) & self.valid, "is_read")
        is_compared = is_read | register(m, sequencer.word.compare, "comparing", 2)
        differs = register(m, Cat(a[bank] != b[bank] for bank in BANKS), "differs")
        is_checked = register(m, checking & is_compared, "is_checked")
        mismatch = wire(m, is_checked & differs.any(), "mismatch")
        with m.If(mismatch):
            m.d.sync += withheld.eq(1)
        with m.If(self.start & ~self.busy):
            m.d.sync += [withheld.eq(0), checking.eq(self.check)]
        is_released = sequencer.finished & ~withheld
        m.d.comb += self.valid.eq(~self.busy & is_released & ~mismatch)

        is_q = register(m, Cat(a[bank].all() for bank in BANKS), "all_ones").all()
        is_hidden, word = wire(m, is_q | mismatch, "is_hidden"), register(m, a, "word")
        shown = copies(m, is_read, "shown", len(BANKS))
        pieces = (Mux(shown[i] & ~is_hidden, word[bank], 0) for i, bank in enumerate(BANKS))
        m.d.comb += self.result.eq(Cat(pieces))
        return is_released

    def _store(
        self,
        m: Module,
        files: RegisterFiles,
        sequencer: Sequencer,
        is_released: Value,
        written: Value,
        route: Any,
        limbs: units.Limbs,
    ) -> None:
        """A product, an input word or, during a wipe, zero. A released result is not wiped."""
        wipe, sweep = sequencer.wipe, sequencer.sweep
        value = units.normalise(m, "product", limbs, wipe)
        is_spared = is_released & ~ResetSignal() & (sweep >= OUTPUTS.start)
        address = register(m, self.address, "input_address")
        for slot in SLOTS:
            is_target = (route.target.file == File.PRODUCT) & (route.slot == slot)
            # Each slot has its own copy of these, so that no one glitch can spoil both alike.
            is_stored = register(m, Mux(wipe, ~is_spared, is_target), f"store{slot}", keep=True)
            number = Mux(wipe, sweep, route.target.number)
            number = register(m, number, f"store{slot}_number", keep=True)
            enable = is_stored | register(m, written[slot], f"input{slot}")
            files.write(f"products{slot}", enable, Mux(is_stored, number, address), value)


def _store_point(
    m: Module, files: RegisterFiles, sequencer: Sequencer, route: Any, limbs: units.Limbs
) -> None:
    enable = sequencer.wipe | (route.target.file == File.POINT)
    number = Mux(sequencer.wipe, sequencer.sweep, Cat(route.target.number[:3], route.slot))
    files.write(
        "points",
        register(m, enable, "store_point"),
        register(m, number, "store_point_number"),
        units.normalise(m, "point", limbs, sequencer.wipe),
    )
