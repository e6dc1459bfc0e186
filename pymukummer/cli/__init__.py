"""The `pymukummer` program. A command parses its arguments, calls the library and prints."""

import importlib
import io
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import click

from .. import __version__
from ..errors import Error, Exit
from ..plumbing.files import guarded
from ..plumbing.text import printable
from ._reports import ARGUMENTS, VERDICT_OPTIONS, remove_earlier_reports

# For each command, this has the module that defines it as `<name>_command`, and its line in --help.
# A module loads only when its command runs.
_COMMANDS = {
    "keygen": ("keys", "Make a key pair, or rewrite one."),
    "pubkey": ("keys", "Write or convert a public key."),
    "sign": ("signatures", "Write a detached signature of a file."),
    "verify": ("signatures", "Check a detached signature of a file."),
    "image": ("image", "Sign or check a firmware image."),
    "dh": ("keys", "Derive the symmetric key that you share with a peer."),
    "vectors": ("vectors", "Write test vectors, or grade answers to them."),
    "prove": ("prove", "Prove the model's formulas, or compiled machine code."),
    "costs": ("costs", "Count field operations, and predict cycles."),
    "trace": ("trace", "Print every value that the specification names."),
    "compare": ("compare", "Compare genus 1, 2 and 3 with the Kummer ladder."),
    "build": ("build", "Cross-compile the firmware, and report its size."),
    "route": ("route", "Place and route the FPGA core."),
    "flash": ("flash", "Build the firmware, and program a board with it."),
    "simulate": ("simulate", "Serve a simulated board until Ctrl-C."),
    "validate": ("validate", "Check a device against the model."),
    "probe": ("probe", "Say what is on a serial port, and how good the link is."),
    "bench": ("bench", "Measure cycles, stack and flash, or look for leaks."),
    "harness": ("harness", "Write a harness that puts your own code on a board."),
    "library": ("library", "Write the C library for your own firmware."),
}
# A timeout, a closed terminal, and Ctrl-Break on Windows send these.
_ENDINGS = "SIGTERM", "SIGHUP", "SIGBREAK"


def _without_secrets(text: str) -> str:
    from ..api.roles import without_secrets  # It loads the model, which --help does not need.

    return without_secrets(text)


@contextmanager
def _errors_as_exit_codes() -> Iterator[None]:
    """Give each error its exit code. click and Python would exit 1, which means a wrong answer."""
    try:
        yield
        return
    except Error as error:
        message, code = str(error), error.exit_code
    except click.UsageError as error:
        if _without_secrets(error.message) == error.message:
            raise
        raise click.UsageError(_without_secrets(error.format_message()), error.ctx) from None
    except BrokenPipeError:
        message, code = "", Exit.INCOMPLETE
    except OSError as error:
        subject = f"{_without_secrets(str(error.filename))}: " if error.filename else ""
        message, code = f"{subject}{error.strerror or error}", Exit.USAGE
    except (KeyboardInterrupt, click.Abort):
        message, code = "interrupted", Exit.INCOMPLETE
    with suppress(OSError):  # If the message cannot be written, the exit code still tells.
        if message:
            click.echo(f"Error: {printable(message)}", err=True)
    raise click.exceptions.Exit(code)


def _end_as_if_interrupted(ctx: click.Context) -> None:
    """Treat these signals as Ctrl-C, so that they leave the reports, and no partial file."""
    for ending in signal.Signals:
        if ending.name in _ENDINGS and signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, signal.default_int_handler)
            ctx.call_on_close(partial(signal.signal, ending, signal.SIG_DFL))


class _Program(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        # On Windows, click would expand wildcards, ~ and variables in every argument. Then
        # `verify fw[1].bin` would check fw1.bin.
        return super().main(*args, windows_expand_args=False, **options)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = importlib.import_module(f".{_COMMANDS[cmd_name][0]}", __name__)
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # Not every locale has a μ.
        ctx.meta[ARGUMENTS] = tuple(args)
        remove_earlier_reports(args, VERDICT_OPTIONS)
        with _errors_as_exit_codes():  # --help prints from here.
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        _end_as_if_interrupted(ctx)
        with _errors_as_exit_codes():
            from ._paths import refuse_replacing  # It loads the model, which --help does not need.

            with guarded(refuse_replacing):
                return super().invoke(ctx)


@click.group(cls=_Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="pymukummer")
def main() -> None:
    """Sign with μKummer, generate its test vectors, and check implementations of it.

    Exit codes: 0 passed; 1 a wrong answer or a bad signature; 2 usage, file, missing tool or
    trouble on this computer; 3 link failure; 4 incomplete, or nothing was checked.
    """
