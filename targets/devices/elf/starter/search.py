"""Finding what each function does: by trying it, and failing that by its name."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pymukummer.encoding import ELEMENT_SIZE
from pymukummer.operations import OPERATIONS, Layer
from pymukummer.schemes import Scheme

from ....sim.machine import Machine
from ....toolchain.executable import Symbol
from ....toolchain.prototypes import read_prototypes
from ...maps.representation import Representation, read_representation
from ...maps.tables import Table, read_map_table
from ..emulated import OUR_MAP
from ..sealed import as_built
from .arrangements import arrangements, likely_arguments, usual_arguments
from .choosing import Choice, choose
from .footprints import Footprint, fillings, footprints
from .naming import Naming, naming
from .storage import limb_layouts, variations
from .trials import Candidate, Guess, callable_as, complete, confirm

SECONDS = 40  # of CPU time, for trying the functions. After that only their names are read.

_LIMB_FUNCTION = 100_000  # Limbs are worked out from functions with fewer instructions than this.


class _Way(NamedTuple):
    """One way to store the values of one operation."""

    rank: int  # 0 for the plainest
    keys: Table
    representation: Representation


def search(
    elf: Path,
    progress: Callable[[int, int], object] = lambda done, total: None,
    seconds: float = SECONDS,
) -> Choice:
    machine, prototypes = Machine(elf), read_prototypes(elf)
    searcher = _Searcher(machine, time.process_time() + seconds)
    # If time runs out, the functions that are left are the least likely ones.
    symbols = sorted(
        machine.executable.functions, key=lambda f: (not naming(f.name), not f.is_global)
    )
    candidates = [Candidate(machine, symbol, prototypes.get(symbol.address)) for symbol in symbols]
    found: dict[Symbol, Guess | None] = {}
    untried = 0
    for done, candidate in enumerate(candidates):
        progress(done, len(candidates))
        ours = searcher.by_our_map(candidate)
        found[candidate.symbol] = ours or searcher.by_trial(candidate, searcher.plain_ways)
        untried += searcher.is_late

    unknown = [candidate for candidate in candidates if not found[candidate.symbol]]
    # The search for limbs is slow, and a program seldom has two fields.
    has_field = any(g and g.operation.layer is Layer.FIELD and g.naming for g in found.values())
    ways = searcher.ways_with_limbs([c for c in unknown if not has_field or _is_of_the_field(c)])
    if ways:
        found |= {candidate.symbol: searcher.by_trial(candidate, ways) for candidate in unknown}

    # The field is common to all schemes, so only the layers above it say which scheme is here.
    done_here = (guess.operation for guess in found.values() if guess)
    schemes = Counter(each.scheme for each in done_here if each.layer > Layer.SCALAR)
    guesses = []
    for candidate in candidates:
        guess, named = found[candidate.symbol], naming(candidate.symbol.name)
        if named and not (guess and not named.overrules(guess.operation)):
            guess = searcher.by_name(candidate, named, guess, ways, schemes)
        guesses += [guess] if guess else []
    return choose(guesses, untried)


class _Searcher:
    def __init__(self, machine: Machine, deadline: float) -> None:
        self._machine, self._deadline = machine, deadline
        built = (as_built(o, machine.executable.symbols) for o in OPERATIONS.values())
        # An output that is part of a longer one must not claim the longer one's function.
        self._operations = sorted(built, key=lambda operation: -operation.output_size)
        self._fillings = fillings(self._operations)
        self._footprints: dict[Symbol, list[Footprint]] = {}
        self._our_map = read_map_table(OUR_MAP)
        self.plain_ways = self._ways({})

    @property
    def is_late(self) -> bool:
        return time.process_time() > self._deadline

    def by_our_map(self, candidate: Candidate) -> Guess | None:
        """A function of our own library is tried first in the way that our map calls it."""
        for operation in self._operations:
            table = self._our_map.get(operation.name, {})
            if table.get("symbol") == candidate.symbol.name and not self.is_late:
                keys = {key: table[key] for key in ("arguments", "misaligned") if key in table}
                return confirm(candidate, operation, keys)
        return None

    def by_trial(self, candidate: Candidate, ways: Sequence[_Way]) -> Guess | None:
        """The first guess that the model bears out, trying what the name suggests first."""
        named, tried, partial = naming(candidate.symbol.name), set(), None
        for footprint in self._footprints_of(candidate):
            fitting = [
                (way, arrangement)
                for way in ways
                for arrangement in arrangements(way.representation, footprint)
            ]
            fitting.sort(key=lambda f: not (named and named.fits(f[0].representation.operation)))
            for way, arrangement in fitting:
                key = id(way), footprint.kinds, repr(arrangement)
                if key in tried or self.is_late:
                    continue
                tried.add(key)
                table = complete(candidate, way.representation, footprint.kinds, arrangement)
                if guess := table and _confirmed(candidate, way, table):
                    if guess.is_confirmed:
                        return guess
                    partial = partial or guess
            if partial:
                break
        return partial

    def ways_with_limbs(self, unknown: Sequence[Candidate]) -> list[_Way]:
        """The ways of the layout of limbs that explains the most of these functions, if any does.

        A sum comes out right in any radix, so no one function can be trusted to show it.
        """
        by_size: dict[int, list[Candidate]] = {}
        for candidate in unknown:
            for footprint in self._footprints.get(candidate.symbol, ())[:1]:
                sizes = {max(use.read, use.written) for use in footprint.uses} - {0}
                size = max((use.written for use in footprint.uses), default=0)
                is_like = size > ELEMENT_SIZE and all(size - 8 < each <= size for each in sizes)
                if is_like and footprint.call.instructions < _LIMB_FUNCTION:
                    by_size.setdefault(size, []).append(candidate)
        explained = []
        for size, candidates in by_size.items():
            for limbs in limb_layouts(size):
                ways = self._ways(limbs, Layer.FIELD)
                tried = (self.by_trial(candidate, ways) for candidate in candidates)
                if guesses := [guess for guess in tried if guess and guess.is_confirmed]:
                    explained.append((limbs, guesses))
        most = max((len(guesses) for _, guesses in explained), default=0)
        # The first two are the signed and the unsigned limbs of one radix, if both will do.
        best = list(islice((each for each in explained if len(each[1]) == most), 2))
        best.sort(key=lambda each: sum(not a.is_right for g in each[1] for a in g.answers))
        return self._ways(best[0][0]) if best else []

    def by_name(
        self,
        candidate: Candidate,
        named: Naming,
        other: Guess | None,
        limb_ways: Sequence[_Way],
        schemes: Counter[Scheme],
    ) -> Guess:
        """The likeliest table for a function that no trial showed to do what its name says."""
        ways = [
            way
            for way in (*self.plain_ways, *limb_ways)
            if way.rank == 0 and named.fits(way.representation.operation)
        ]
        ways.sort(key=lambda way: -schemes[way.representation.operation.scheme])
        fitting = [
            (way, arguments)
            for way in ways
            for footprint in self._footprints.get(candidate.symbol, ())
            if (arguments := likely_arguments(way.representation, footprint))
            and callable_as(
                candidate, way.representation.operation, {"arguments": arguments, **way.keys}
            )
        ]
        usual = [(way, usual_arguments(way.representation.operation)) for way in ways]
        for way, arguments in [] if other or self.is_late else [*fitting[:2], *usual]:
            if guess := _confirmed(candidate, way, {"arguments": arguments}):
                return guess

        way, arguments = (fitting or usual)[0]
        operation, declared = way.representation.operation, candidate.declared
        table = {"arguments": arguments, **way.keys}
        if operation.has_status and not (declared and not declared.returns and operation.outputs):
            is_bool = bool(declared and declared.returns_bool)
            table |= {"returns": "uint8" if is_bool else "int", "ok": int(is_bool)}
        if other:
            failure = f"it computes {other.operation.name}"
        elif self.is_late and candidate.symbol not in self._footprints:
            failure = "there was no time to try it"
        else:
            failure = "no way of calling it gave the model's answers"
        return Guess(candidate, operation, table, failure, fits=bool(fitting or other))

    def _ways(self, limbs: Table, layer: Layer | None = None) -> list[_Way]:
        ways = [
            _Way(rank, keys, read_representation(operation, {}, keys))
            for operation in self._operations
            if layer in (None, operation.layer)
            for rank, keys in enumerate(variations(operation, limbs))
        ]
        return sorted(ways, key=lambda way: way.rank)

    def _footprints_of(self, candidate: Candidate) -> Iterator[Footprint]:
        """Each one costs a run, so they are made as they are needed, and kept."""
        machine, symbol, declared = candidate
        if symbol in self._footprints or self.is_late:
            yield from self._footprints.get(symbol, ())
            return
        kept = self._footprints[symbol] = []
        is_likely = symbol.is_global or bool(naming(symbol.name))
        for footprint in footprints(machine, symbol, declared, self._fillings, is_likely=is_likely):
            kept.append(footprint)
            yield footprint
            if self.is_late:
                return


def _is_of_the_field(candidate: Candidate) -> bool:
    named = naming(candidate.symbol.name)
    return bool(named and named.operation.layer is Layer.FIELD and candidate.symbol.is_global)


def _confirmed(candidate: Candidate, way: _Way, found: Table) -> Guess | None:
    arguments = list(found["arguments"])
    while arguments and not arguments[-1]:
        arguments.pop()
    # With no prototype, an unused argument means that an integer's width is wrong.
    if not (candidate.declared or all(arguments)):
        return None
    table = {"arguments": [text or "size_t 0" for text in arguments], **way.keys}
    if coordinates := {**way.keys.get("coordinates", {}), **found.get("coordinates", {})}:
        table["coordinates"] = coordinates
    return confirm(candidate, way.representation.operation, table)
