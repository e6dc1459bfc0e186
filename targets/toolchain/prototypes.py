"""Functions' prototypes, from the DWARF that a compiler's -g leaves in an ELF."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from elftools.dwarf.compileunit import CompileUnit
from elftools.dwarf.die import DIE
from elftools.dwarf.dwarfinfo import DWARFInfo
from elftools.elf.elffile import ELFFile

_POINTERS = ("DW_TAG_pointer_type", "DW_TAG_reference_type")
_INTEGERS = ("DW_TAG_base_type", "DW_TAG_enumeration_type")
_BOOLEAN, _SIGNED = 2, (5, 6)  # values of DW_AT_encoding
_ASSEMBLY = 0x8001  # a value of DW_AT_language
_DEEPEST = 32  # typedefs and qualifiers in a row


class Prototype(NamedTuple):
    kinds: tuple[str | None, ...]  # each argument's type as a map names it, or None for a pointer
    returns: str | None  # None unless it is an integer
    returns_bool: bool = False
    is_restricted: bool = False  # Some pointer is `restrict`, so the buffers may not overlap.


def read_prototypes(path: Path, addresses: Collection[int] | None = None) -> dict[int, Prototype]:
    """By address, the prototypes of the functions that take only pointers and integers.

    It is quicker if it is told the only `addresses` that are wanted.
    """
    prototypes = {}
    # They are only a shortcut, and pyelftools fails in many ways on DWARF that it does not know.
    with path.open("rb") as file, suppress(Exception):
        for unit in _units(ELFFile(file).get_dwarf_info(follow_links=False), addresses):
            if unit.get_top_DIE().attributes["DW_AT_language"].value == _ASSEMBLY:
                continue
            for function in _functions(unit.get_top_DIE()):
                address = function.attributes["DW_AT_low_pc"].value & ~1
                if addresses is None or address in addresses:
                    with suppress(ValueError):
                        prototypes[address] = _prototype(function)
    return prototypes


def _units(dwarf: DWARFInfo, addresses: Collection[int] | None) -> Iterator[CompileUnit]:
    if addresses is None or (addresses and not dwarf.debug_aranges_sec):
        yield from dwarf.iter_CUs()
    elif addresses and (ranges := dwarf.get_aranges()):
        # The ranges of functions that the linker dropped overlap the real ones, so all are tried.
        offsets = {
            entry.info_offset
            for entry in ranges.entries
            if any(0 <= address - (entry.begin_addr & ~1) < entry.length for address in addresses)
        }
        yield from map(dwarf.get_CU_at, sorted(offsets))


def _functions(scope: DIE) -> Iterator[DIE]:
    for child in scope.iter_children():
        if child.tag == "DW_TAG_namespace":
            yield from _functions(child)
        elif child.tag == "DW_TAG_subprogram" and "DW_AT_low_pc" in child.attributes:
            yield child


def _prototype(function: DIE) -> Prototype:
    # A function that is also inlined elsewhere is declared in its abstract origin.
    if "DW_AT_abstract_origin" in function.attributes:
        function = function.get_DIE_from_attribute("DW_AT_abstract_origin")
    children = function.iter_children()
    parameters = [list(_chain(c)) for c in children if c.tag == "DW_TAG_formal_parameter"]
    result = list(_chain(function))
    is_void = len(result) == 1 or result[-1].tag == "DW_TAG_subprogram"
    return Prototype(
        tuple(map(_kind, parameters)),
        None if is_void else _kind(result),
        _encoding(result[-1]) == _BOOLEAN and not any(d.tag in _POINTERS for d in result),
        any(die.tag == "DW_TAG_restrict_type" for chain in parameters for die in chain),
    )


def _chain(die: DIE) -> Iterator[DIE]:
    """The entry, its type, the type that that one qualifies or points to, and so on."""
    for _ in range(_DEEPEST):
        yield die
        link = next((a for a in ("DW_AT_type", "DW_AT_specification") if a in die.attributes), None)
        if link is None or die.tag in _INTEGERS:
            return
        die = die.get_DIE_from_attribute(link)


def _kind(chain: list[DIE]) -> str | None:
    """This raises ValueError for a structure, or for anything else that a map cannot pass."""
    for die in chain:
        if die.tag in _POINTERS:
            return None
        if die.tag in _INTEGERS and (size := die.attributes["DW_AT_byte_size"].value) <= 8:
            return f"{'' if _encoding(die) in _SIGNED else 'u'}int{8 * size}"
        if die.tag == "DW_TAG_array_type":
            break
    raise ValueError("not a pointer or an integer")


def _encoding(die: DIE) -> int:
    return int(getattr(die.attributes.get("DW_AT_encoding"), "value", 0))
