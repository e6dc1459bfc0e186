"""The slot allocator and the C interpreter, on random formulas."""

import ctypes
import re
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pymukummer import kummer
from pymukummer.analysis.tape import ChainTape
from pymukummer.field import FQ
from pymukummer.params import GENERATOR, Q
from tools.builds.host_library import LIBRARY, compiled
from tools.generate.accumulator import LONGEST_SUM, accumulate
from tools.generate.library import files
from tools.generate.slots import Program

OPCODES = re.findall(r"^    MK_(\w+)", (LIBRARY / "interpreter.h").read_text(), re.M)
GUARD = b"\xa5" * 16
ELEMENTS = st.sampled_from([0, 1, Q - 1, Q, 2**128 - 1]) | st.integers(0, 2**128 - 1)


@cache
def interpreter():
    names = ("interpreter.c", "bytes.c", "backend/portable/field.c", "backend/portable/compound.c")
    sources = [*(LIBRARY / name for name in names), Path(__file__).with_name("blank_tables.c")]
    return ctypes.CDLL(compiled(sources, "-O1", "-shared", "-fPIC"))


def run(program, elements, bits):
    constants = (ctypes.c_char * 16 * 256).in_dll(interpreter(), "mk_constants")
    code = bytearray()
    for row, (op, r, a, b, _) in enumerate(program.steps):
        if op == "load":
            constants[row].raw, a = a.to_bytes(16, "little"), row
        if op == "mul_small":
            b, a = divmod(b, 256)
        number, copy = OPCODES.index(op.upper()), OPCODES.index("COPY")
        code += bytes([8 * r + min(number, copy), a, b + 16 * max(number - copy, 0)])  # as MK_STEP
    given = b"".join(x.to_bytes(16, "little") for x in elements)
    memory = ctypes.create_string_buffer(given + GUARD * (program.slots + 1 - len(elements)))
    packed = sum(bit << i for i, bit in enumerate(bits))
    packed = interpreter().mk_interpret(memory, bytes(code), packed) & 0xFF
    slots = [memory.raw[16 * i : 16 * i + 16] for i in range(program.slots + 1)]
    assert slots.pop() == GUARD
    return [int.from_bytes(slot, "little") % Q for slot in slots], packed


@settings(max_examples=300)
@given(st.lists(ELEMENTS, min_size=1, max_size=6), st.randoms(use_true_random=True))
def test_random_formulas(values, random):
    """Any value may be an operand twice, an output several times, or never used."""
    F, bit_values = ChainTape(), [random.getrandbits(1) for _ in range(random.randint(1, 3))]
    elements, bits = [F.element(x) for x in values], [F.bit(b) for b in bit_values]
    inputs = elements + bits

    def x():
        return random.choice(elements[-random.choice([1, 3, 99]) :])

    def bit():
        return random.choice(bits[-4:])

    new_elements = [
        lambda: x() + x(),
        lambda: x() - x(),
        lambda: x() * x(),
        lambda: -x(),
        lambda: x() ** 2,
        lambda: x() * random.randint(-65535, 65535),
        lambda: F.constant(random.choice([0, 1, random.randrange(Q)])),
        lambda: F.select(random.choice([bit(), bit(), 0, 1]), x(), x()),
    ]
    new_bits = [
        lambda: F.lsb(x()),
        lambda: F.is_zero(x()),
        lambda: bit() & bit(),
        lambda: bit() | bit(),
        lambda: bit() ^ random.choice([bit(), 1]),
    ]
    for _ in range(random.randint(0, 40)):
        if random.random() < 0.2:
            bits.append(random.choice(new_bits)())
        else:
            elements.append(random.choice(new_elements)())
    outputs = [x() for _ in range(random.randint(1, 7))]
    output_bits = [bit() for _ in range(random.randint(0, 3))]

    slots, packed = run(Program(inputs, outputs + output_bits), values, bit_values)
    assert slots[: len(outputs)] == [F.value(y) for y in outputs]
    assert packed == sum(F.value(b) << i for i, b in enumerate(output_bits))


@given(st.permutations(range(6)))
def test_outputs_that_permute_the_inputs(order):
    inputs = ChainTape().vector("x", 6)
    program = Program(inputs, [inputs[i] for i in order])
    assert run(program, range(6), [])[0][:6] == order
    assert program.slots <= 7


def test_a_run_of_squarings_is_one_step():
    F = ChainTape()
    x = F.element(12345)
    program = Program([x], [F.inv(x)])
    assert run(program, [12345], [])[0][0] == pow(12345, -1, Q)
    assert len(program.steps) < 25
    assert program.slots == 4


@given(st.randoms(use_true_random=True))
def test_an_accumulator_gives_the_same_and_keeps_its_sums_short(random):
    F = ChainTape()
    inputs = [F.element(random.randrange(Q)) for _ in range(3)]
    values = list(inputs)
    for _ in range(40):
        a, b = random.sample([values[-1], random.choice(random.choice([inputs, values]))], 2)
        values.append(random.choices([a + b, a - b, a * b, a * a], [9, 9, 1, 1])[0])
    outputs = [values[-1], *random.choices(values, k=2)]

    slot, x, terms, passed = dict(enumerate(map(F.value, inputs))), None, 0, None
    for name, places, _ in accumulate(Program(inputs, outputs).steps[:-1], len(outputs)):
        if name in ("PUT", "PASS"):
            slot[places[0]], terms = x % Q, 0
            passed = places[0] if name == "PASS" else None
            continue
        a, b = slot[places[0]], slot[places[-1]]
        if passed is not None:
            assert name == "PRODUCT"
            del slot[passed]
            passed = None
        if name in ("GET", "PRODUCT"):
            x = a if name == "GET" else a * b
        else:
            x, terms = {"PLUS": x + a, "MINUS": x - a, "TAKE_FROM": a - x}[name], terms + 1
        assert terms <= LONGEST_SUM
    assert [slot[i] for i in range(3)] == [F.value(y) for y in outputs]


def test_too_many_bits_are_refused():
    F = ChainTape()
    inputs = F.vector("x", 9)
    with pytest.raises(ValueError, match="more than 8 bits"):
        Program(inputs, [F.lsb(x) for x in inputs])


def test_generated_files_are_fresh():
    stale = [path.name for path, text in files().items() if path.read_text() != text]
    assert not stale, "run make generate-library"


def test_the_comments_of_the_generated_c_compute_what_the_model_does():
    """An auditor reads the comments, so run those of `project` as if they were the program."""
    source = (LIBRARY / "formulas.c").read_text()
    body = source.partition("mk_formula_project[]")[2].partition("};")[0]
    values = vars(FQ.curve) | {"P": GENERATOR}
    *steps, end = re.findall(r"/\* (.*) \*/", body)
    for step in steps:
        if " = " in step:
            exec(step.partition(";")[0].replace("^", "**"), values)
    results = eval(end.removeprefix("return "), values)
    assert [x % Q for x in results] == [x % Q for x in kummer.project(FQ, GENERATOR)]
