"""`vectors`, and its command `check`."""

from pathlib import Path

import click

from ..errors import InputError
from ..targets.judge.files import answer_files, validate_files
from ._generate import generate
from ._paths import Input, note_input
from ._verdict import Request, tally_progress, verdict_options


@click.group("vectors")
def vectors_command() -> None:
    """Write test vectors, or grade answers to them."""


vectors_command.add_command(generate)


@vectors_command.command("check")
@click.argument("path", type=Input(path_type=Path))
@click.option("--lazy", is_flag=True, help="Inner field values may be q or more.")
@verdict_options
def check_command(path: Path, lazy: bool, request: Request) -> None:
    """Grade a .json or .rsp file of answers, or a folder of them, against the model."""
    plan = request.plan()
    if plan.names == []:
        raise InputError("--ops names no operation")
    for file in answer_files(path):
        note_input(file)
    with tally_progress() as progress:
        validation = validate_files(path, plan, lazy, progress)
    command = ["pymukummer", "vectors", "check", str(path), *(["--lazy"] if lazy else [])]
    request.conclude(validation, command)
