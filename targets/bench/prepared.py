"""What `mk_verify_prepared` costs. It is no operation of the protocol, as its key is a table."""

from dataclasses import replace

from pymukummer.analysis.published import PREPARED, Cost
from pymukummer.comb import prepared
from pymukummer.operations import OPERATIONS

from ..sim.machine import Call, Machine, Sized
from ..toolchain.build import Image
from ..toolchain.executable import Section, read_executable
from .measure import Benchmark, WrongAnswerError, typical_case


class PreparedKey:
    """Our library in an emulator, with a table in the flash that follows it."""

    def __init__(self, image: Image, table: bytes) -> None:
        library = read_executable(image.library)
        end = max(section.stored_at + len(section.data) for section in library.sections)
        self.address = end + -end % 8
        added = Section("table", self.address, len(table), table, self.address, False, False)
        self.machine = Machine(replace(library, sections=(*library.sections, added)))

    def verify(self, message: bytes, signature: bytes, *, profile: bool = False) -> Call:
        self.machine.reset()
        place = self.machine.allocate
        arguments = Sized(self.address, 4), place(message), len(message), place(signature)
        return self.machine.call("mk_verify_prepared", *arguments, profile=profile).check()


def with_prepared(benchmark: Benchmark, image: Image, seed: str, *, profile: bool) -> Benchmark:
    """The large table's cost joins the figures, and the small one's the notes."""
    public, signature, message = typical_case(OPERATIONS["verify"], seed).inputs
    tables = {size: prepared.table(public, size) for size in ("large", "small")}
    calls = {}
    for size, table in tables.items():
        key = PreparedKey(image, table)
        calls[size] = key.verify(message, signature, profile=profile)
        if calls[size].value != 0 or key.verify(message + b"!", signature).value == 0:
            raise WrongAnswerError(f"{PREPARED} gives a wrong verdict with the {size} table")
    large, figures = calls["large"], benchmark.figures
    note = (
        f"{PREPARED} takes {len(tables['large']):,} more bytes of flash for its table. With the"
        f" small table, of {len(tables['small']):,}, it takes {calls['small'].cycles:,} cycles."
    )
    operations = figures.operations | {PREPARED: Cost(large.cycles, large.stack)}
    return replace(
        benchmark,
        figures=replace(figures, operations=operations),
        notes=(*benchmark.notes, note),
        functions=benchmark.functions | ({PREPARED: large.profile} if profile else {}),
    )
