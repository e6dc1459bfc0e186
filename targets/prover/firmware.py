"""What is proved of our own firmware: its routines, loops, tables and whole functions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pymukummer import comb, kummer
from pymukummer.encoding import ELEMENT_SIZE, decode, encode, integer, integers, le
from pymukummer.field import FQ, ConcreteField
from pymukummer.operations import OPERATIONS, Form, Layer, Operation, Part, Role, operation_of, pick
from pymukummer.operations.answers import Answer, projective
from pymukummer.operations.draw import Inputs
from pymukummer.params import COFACTOR, N
from pymukummer.schemes import MUKUMMER

from ..devices.elf.emulated import OUR_MAP, ElfDevice
from ..devices.elf.mapfile import read_function
from ..toolchain.build import Build, Image
from .claims.functions import prove_function
from .claims.invariants import LADDERS, SQUARES
from .claims.loops import MOST_BITS, MOST_SQUARES, LadderProof, SquaresProof
from .claims.routine import Routine, Theorem
from .claims.scalars import prove_scalar_function
from .claims.subjects import Subject, mapped_routines
from .claims.tables import CLAIM, TABLES, check_tables
from .claims.trials import SECONDS, vector_inputs
from .claims.wide_ladder import WIDE_STEP, prove_wide_ladder
from .whole import keccak
from .whole.equivalence import prove_whole

_LOOP_LABEL = "mk_ladder_step_begin"
_RAW_LADDER = "mk_scalarmult"
_OWN_ARITHMETIC = "mk_arithmetic_steps"


def firmware_subjects(build: Build, names: Sequence[str] | None = None) -> list[Subject]:
    """Our firmware, in the build's profile or, if it names none, in each."""
    images = [each.compile() for each in build.in_each_profile()]
    devices = [ElfDevice(image.elf, OUR_MAP, SECONDS, skip_absent=True) for image in images]
    routines = [firmware_routines(d, image.build) for d, image in zip(devices, images, strict=True)]
    tables = [CLAIM for device in devices if TABLES in device.machine.executable.symbols]
    # This refuses a name that no profile has.
    pick(dict.fromkeys([*(name for each in routines for name in each), *tables]), names)
    return [_subject(*each, names) for each in zip(images, devices, routines, strict=True)]


def _subject(
    image: Image, device: ElfDevice, routines: dict[str, Routine], names: Sequence[str] | None
) -> Subject:
    chosen = [routine for name, routine in routines.items() if names is None or name in names]
    symbols, notes = device.machine.executable.symbols, []
    if _LOOP_LABEL not in symbols:
        notes.append(
            "Its loops are compiled C, so one square and one ladder step are proved, and not the"
            " loops."
        )
    public = [
        name for name, f in device.map.functions.items() if f.operation.layer is Layer.PROTOCOL
    ]
    tested = [name for name in public if name not in routines or not routines[name].method]
    if tested := [name for name in tested if names is None or name in names]:
        notes.append(f"In this build, the results of {', '.join(tested)} are not proved.")
    has_tables = TABLES in symbols and (names is None or CLAIM in names)
    return Subject(
        f"Our firmware for the {image.board.title}: {image.description}",
        ("--target", image.build.target, *image.build.arguments),
        chosen,
        tuple(notes),
        data_checks=(partial(check_tables, device.machine),) if has_tables else (),
    )


