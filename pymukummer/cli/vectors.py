"""`vectors`, and its command `check`."""

from pathlib import Path

import click

from ..errors import InputError
from ..targets.devices.files import AnswerFolder, answer_files
from ..targets.judge import validate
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
@click.option("--hedged", is_flag=True, help="Signatures have random nonces, and are verified.")
@verdict_options
def check_command(path: Path, lazy: bool, hedged: bool, request: Request) -> None:
    """Grade a .json or .rsp file of answers, or a folder of them, against the model."""
    plan = request.plan()
    if plan.names == []:
        raise InputError("--ops names no operation")
    for file in answer_files(path):
        note_input(file)
    last = plan.tc_id
    numbers = None if last is None else range(plan.first_tc_id or last, last + 1)
    device = AnswerFolder(path, plan.names, numbers, lazy=lazy, hedged=hedged)
    with tally_progress() as progress:
        validation = validate(device, plan, progress)
    declared = [option for option, is_set in (("--lazy", lazy), ("--hedged", hedged)) if is_set]
    request.conclude(validation, ["pymukummer", "vectors", "check", str(path), *declared])
