"""The bytes that a firmware file puts in memory, by address."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

from ..errors import InputError
from ..plumbing.text import listed

MAX_SIZE = 64 * 2**20  # of an image, with its gaps
ADDRESS_SPACE = range(2**32)
ERASED = b"\xff"

# Within one flash, gaps are seldom this wide. EEPROM, fuses and option bytes lie further away.
_WIDEST_GAP = 256 * 2**10


class Region(NamedTuple):
    """Consecutive bytes, and the address of the first."""

    address: int
    data: bytes

    @property
    def span(self) -> range:
        return range(self.address, self.address + len(self.data))

    def within(self, span: range) -> "Region":
        start = max(span.start - self.address, 0)
        return Region(self.address + start, self.data[start : max(span.stop - self.address, 0)])


def overlap(a: range, b: range) -> range:
    return range(max(a.start, b.start), min(a.stop, b.stop))


def size(span: range) -> int:
    """On a 32-bit Python, `len` fails for half of the address space or more."""
    return span.stop - span.start


def spelled(span: range) -> str:
    """A range of addresses as the command line takes it, with the end excluded."""
    return f"{span.start:#x}:{span.stop:#x}"


@dataclass(frozen=True)
class Contents:
    regions: tuple[Region, ...]  # in order of address, with a gap between any two
    # Addresses whose bytes other tools would read differently, each with the explanation.
    doubts: tuple[tuple[range, str], ...] = ()

    @classmethod
    def of(cls, pieces: Iterable[tuple[int, bytes | bytearray]]) -> Self:
        """Join pieces that come in any order. They may overlap where their bytes are the same."""
        runs: list[tuple[int, list[bytes | bytearray]]] = []
        end = -1
        for address, data in sorted(pieces, key=lambda piece: piece[0]):
            if address > end:
                runs.append((address, []))
            elif address < end:
                known = _last_bytes(runs[-1][1], end - address)[: len(data)]
                if not data.startswith(known):
                    offset = next(i for i, byte in enumerate(known) if byte != data[i])
                    raise InputError(f"two different bytes overlap at {address + offset:#x}")
                address, data = end, data[len(known) :]
            if data:
                runs[-1][1].append(data)
            end = address + len(data)
        if end > ADDRESS_SPACE.stop:
            raise InputError(f"its bytes reach {end - 1:#x}, but an address has 32 bits")
        return cls(tuple(Region(address, b"".join(parts)) for address, parts in runs if parts))

    @property
    def span(self) -> range:
        """From the first byte to the last."""
        return range(self.regions[0].address, self.regions[-1].span.stop)

    def within(self, *spans: range) -> Self:
        parts = [region.within(span) for span in spans for region in self.regions]
        return type(self)(tuple(part for part in parts if part.data), self.doubts)

    def without(self, span: range) -> Self:
        return self.within(range(span.start), range(span.stop, ADDRESS_SPACE.stop))

    def gaps(self, span: range) -> Iterator[range]:
        """The parts of this range that hold nothing."""
        start = span.start
        for region in self.within(span).regions:
            if start < region.address:
                yield range(start, region.address)
            start = region.span.stop
        if start < span.stop:
            yield range(start, span.stop)

    def read(self, span: range) -> bytes:
        """What this range of flash holds once it has been erased and programmed."""
        if size(span) > MAX_SIZE:
            raise InputError(f"an image may have at most {MAX_SIZE:,} bytes, not {size(span):,}")
        for doubtful, explanation in self.doubts:
            if overlap(span, doubtful):
                raise InputError(explanation)
        erased = [(gap.start, ERASED * len(gap)) for gap in self.gaps(span)]
        return b"".join(data for _, data in sorted([*self.within(span).regions, *erased]))

    def require_one_memory(self, advice: str) -> None:
        """Raise InputError if some regions are far from the rest. `{}` in the advice is a range."""
        groups = [self.regions[0].span]
        for before, region in pairwise(self.regions):
            if region.address - before.span.stop > _WIDEST_GAP:
                groups.append(region.span)
            groups[-1] = range(groups[-1].start, region.span.stop)
        if len(groups) > 1:
            names = [f"{spelled(group)} ({size(group):,} bytes)" for group in groups]
            raise InputError(
                f"the file holds regions that lie far apart, as flash and EEPROM or fuses do:"
                f" {listed(names, 6)}. {advice.format(spelled(max(groups, key=size)))}"
            )


def _last_bytes(parts: list[bytes | bytearray], count: int) -> bytes:
    tail = []
    for part in reversed(parts):
        tail.append(part[-count:])
        count -= len(part)
        if count <= 0:
            break
    return b"".join(reversed(tail))
