# mypy: disable-error-code="valid-type"
"""The programs in a ROM, the counters that step through them, and the wipe that follows."""

from typing import Any

from amaranth import Cat, Module, ResetSignal, Signal
from amaranth.lib import data, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from pymukummer.dh import RAW_SCALAR_BITS
from pymukummer.operations import OPERATIONS

from ..interface import STATUS
from ..microcode.isa import FETCH_CYCLES, REGISTERS, Instruction, Program
from ..microcode.programs import programs
from .blocks import register, wire

REGISTER = data.StructLayout({"file": 2, "number": 4})
_PAUSE_BITS = 4
_WORD = data.StructLayout(
    {"target": REGISTER, "a": REGISTER, "b": REGISTER, "factor": 12, "pause": _PAUSE_BITS}
    | dict.fromkeys(("negate", "factor_is_input", "slot", "shift", "compare", "last"), 1)
)


def _encode(instruction: Instruction) -> dict[str, Any]:
    factor = instruction.factor or 0
    return {
        **{name: getattr(instruction, name)._asdict() for name in ("target", "a", "b")},
        "factor": abs(factor),
        "negate": factor < 0,
        "factor_is_input": instruction.factor is None,
        "slot": instruction.slot,
        "shift": instruction.shift,
        "compare": instruction.compare,
        "pause": 0,
    }


def _append(words: list[dict[str, Any]], program: Program) -> range:
    """Add the program's words, and return those of its loop.

    Idle cycles become a pause after the word before them.
    """
    code, addresses = program.instructions, []
    landmarks = 0, program.loop.start, program.loop.stop, len(code) - 1
    for i, instruction in enumerate(code):
        addresses.append(len(words))
        if instruction != Instruction() or i in landmarks or words[-1]["pause"] + 1 >> _PAUSE_BITS:
            words.append(_encode(instruction))
        else:
            words[-1]["pause"] += 1
    words[-1]["last"] = True
    return range(addresses[program.loop.start], addresses[program.loop.stop])


class Sequencer(wiring.Component):
    """Gives one instruction a cycle, until the program ends or its time is up. Then, and on a
    reset, it has every register wiped in turn.

    Comparing the slots cannot reveal a glitch in the program counter, as both follow it. So a
    separate counter times the program, and `finished` is set only if it expires at the last word.
    """

    start: In(1)
    opcode: In(8)
    word: Out(wiring.Signature({name: Out(field.shape) for name, field in _WORD}))
    next_slot: Out(1)  # that of the word to come
    busy: Out(1)
    finished: Out(1)
    cycles: Out(STATUS["cycles"])
    wipe: Out(1)
    sweep: Out(range(REGISTERS))  # the register to wipe

    def elaborate(self, platform: object) -> Module:
        m = Module()
        running = Signal()
        wiping = Signal(reset_less=True)
        ends = self._run(m, running)
        with m.If(self.busy):
            m.d.sync += self.cycles.eq(self.cycles + 1)
        with m.If(
            wiping
        ):  # only a glitch can start a wipe in mid-program, and it spoils both slots
            m.d.sync += running.eq(0)
            with m.If(running):
                m.d.sync += self.finished.eq(0)
        with m.If(self.start & ~self.busy):
            m.d.sync += [running.eq(1), self.cycles.eq(0), self.finished.eq(0)]

        # The sweep never stops, so any 16 cycles in a row wipe every register.
        reset, sweep = ResetSignal(), Signal.like(self.sweep, name="counter", reset_less=True)
        wipes_left = Signal(range(REGISTERS + 1), reset_less=True)
        m.d.sync += sweep.eq(sweep + 1)
        with m.If(wiping):
            m.d.sync += [wiping.eq(wipes_left > 1), wipes_left.eq(wipes_left - 1)]
        with m.If(ends):
            m.d.sync += [wiping.eq(1), wipes_left.eq(REGISTERS)]
        with m.If(reset & ~register(m, reset, "was_reset")):
            m.d.sync += [wiping.eq(1), wipes_left.eq(REGISTERS - 1)]
        m.d.comb += [self.busy.eq(running | wiping), self.wipe.eq(reset | wiping)]
        m.d.comb += self.sweep.eq(sweep)
        return m

    def _run(self, m: Module, running: Signal) -> Any:
        """Fetch the words of the program. Returns whether this cycle is its last."""
        words: list[dict[str, Any]] = []
        entries, loops = {}, {}
        for name, program in programs().items():
            entries[name], loops[name] = len(words), _append(words, program)
        m.submodules.rom = rom = Memory(shape=_WORD, depth=len(words), init=words)
        fetch, word = rom.read_port(), self.word
        fields = Cat(getattr(word, name) for name, _ in _WORD)
        pc = Signal(range(len(words)))
        steps_left = Signal(range(RAW_SCALAR_BITS))
        time_left = Signal.like(self.cycles)
        time_is_up = Signal()
        fetched = Signal()
        ends = wire(m, running & (word.last | time_is_up), "ends")
        m.d.comb += [fetch.addr.eq(pc), fetch.en.eq(word.pause == 0)]
        m.d.comb += self.next_slot.eq(fetch.data.slot)

        m.d.sync += [fetched.eq(running), fields.eq(0)]
        m.d.sync += [time_left.eq(time_left - running), time_is_up.eq(time_left == 1)]
        with m.If(word.pause != 0):
            m.d.sync += word.pause.eq(word.pause - 1)
        with m.Elif(running):
            m.d.sync += pc.eq(pc + 1)
            with m.If(fetched & ~ends):
                m.d.sync += fields.eq(fetch.data)
            for loop in filter(None, loops.values()):
                with m.If((pc == loop[-1]) & (steps_left != 0)):
                    m.d.sync += [pc.eq(loop[0]), steps_left.eq(steps_left - 1)]
        with m.If(ends):
            m.d.sync += [running.eq(0), self.finished.eq(word.last & time_is_up)]

        with m.If(~self.busy):
            # An unknown opcode runs the first program, but has no time for any of it.
            m.d.sync += [pc.eq(0), time_left.eq(0), time_is_up.eq(1)]
            m.d.sync += steps_left.eq(RAW_SCALAR_BITS - 1)
            with m.Switch(self.opcode):
                for name, program in programs().items():
                    with m.Case(OPERATIONS[name].opcode):
                        duration = FETCH_CYCLES + len(program.unrolled())
                        m.d.sync += [
                            pc.eq(entries[name]),
                            time_left.eq(duration - 1),
                            time_is_up.eq(0),
                        ]
        return ends
