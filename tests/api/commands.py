"""Running the program in this process, in the current folder."""

from pathlib import Path

from click.testing import CliRunner

from pymukummer.cli import main


def run(command, code=0, **options):
    words = command.split() if isinstance(command, str) else command
    done = CliRunner().invoke(main, words, catch_exceptions=False, **options)
    assert done.exit_code == code, done.output
    return done


def snapshot():
    return {path: path.read_bytes() for path in Path().iterdir()}
