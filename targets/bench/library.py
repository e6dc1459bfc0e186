"""Our C library as a device, with no harness: each operation is one call of one entry point."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pymukummer.operations import OPERATIONS, Layer
from pymukummer.schemes import MUKUMMER, SCHEMES, Scheme

from ..devices.elf.emulated import OUR_MAP, ElfDevice
from ..toolchain.build import Image
from ..toolchain.executable import read_executable

_SHOWN = Layer.FIELD, Layer.PROTOCOL


class Library(ElfDevice):
    """The functions of one scheme, linked alone, as its users would link them.

    If `names` asks for a function that this leaves out, such as the derived key or a field routine
    that the profile never calls, it comes from a larger program.
    """

    def __init__(self, image: Image, scheme: Scheme = MUKUMMER, names: Sequence[str] = ()) -> None:
        symbols = {OPERATIONS[name].symbol for name in names if name in OPERATIONS} - {None}
        programs = image.library_of(scheme), image.whole_library, image.elf
        elf = next(
            (each for each in programs if symbols <= read_executable(each).symbols.keys()),
            programs[0],
        )
        super().__init__(elf, OUR_MAP, timeout=20, skip_absent=True)
        self.identity = replace(
            self.identity,
            name=f"the library alone, for the {image.board.title}",
            link="none: each function is called directly",
            operations=frozenset(
                name
                for name in self.identity.operations
                if OPERATIONS[name].scheme is scheme and OPERATIONS[name].layer in _SHOWN
            ),
        )

    def remarks(self) -> Iterator[str]:
        """The map is our own, so its user has nothing to mend."""
        return iter(())


def libraries(image: Image, names: Sequence[str]) -> Iterator[tuple[Library, list[str]]]:
    """The device for each scheme that is among these names, with its share of them."""
    shares = {scheme: [name for name in names if _scheme_of(name) is scheme] for scheme in SCHEMES}
    for scheme in [scheme for scheme in SCHEMES if shares[scheme]] or [MUKUMMER]:
        yield Library(image, scheme, shares[scheme]), shares[scheme]


def _scheme_of(name: str) -> Scheme:
    """A name may also be another way to call an operation, such as `qdsa_verify_in_pieces`."""
    prefixed = [scheme for scheme in SCHEMES if name.startswith(scheme.operation_prefix)]
    return max(prefixed, key=lambda scheme: len(scheme.operation_prefix))