def firmware_routines(device: ElfDevice, build: Build) -> dict[str, Routine]:
    """For a program that holds our library: its map's routines, and the rest of its headers'."""
    routines = {name: each[0] for name, each in mapped_routines(device).items()}
    machine, symbols = device.machine, device.machine.executable.symbols

    def add(operation: Operation, symbol: str, *arguments: str, **options: Any) -> None:
        if symbol in symbols:
            table = {"symbol": symbol, "arguments": list(arguments), "aliased": True}
            table["misaligned"] = operation.layer is Layer.SCALAR
            function = read_function(operation, {operation.name: table}, machine)
            options.setdefault("method", prove_function)
            routines[operation.name] = Routine(device, function, **options)

    if WIDE_STEP in symbols and "xdbladd" in routines:
        routines["xdbladd"] = replace(routines["xdbladd"], method=_prove_wide_ladder)
    slots = "weighted || p || scratch[32] -> r || scratch[96]"
    add(_COMB_ADD, "mk_comb_add", slots, vectors=partial(vector_inputs, OPERATIONS["comb_add"]))
    # The M4's interpreter has its own copies of four operations. Each runs as a one-step program.
    for opcode, name in enumerate(("field_mul", "field_add", "field_sub", "field_sqr")):
        operation = replace(row := OPERATIONS[name], name=f"{name}_step")
        slots = " || ".join(part.name for part in row.inputs) + " -> r"
        program = f"hex {opcode:02x} 00 01 ff 00 ff"
        add(
            operation,
            _OWN_ARITHMETIC,
            slots,
            program,
            "size_t 0",
            vectors=partial(vector_inputs, row),
        )

    if _LOOP_LABEL in symbols:
        backend = machine.cpu.toolchain.backends[-1]
        del routines["xdbladd"]  # The proof of the loop has that of a step within it.
        add(
            _SQR_TIMES,
            "mk_fe_sqr_times",
            *("r", "a", "int more + 1"),
            method=partial(_prove_squares, backend),
            scope=f"all inputs, and 1 to {MOST_SQUARES} squares",
            vectors=_two_squares,
            largest={"more": 3},
        )
        add(
            _LADDER_STEPS,
            "mk_ladder_steps",
            *("p || q -> doubled || sum", "wrapped", "scalar", "int more + 1"),
            method=partial(_prove_ladder, backend, not build.unchecked),
            scope=f"all inputs, and 1 to {MOST_BITS:,} bits",
            vectors=_two_steps,
            largest={"more": 2},
        )
        add(
            _PERMUTATION,
            keccak.PERMUTE,
            "state -> r",
            *("uint8 0", f"uint8 {keccak.ROUNDS}"),
            method=keccak.prove_permutation,
        )
        add(_REDUCE_SHORT, "mk_scalar_reduce", "r", "s", method=prove_scalar_function)
        add(_TIMES_COFACTOR, "mk_scalar_times_cofactor", "r", "d", method=prove_scalar_function)
        for name, function in device.map.functions.items():
            if function.operation.layer is Layer.SCALAR:
                routines[name] = Routine(
                    device, function, prove_scalar_function, largest={"r": N - 1}
                )
        routines |= _whole_functions(device, build, routines)
    return dict(sorted(routines.items(), key=lambda item: item[1].operation.layer))


def _whole_functions(
    device: ElfDevice, build: Build, parts: dict[str, Routine]
) -> dict[str, Routine]:
    """The public functions that call only routines for which there are contracts."""
    symbols, whole = device.machine.executable.symbols, dict[str, Routine]()
    if build.countermeasures or _OWN_ARITHMETIC in symbols:
        return whole
    callees = {routine.function.entry.name: routine for routine in parts.values()}
    if not build.unchecked:  # The ladder's proof then covers its second entry too.
        callees["mk_ladder_echoed"] = callees["mk_ladder_steps"]
    for name, function in device.map.functions.items():
        operation = function.operation
        uses_generator = operation.role not in (None, Role.DH_EXCHANGE)
        is_signature = operation.role in (Role.SIGN, Role.VERIFY)
        if (
            (operation.role or operation.symbol == _RAW_LADDER)
            and not (uses_generator and TABLES in symbols)
            and not (is_signature and operation.scheme is not MUKUMMER)
        ):
            keygen = operation_of(operation.scheme, Role.KEYGEN).name
            key_maker = whole[keygen] if operation.role is Role.SIGN else None
            scope = None if operation.secrets else "the inputs that its results are proved for"
            whole[name] = Routine(
                device, function, partial(prove_whole, key_maker=key_maker), scope, callees
            )
    return whole


