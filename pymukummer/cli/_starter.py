"""What `--elf` does without `--map`: list the functions, and write a map to start from."""

import shlex
from functools import partial
from pathlib import Path
from typing import NoReturn

import click

from ..errors import Error, Exit
from ..plumbing.files import write
from ..plumbing.text import counted, one_line
from ..targets.devices.elf.starter.questions import draft
from ..targets.devices.elf.starter.search import search
from ..targets.devices.elf.starter.text import starter
from ..targets.sim.machine import Machine
from ..targets.toolchain.linking import linked
from ..targets.toolchain.names import demangled
from ._progress import progress


class NoMapError(Error):
    exit_code = Exit.INCOMPLETE


def offer_starter(elf: Path) -> NoReturn:
    program, path = linked(elf).elf, Path(f"{elf.stem}.map.toml")
    executable = Machine(program).executable  # which refuses a chip that it cannot run
    option = shlex.join(["--map", str(path)])
    if path.exists():
        raise NoMapError(
            f"no map was given. {path} exists already, and is unchanged. Add {option} to this"
            " command, or remove the file to get a new one"
        )
    with progress() as report:
        choice = search(program, partial(report, "Trying each function"))
        keys, guesses = draft(choice), choice.kept

    roles = {g.symbol: f"  <- {g.operation.name}{'' if g.is_confirmed else '?'}" for g in guesses}
    if executable.functions:
        click.echo(f"{'Address':>10} {'Bytes':>6}  Function")
    else:
        click.echo("The ELF is stripped. Use an unstripped copy, or give addresses as symbols.")
    for symbol in sorted(executable.functions, key=lambda f: (demangled(f.name), f.address)):
        name = one_line(demangled(symbol.name)) + ("" if symbol.is_global else "  (static)")
        click.echo(f"{symbol.address:#10x} {symbol.size:6}  {name}{roles.get(symbol, '')}")

    write(path, starter(executable, choice, keys), replace=False)
    failing = [guess for guess in guesses if not guess.is_confirmed]
    asked = sum(len(table.get("unconfirmed", ())) for table in (keys.top, *keys.tables.values()))
    contents = [f"{counted(len(guesses) - len(failing), 'function')} confirmed in the emulator"]
    if failing:
        names = ", ".join(one_line(demangled(guess.symbol.name)) for guess in failing)
        contents.append(f"{len(failing)} that will fail ({names})")
    if asked:
        contents.append(f"{counted(asked, 'question')} for you under `unconfirmed`")
    raise NoMapError(
        f"no map was given. Wrote {path}, with {', and '.join(contents)}. Look it over, then add"
        f" {option} to this command"
    )
