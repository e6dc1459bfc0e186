"""The manual's references for the commands and for Python, from their help and docstrings."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType

import click

from pymukummer.cli import main

from ..checkout import ROOT
from . import NOTICE

PUBLIC_MODULES = (
    "pymukummer",
    "pymukummer.image",
    "pymukummer.qdsa",
    "pymukummer.testing",
    "pymukummer.targets.remote",
    "pymukummer.points",
    "pymukummer.formulas",
    "pymukummer.generic",
)


def files() -> dict[Path, str]:
    folder = ROOT / "docs" / "reference"
    return {folder / "commands.md": commands(), folder / "python.md": python()}


def commands() -> str:
    helps = dict(_helps(main, "pymukummer", None))
    parts = [f"## {name}\n\n```text\n{text}\n```" for name, text in helps.items()]
    return _page("Commands", "This is what each command prints for `--help`.", list(helps), parts)


def python() -> str:
    parts = [part for name in PUBLIC_MODULES for part in _module(import_module(name))]
    lead = "These are the public names, with their docstrings. Every other module is internal."
    return _page("Python", lead, list(PUBLIC_MODULES), parts)


def _page(title: str, lead: str, headings: list[str], parts: list[str]) -> str:
    links = (f"[{name}](#{name.replace(' ', '-').replace('.', '')})" for name in headings)
    return (
        "\n\n".join(
            [f"# {title}", f"<!-- {NOTICE} -->", lead, " ·\n".join(links), *filter(None, parts)]
        )
        + "\n"
    )


def _helps(
    command: click.Command, name: str, parent: click.Context | None
) -> Iterator[tuple[str, str]]:
    settings = command.context_settings | {"terminal_width": 100}
    context = click.Context(command, parent, name, **settings)
    yield context.command_path, command.get_help(context)
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            if found := command.get_command(context, child):
                yield from _helps(found, child, context)


def _module(module: ModuleType) -> Iterator[str]:
    yield f"## {module.__name__}"
    yield _prose(module)
    for name in module.__all__:
        value = getattr(module, name)
        if inspect.isclass(value):
            yield from _class(name, value)
        elif inspect.isfunction(inspect.unwrap(value)):
            yield from (f"### `{name}`", _code(name + _signature(value)), _prose(value))
        else:
            yield from (f"### `{name}`", f"An instance of `{type(value).__name__}`.")


def _class(name: str, cls: type) -> Iterator[str]:
    ours = [base for base in cls.__mro__ if base.__module__.startswith("pymukummer")]
    yield f"### `{name}`"
    if constructor := next(filter(_is_written, (vars(b).get("__init__") for b in ours)), None):
        yield _code(name + _signature(constructor).removesuffix(" -> None"))
    yield _prose(cls)
    fields = {field: None for base in ours for field in inspect.get_annotations(base)}
    if public := [f"`{field}`" for field in fields if not field.startswith("_")]:
        yield f"Attributes: {', '.join(public)}."
    members = {key: value for base in reversed(ours) for key, value in vars(base).items()}
    if lines := [line for key, value in members.items() for line in _member(name, key, value)]:
        yield "\n".join(lines)


def _member(owner: str, name: str, member: object) -> Iterator[str]:
    """A method's or a property's line in its class's list."""
    getter = getattr(member, "fget", None) or getattr(member, "func", None)
    function = getter or getattr(member, "__func__", member)
    if not name.startswith("_") and _is_written(function):
        prefix = f"{owner}." if isinstance(member, classmethod | staticmethod) else ""
        call = f"{prefix}{name}{'' if getter else _signature(function)}"
        description = " ".join(_prose(function).split())
        yield f"- `{call}`" + (f": {description}" if description else "")


def _is_written(function: object) -> bool:
    """Whether it is a function in our source, and not one that a dataclass or a tuple made."""
    return inspect.isfunction(function) and function.__code__.co_filename.startswith(str(ROOT))


def _signature(function: object) -> str:
    """The signature as the source spells it, which is the same under every Python."""
    (node,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    arguments = re.sub(r"^(self|cls)\b(, )?(/(, )?)?", "", ast.unparse(node.args))
    spaced = re.sub(r"(?<=\S)=(?=\S)", " = ", arguments)
    return f"({spaced}) -> " + ast.unparse(node.returns).replace("'", "")


def _code(text: str) -> str:
    return f"```text\n{text}\n```"


def _prose(value: object) -> str:
    """The docstring as Markdown, with examples fenced and the manual's pages linked."""
    text = inspect.cleandoc(value.__doc__ or "")
    if text.startswith(f"{getattr(value, '__name__', '')}("):
        return ""  # A dataclass with no docstring has its signature there instead.
    text = re.sub(r"(?m)^>>>.*(\n.+)*", lambda example: _code(example[0]), text)
    return re.sub(r"docs/([\w/-]+\.md)", r"[\1](../\1)", text)
