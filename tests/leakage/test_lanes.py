"""The emulator that samples power: its results against simavr's and Unicorn's, and its samples."""

import random

import numpy as np
import pytest
from prover.programs import link
from prover.test_instructions import BUFFER, FAMILIES, operands

from pymukummer.targets.leakage.lanes import Batch, DivergedError, Program, UntraceableError
from pymukummer.targets.sim.machine import Machine

LANES_TRIED = 4


def assembled(cpu, folder, bodies):
    functions = (
        f".balign 4\n.global f{n}\n.type f{n}, %function\nf{n}: {body}"
        for n, body in enumerate(bodies)
    )
    (folder / "f.s").write_text("\n".join([FAMILIES[cpu][1], *functions, ""]))
    return Machine(link(folder / "f.elf", cpu, folder / "f.s"))


def started(program, rows):
    """A batch whose lanes take these registers in turn."""
    batch = Batch(program, np.random.default_rng(0))
    for number in rows[0]:
        values = np.resize([row[number] for row in rows], program.lanes)
        batch.registers[program.translator.number_of(number)] = values
    return batch


def results(program, rows, buffer):
    """The registers and the buffer after each row, or None where the lanes refuse to run it."""
    batch = started(program, rows)
    try:
        batch.run(np.zeros(40, np.uint32), is_pilot=True)
    except UntraceableError:  # Some lanes may have branched, or reached outside memory.
        return [None] if len(rows) == 1 else [results(program, [row], buffer)[0] for row in rows]
    numbers = [program.translator.number_of(n) for n in rows[0]]
    memory = batch.read(buffer, BUFFER)
    return [
        (batch.registers[numbers, lane].tolist(), memory[lane].tobytes())
        if batch.has_returned
        else None
        for lane in range(len(rows))
    ]


@pytest.mark.slow
@pytest.mark.parametrize("cpu", FAMILIES)
def test_random_instructions_agree_with_the_emulator(cpu, tmp_path):
    draw = random.Random(1)
    functions, _, required = FAMILIES[cpu]
    cases = list(functions(draw))
    machine = assembled(cpu, tmp_path, [body for _, body in cases])
    buffer = machine.allocate(draw.randbytes(BUFFER))
    before, wrong, compared = machine.read(machine.scratch.start, machine.scratch.size), [], set()
    for n, (name, body) in enumerate(cases):
        rows = [operands(draw, machine, buffer) for _ in range(LANES_TRIED)]
        if "0x3f" in body:  # An AVR's flag S must be N xor V.
            for row in rows:
                for r in row if name == "1011s11ddddd1111" else [0]:  # That one is OUT SREG.
                    row[r] = row[r] & ~16 | (row[r] << 1 ^ row[r] << 2) & 16
        machine.write(machine.scratch.start, before)
        program = Program(machine, machine.symbol(f"f{n}").address, [])
        for row, ours in zip(rows, results(program, rows, buffer), strict=True):
            machine.write(machine.scratch.start, before)
            if ours and not (call := machine.call(f"f{n}", registers=row, limit=200)).crash:
                compared.add(name.removesuffix(".w"))
                if ours != ([call.registers[n] for n in row], machine.read(buffer, BUFFER)):
                    wrong.append(body)
    assert wrong == []
    assert {name for name in required if not {name, f"{name}s"} & compared} == set()


@pytest.mark.parametrize(
    ("cpu", "body", "registers", "expected"),
    [
        # The weight counts a write of the same value, and the distance an overwritten one.
        (
            "m4",
            "mov r0, r0; movs r0, #0; push {r1, r2}; pop {r0, r3}; cmp r0, r1; bx lr",
            {0: 0xFF, 1: 0x7, 2: 0xF0, 3: 0xF0},
            [(8, 0), (0, 8), ..., ..., (0, 0), (0, 0)],
        ),
        (
            "avr",
            "mov r2, r2\nmul r2, r3\nsts 0x400, r3\nlds r2, 0x400\ncp r2, r3\nret",
            {0: 0, 1: 0xFF, 2: 0x03, 3: 0x81},
            [(2, 0), (3 + 1, 3 + 7), ..., (2, 2), (0, 0), ...],
        ),
    ],
)
def test_each_sample_counts_the_bits_that_are_written(cpu, body, registers, expected, tmp_path):
    machine = assembled(cpu, tmp_path, [body])
    program, path = Program(machine, machine.symbol("f0").address, []), np.zeros(6, np.uint32)
    started(program, [registers]).run(path, is_pilot=True)
    samples = started(program, [registers]).samples(path)
    for sample, wanted in zip(samples[:, :, -1].tolist(), expected, strict=True):
        assert wanted is ... or tuple(sample) == wanted

    rows = [{n: random.Random(lane).getrandbits(8) for n in registers} for lane in range(50)]
    sums, samples = np.zeros((6, 2, 2)), started(program, rows).samples(path).astype(int)
    started(program, rows).run(path, sums=sums)
    assert (sums == np.stack([samples.sum(2), (samples**2).sum(2)], 2)).all()


def test_lanes_that_branch_apart_say_where(tmp_path):
    machine = assembled("m4", tmp_path, ["nop; cbz r0, 1f; nop; nop; 1: bx lr"])
    program, path = Program(machine, machine.symbol("f0").address, []), np.zeros(5, np.uint32)
    started(program, [{0: 1}]).run(path, is_pilot=True)
    for rows in [{0: 1}, {0: 0}], [{0: 0}]:
        with pytest.raises(DivergedError) as error:
            started(program, rows).run(path)
        assert error.value.index == 1
