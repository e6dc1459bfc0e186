"""The claims that are made of anyone's ELF, and of our own firmware."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from pymukummer import comb, kummer
from pymukummer.encoding import ELEMENT_SIZE, decode, encode, integer, le
from pymukummer.errors import InputError
from pymukummer.field import FQ, ConcreteField
from pymukummer.operations import OPERATIONS, Form, Operation, Part, pick
from pymukummer.operations.answers import Answer, projective
from pymukummer.operations.draw import Inputs

from ...devices.elf.emulated import OUR_MAP, ElfDevice
from ...devices.elf.mapfile import read_function
from ...sim.machine import Machine
from ...toolchain.build import Build
from .deciding import Arithmetic, Claim, ConstantTime, vector_inputs
from .functions import is_provable
from .invariants import LADDERS, SQUARES
from .loops import LadderProof, SquaresProof
from .wide_ladder import WIDE_STEP, prove_wide_ladder

_SECONDS = 30  # of simulated time, for one call


@dataclass(frozen=True)
class Subject:
    title: str
    options: tuple[str, ...]  # that name it on the command line
    claims: list[Claim]
    notes: tuple[str, ...] = ()  # on what is left out


def subject_of(elf: Path, map_file: Path, names: Sequence[str] | None = None) -> Subject:
    """The named operations of a map, or all those that something can be proved of."""
    device = ElfDevice(elf, map_file, _SECONDS)
    claims = _mapped_claims(device)
    if not claims:
        raise InputError(
            f"{map_file} has nothing to prove: no field operation, and none with a secret"
        )
    others = [name for name in device.map.functions if name not in claims and names is None]
    return Subject(
        f"{elf.name}, for the {device.machine.cpu.title}",
        ("--elf", str(elf), "--map", str(map_file)),
        pick(claims, names),
        (f"Nothing is claimed of {', '.join(others)}.",) if others else (),
    )


def firmware_subjects(build: Build, names: Sequence[str] | None = None) -> list[Subject]:
    """Our firmware, in the build's profile or, if it names none, in each."""
    images = [each.compile() for each in build.in_each_profile()]
    claims = [firmware_claims(image.elf) for image in images]
    pick({name: None for each in claims for name in each}, names)  # refuses a name that none has
    note = (
        "Its loops are compiled C, so one square and one ladder step are proved, and not the loops."
    )
    return [
        Subject(
            f"Our firmware for the {image.board.title}: {image.description}",
            ("--target", build.target, *image.build.arguments),
            [claim for name, claim in each.items() if names is None or name in names],
            () if _LADDER_STEPS.name in each else (note,),
        )
        for image, each in zip(images, claims, strict=True)
    ]


def _mapped_claims(device: ElfDevice) -> dict[str, Claim]:
    """A proof of arithmetic shows constant time too, so no operation gets both claims."""
    claims: dict[str, Claim] = {}
    for name, function in device.map.functions.items():
        if is_provable(function.operation):
            claims[name] = Arithmetic(device, function)
        elif function.operation.secrets:
            claims[name] = ConstantTime(device, function)
    return claims


