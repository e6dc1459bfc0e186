"""The bytes that a linked ELF file puts in memory, and a copy of the file with more of them."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from typing import Any, NamedTuple

from elftools.common.exceptions import ELFError
from elftools.construct import ConstructError, Container
from elftools.elf.constants import P_FLAGS, SH_FLAGS
from elftools.elf.elffile import ELFFile

from ..errors import InputError
from .contents import ADDRESS_SPACE, Contents, Region, overlap

# The GNU tools give an AVR's RAM, EEPROM and fuses the addresses above its flash.
_FLASH = {"EM_AVR": range(0x800000)}


class _Stored(NamedTuple):
    """Where a section's bytes are."""

    span: range  # in memory, at the load address
    offset: int  # in the file
    segment: Any  # the header of the segment that holds it


@contextmanager
def _damage_as_input_error() -> Iterator[None]:
    try:
        yield
    except (ELFError, ConstructError, OverflowError, UnicodeError) as error:
        raise InputError(f"not a readable ELF file ({error})") from None


class ElfFile:
    def __init__(self, content: bytes) -> None:
        self._content = content
        with _damage_as_input_error():
            self._elf = ELFFile(io.BytesIO(content))
            if self._elf["e_type"] not in ("ET_EXEC", "ET_DYN"):
                raise InputError("the ELF is not a linked program: link it first")
            self._segments = [segment.header for segment in self._elf.iter_segments("PT_LOAD")]
            self._sections = sorted(self._stored_sections(), key=lambda section: section.offset)
        if not self._sections:
            raise InputError("the ELF has no section with bytes to load")
        self.flash = _FLASH.get(self._elf["e_machine"], ADDRESS_SPACE)
        self.contents = Contents.of(
            (span.start, content[offset : offset + len(span)]) for span, offset, _ in self._sections
        )

    def _stored_sections(self) -> Iterator[_Stored]:
        """The sections that objcopy would copy. A segment may also hold the ELF's own headers."""
        segments, total = self._segments, 0
        for section in self._elf.iter_sections():
            offset, size = section["sh_offset"], section["sh_size"]
            is_loaded = section["sh_flags"] & SH_FLAGS.SHF_ALLOC
            if not (size and is_loaded) or section["sh_type"] == "SHT_NOBITS":
                continue
            total += size
            if max(offset + size, total) > len(self._content):
                raise ELFError("it is cut short")
            homes = (s for s in segments if 0 <= offset - s.p_offset <= s.p_filesz - size)
            home = next(homes, None)
            address = home.p_paddr + offset - home.p_offset if home else section["sh_addr"]
            yield _Stored(range(address, address + size), offset, home)

    def _paddings(self) -> Iterator[_Stored]:
        """The bytes between two sections of one segment. Some programmers write those too."""
        for before, after in pairwise(self._sections):
            if before.segment and before.segment is after.segment:
                span = range(before.span.stop, after.span.start)
                yield _Stored(span, before.offset + len(before.span), before.segment)

    def has_in_segments(self, region: Region) -> bool:
        """Whether a programmer that writes the segments to erased flash gives it these bytes."""
        pieces, total = [], 0
        for segment in self._segments:
            shared = overlap(
                region.span, range(segment.p_paddr, segment.p_paddr + segment.p_filesz)
            )
            if shared:
                offset = segment.p_offset + shared.start - segment.p_paddr
                pieces.append((shared.start, self._content[offset : offset + len(shared)]))
                total += len(shared)
            if total > len(region.data):  # some overlap
                return False
        with suppress(InputError):
            return Contents.of(pieces).read(region.span) == region.data
        return False

    def with_regions(self, regions: dict[str, Region]) -> bytes:
        """A copy that also puts these bytes in memory. Whatever no section holds yet gets a new
        one, with the region's name."""
        out, paddings = bytearray(self._content), list(self._paddings())
        sections: list[tuple[str, int, int, int]] = []
        # objcopy can add a section that no segment holds, and programmers would leave it out.
        segments = [
            self._segment(span.start, offset, len(span))
            for span, offset, segment in self._sections
            if segment is None
        ]
        for name, region in regions.items():
            for stored in (*self._sections, *paddings):
                address, data = region.within(stored.span)
                offset = stored.offset + address - stored.span.start
                out[offset : offset + len(data)] = data
            for gap in self.contents.gaps(region.span):
                padding = next((p for p in paddings if overlap(p.span, gap) == gap), None)
                if padding:
                    offset = padding.offset + gap.start - padding.span.start
                    address = padding.segment.p_vaddr + offset - padding.segment.p_offset
                else:
                    offset, address = len(out), gap.start
                    out += region.within(gap).data
                    segments.append(self._segment(address, offset, len(gap)))
                sections.append((name, address, offset, len(gap)))
        with _damage_as_input_error():
            return self._with_tables(out, sections, segments)

    def _segment(self, address: int, offset: int, size: int) -> bytes:
        place = {"p_offset": offset, "p_vaddr": address, "p_paddr": address, "p_align": 1}
        sizes = {"p_filesz": size, "p_memsz": size}
        header = Container(p_type="PT_LOAD", p_flags=P_FLAGS.PF_R, **place, **sizes)
        return bytes(self._elf.structs.Elf_Phdr.build(header))

    def _with_tables(
        self, out: bytearray, added: list[tuple[str, int, int, int]], segments: list[bytes]
    ) -> bytes:
        """The tables grow, so they move to the end of the file."""

        def append(table: bytes) -> int:
            out.extend(bytes(-len(out) % 8) + table)
            return len(out) - len(table)

        elf, header = self._elf, self._elf.header.copy()
        sections = [section.header.copy() for section in elf.iter_sections()]
        names = elf.get_section(elf.get_shstrndx()).data()
        for name, address, offset, size in added:
            place = {"sh_addr": address, "sh_offset": offset, "sh_size": size, "sh_addralign": 1}
            kind = {"sh_type": "SHT_PROGBITS", "sh_flags": SH_FLAGS.SHF_ALLOC}
            unused = {"sh_link": 0, "sh_info": 0, "sh_entsize": 0}
            sections.append(Container(sh_name=len(names), **kind, **place, **unused))
            names += name.encode() + b"\0"
        sections[elf.get_shstrndx()].update({"sh_offset": append(names), "sh_size": len(names)})

        old_segments = [elf.structs.Elf_Phdr.build(s.header) for s in elf.iter_segments()]
        header.e_phoff = append(b"".join(old_segments + segments))
        header.e_shoff = append(b"".join(map(elf.structs.Elf_Shdr.build, sections)))
        header.e_phnum, header.e_shnum = len(old_segments + segments), len(sections)
        start = elf.structs.Elf_Ehdr.build(header)
        out[: len(start)] = start
        return bytes(out)
