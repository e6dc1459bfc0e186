"""Compiling the C in native/, which drives simavr and Unicorn. Hooks in Python are too slow."""

import sys
from collections.abc import Callable
from pathlib import Path

from pymukummer.errors import ToolError

from .. import tools
from ..cpus import Cpu
from ..toolchain.compilers import SECONDS, host_compiler

_SOURCES = Path(__file__).parent / "native"


def compiled(cpu: Cpu, role: str, *flags: str) -> Path:
    """The CPU's emulator in one role: "call" for a function, "board" or "jtag" for firmware."""
    cc, name = host_compiler(), f"{cpu.emulator.sources}_{role}"
    command = [*cc.command, "-std=gnu11", "-O2", "-Wall", "-Wextra", *flags]
    command += [f"-D{macro}" for macro in cpu.emulator.defines]
    find_libraries, advice = _EMULATORS[cpu.emulator.name]
    libraries = find_libraries()

    # Windows has only the role "call", whose output is a library.
    output = f"{name}.dll" if sys.platform == "win32" else name

    def make(work: Path) -> None:
        try:
            tools.run([*command, _SOURCES / f"{name}.c", *libraries, "-o", work / output], SECONDS)
        except ToolError as error:
            raise ToolError(f"{error}\n{advice}") from None

    key = [cc.name, *command, *libraries]
    return tools.cached(name, [*key, *sorted(_SOURCES.glob("*.[ch]"))], make) / output


def _unicorn() -> list[str]:
    """The headers and the library that come in Unicorn's wheel."""
    package = Path(tools.optional_module("unicorn", "m0").__path__[0])
    if sys.platform == "win32":  # importing the package has loaded this DLL, so ours will find it
        return [f"-I{package / 'include'}", str(package / "lib" / "unicorn.dll")]
    library = min((package / "lib").glob("libunicorn*.2*"))
    return [f"-I{package / 'include'}", str(library), f"-Wl,-rpath,{library.parent}"]


# For each emulator: how to link with it, and what to say if that fails.
_EMULATORS: dict[str, tuple[Callable[[], list[str]], str]] = {
    "simavr": (
        lambda: ["-lsimavr"],
        "This needs simavr. On Debian: apt install libsimavr-dev libelf-dev",
    ),
    "Unicorn": (_unicorn, "This needs Unicorn 2, and a C compiler for this computer."),
}