def firmware_claims(elf: Path) -> dict[str, Claim]:
    """On a program that holds our library: its map's claims, and those on the rest of backend.h."""
    device = ElfDevice(elf, OUR_MAP, _SECONDS, skip_absent=True)
    machine, claims = device.machine, _mapped_claims(device)

    def add(operation: Operation, symbol: str, *arguments: str, **options: Any) -> None:
        table = {"symbol": symbol, "arguments": list(arguments), "aliased": True}
        function = read_function(operation, {operation.name: table}, machine)
        device.map.functions[operation.name] = function
        claims[operation.name] = Arithmetic(device, function, **options)

    if "mk_ladder_step_begin" in machine.executable.symbols:
        backend = machine.cpu.toolchain.backends[-1]
        del claims["xdbladd"]  # the proof of the loop has that of a step within it
        add(
            _SQR_TIMES,
            "mk_fe_sqr_times",
            *("r", "a", "int more + 1"),
            proof=partial(_prove_squares, backend),
            vectors=_two_squares,
            most={"more": 3},
        )
        add(
            _LADDER_STEPS,
            "mk_ladder_steps",
            *("p || q -> doubled || sum", "wrapped", "scalar", "int more + 1"),
            proof=partial(_prove_ladder, backend),
            vectors=_two_steps,
            most={"more": 2},
        )
    if WIDE_STEP in machine.executable.symbols and "xdbladd" in claims:
        claims["xdbladd"] = Arithmetic(device, claims["xdbladd"].function, proof=prove_wide_ladder)
    if "mk_comb_add" in machine.executable.symbols:
        slots = "weighted || p || scratch[32] -> r || scratch[96]"
        add(_COMB_ADD, "mk_comb_add", slots, vectors=partial(vector_inputs, OPERATIONS["comb_add"]))
    if "mk_arithmetic_steps" in machine.executable.symbols:
        # It has its own copies of four operations. Each is run as a program of one step.
        for opcode, name in enumerate(("field_mul", "field_add", "field_sub", "field_sqr")):
            operation = replace(row := OPERATIONS[name], name=f"{name}_step")
            slots = " || ".join(part.name for part in row.inputs) + " -> r"
            program = f"hex {opcode:02x} 00 00 01 ff 00 00 00"
            vectors = partial(vector_inputs, row)
            add(operation, "mk_arithmetic_steps", slots, program, "size_t 0", vectors=vectors)
    return dict(sorted(claims.items(), key=lambda item: item[1].function.operation.layer))


def _prove_squares(backend: str, machine: Machine) -> str:
    for is_aliased in (False, True):
        SquaresProof(machine, SQUARES[backend], is_aliased).prove()
    return "for all inputs below 2^128 and 1 to 255 squares, apart and in place"


def _prove_ladder(backend: str, machine: Machine) -> str:
    LadderProof(machine, LADDERS[backend]).prove()
    return (
        "for all inputs below 2^128 and every scalar of 1 to 65,535 bits, up to each point's scale"
    )


# --- The routines of backend.h that the table of operations lacks, or has only a part of ---


def _sqr_times(F: ConcreteField, a: bytes, more: bytes) -> Answer:
    (x,) = decode(F, a)
    for _ in range(more[0] + 1):
        x = F.reduce(x**2)
    return Answer((encode(F, (x,)),))


def _ladder_steps(
    F: ConcreteField, p: bytes, q: bytes, wrapped: bytes, scalar: bytes, more: bytes
) -> Answer:
    V1, V2 = decode(F, p), decode(F, q)
    for bit in kummer.scalar_bits(integer(scalar), more[0] + 1):
        V1, V2 = F.cswap(bit, *kummer.xdbladd(F, *F.cswap(bit, V1, V2), decode(F, wrapped)))
    return projective(F, V1, V2)


def _comb_add(F: ConcreteField, weighted: bytes, p: bytes) -> Answer:
    return Answer((encode(F, comb.add_mixed(F, decode(F, weighted), decode(F, p))),))


def _like(
    name: str,
    model: Callable[..., Answer],
    inputs: Sequence[Part] = (),
    outputs: Sequence[Part] = (),
) -> Operation:
    """An operation of the table, with further inputs or other outputs."""
    row = OPERATIONS[name]
    return replace(
        row,
        name=model.__name__.removeprefix("_"),
        inputs=(*row.inputs, *inputs),
        outputs=tuple(outputs) or row.outputs,
        model=partial(model, FQ),
        model_on=model,
    )


_MORE = Part("more", 1, Form.INTEGER)  # how many squares or steps follow the first
_SQR_TIMES = _like("field_sqr", _sqr_times, [_MORE])
_LADDER_STEPS = _like("xdbladd", _ladder_steps, [Part("scalar", 32, Form.INTEGER), _MORE])
_COMB_ADD = _like("comb_add", _comb_add, outputs=[Part("r", 10 * ELEMENT_SIZE, Form.ELEMENTS)])


def _two_squares() -> Iterator[Inputs]:
    for inputs in vector_inputs(OPERATIONS["field_sqr"]):
        yield *inputs, le(1, 1)


def _two_steps() -> Iterator[Inputs]:
    """One step computes some things that only the next one reads."""
    for inputs in vector_inputs(OPERATIONS["xdbladd"]):
        yield *inputs, le(0, 32), le(1, 1)
