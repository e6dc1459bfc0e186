"""The `pymukummer` program. A command parses its arguments, calls the library and prints."""

import importlib
from typing import Any

import click

from .. import __version__
from ..errors import Error, Exit
from ._shared import printable

# Each command is `<name>_command` in this module, which loads only when it is needed.
_MODULES = {
    "keygen": "keys",
    "pubkey": "keys",
    "sign": "keys",
    "verify": "keys",
    "dh": "keys",
    "vectors": "vectors",
    "prove": "prove",
    "costs": "costs",
    "trace": "trace",
    "compare": "compare",
    "build": "build",
    "route": "fpga",
    "flash": "flash",
    "simulate": "simulate",
    "validate": "validate",
    "probe": "probe",
    "bench": "bench",
    "harness": "harness",
}


class _Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(f".{_MODULES[cmd_name]}", __name__)
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Error as error:
            message, code = str(error), error.exit_code
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            subject = f"{error.filename}: " if error.filename else ""
            message, code = f"{subject}{error.strerror or error}", Exit.USAGE
        except (KeyboardInterrupt, click.Abort):
            # click would exit 1, which means a wrong answer.
            message, code = "interrupted", Exit.INCOMPLETE
        click.echo(f"Error: {printable(message)}", err=True)
        raise click.exceptions.Exit(code)


@click.group(cls=_Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="pymukummer")
def main() -> None:
    """Sign with μKummer, generate its test vectors, and check implementations of it.

    Exit codes: 0 passed; 1 a wrong answer or a bad signature; 2 usage, file or missing tool;
    3 link failure; 4 incomplete, or nothing was checked.
    """