def _prove_wide_ladder(routine: Routine) -> Theorem:
    return Theorem(prove_wide_ladder(routine.machine))


def _prove_squares(backend: str, routine: Routine) -> Theorem:
    for is_aliased in (False, True):
        SquaresProof(routine.machine, SQUARES[backend], is_aliased).prove()
    statement = f"for all inputs below 2^128 and 1 to {MOST_SQUARES} squares, apart and in place"
    return Theorem(statement, is_repeatable=True)


def _prove_ladder(backend: str, has_echo: bool, routine: Routine) -> Theorem:
    LadderProof(routine.machine, LADDERS[backend], has_echo).prove()
    return Theorem(
        f"for all inputs below 2^128 and every scalar of 1 to {MOST_BITS:,} bits, up to each"
        f" point's scale{'; the same for mk_ladder_echoed, with its echo' if has_echo else ''}"
    )


# --- The routines that the table of operations lacks, or has only a part of ---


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


def _keccak_permute(F: ConcreteField, state: bytes) -> Answer:
    lanes: list[Any] = keccak.permutation(integers(state, 8))
    return Answer((b"".join(le(lane, 8) for lane in lanes),))


def _scalar_reduce_short(F: ConcreteField, s: bytes) -> Answer:
    return Answer((le(integer(s) % N, 32),))


def _scalar_times_cofactor(F: ConcreteField, d: bytes) -> Answer:
    return Answer((le(COFACTOR * integer(d) % N, 32),))


def _like(
    name: str,
    model: Callable[..., Answer],
    inputs: Sequence[Part] = (),
    outputs: Sequence[Part] = (),
) -> Operation:
    """An operation of the table, with another model, and other inputs or outputs."""
    row = OPERATIONS[name]
    inputs = tuple(inputs) or row.inputs
    return replace(
        row,
        name=model.__name__.removeprefix("_"),
        inputs=inputs,
        outputs=tuple(outputs) or row.outputs,
        model=partial(model, FQ),
        model_on=model,
        random=lambda draw: tuple(draw.bytes(part.size or 0) for part in inputs),
        secrets=tuple(part.name for part in inputs if part is not _MORE),
        typical=lambda _, drawn: drawn,
    )


_MORE = Part("more", 1, Form.INTEGER)  # So many squares or steps follow the first.
_SCALAR, _STATE = Part("scalar", 32, Form.INTEGER), Part("state", keccak.STATE_SIZE, Form.INTEGER)
_SQR_TIMES = _like("field_sqr", _sqr_times, [*OPERATIONS["field_sqr"].inputs, _MORE])
_LADDER_STEPS = _like("xdbladd", _ladder_steps, [*OPERATIONS["xdbladd"].inputs, _SCALAR, _MORE])
_COMB_ADD = _like("comb_add", _comb_add, outputs=[Part("r", 10 * ELEMENT_SIZE, Form.ELEMENTS)])
_PERMUTATION = _like("shake128", _keccak_permute, [_STATE], [replace(_STATE, name="r")])
_REDUCE_SHORT = _like("scalar_reduce", _scalar_reduce_short, [replace(_SCALAR, name="s")])
_TIMES_COFACTOR = _like("scalar_reduce", _scalar_times_cofactor, [replace(_SCALAR, name="d")])


def _two_squares() -> Iterator[Inputs]:
    for inputs in vector_inputs(OPERATIONS["field_sqr"]):
        yield *inputs, le(1, 1)


def _two_steps() -> Iterator[Inputs]:
    """One step computes some things that only the next one reads."""
    for inputs in vector_inputs(OPERATIONS["xdbladd"]):
        yield *inputs, le(0, 32), le(1, 1)
