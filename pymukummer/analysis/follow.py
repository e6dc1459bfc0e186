"""Which statement of which formula is running, and what its variables are called.

The recorder calls `Follower.look` at each step. That reads the call stack, as a logger does to
learn who called it, and so the interpreter needs no hooks. A function is followed if it is public,
assigns a variable, and lies in a module that sets `HOLDS_FORMULAS`.
"""

import ast
import inspect
import textwrap
import traceback
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from functools import cache
from operator import itemgetter
from types import CodeType, FrameType
from typing import Any, NamedTuple


class Place(NamedTuple):
    """A statement in a function."""

    function: str = ""
    source: str = ""


class Line(NamedTuple):
    """One statement that ran, with the values that it gave to its variables."""

    path: tuple[str, ...]  # The path is the calls and loop steps that lead to the statement.
    source: str
    values: dict[str, Any]


def flattened(values: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each value with its name. The entries of a vector V are V[0], V[1] and so on."""
    for name, value in values.items():
        if isinstance(value, tuple | list):
            yield from flattened({f"{name}[{i}]": x for i, x in enumerate(value)})
        else:
            yield name, value


class _Statement(NamedTuple):
    line: int
    source: str
    targets: list[str]
    length: int  # The number of statements in a loop, or 0 if this statement is not a loop.


@cache
def _statements(code: CodeType) -> list[_Statement]:
    """A function's statements, in order, or none if it assigns nothing."""
    text, first = inspect.getsourcelines(code)
    function = ast.parse(textwrap.dedent("".join(text))).body[0]

    def describe(node: ast.stmt) -> _Statement:
        body = getattr(node, "body", [])
        lines = text[node.lineno - 1 : node.lineno if body else node.end_lineno]
        names = ast.walk(getattr(node, "targets", [getattr(node, "target", ast.Pass())])[0])
        targets = [x.id for x in names if isinstance(x, ast.Name) and x.id != "_"]
        length = (
            sum(isinstance(x, ast.stmt) for x in ast.walk(node)) if type(node) is ast.For else 0
        )
        return _Statement(first + node.lineno - 1, " ".join(map(str.strip, lines)), targets, length)

    arguments = _Statement(0, "arguments", list(code.co_varnames[: code.co_argcount]), 0)
    found = sorted(describe(x) for x in ast.walk(function) if isinstance(x, ast.stmt))
    return [arguments, *found] if any(x.targets for x in found) else []


class _Call:
    """One running function. It reports each statement once that has ended."""

    def __init__(self, frame: FrameType, path: tuple[str, ...], lines: list[Line]) -> None:
        self._frame, self._path, self._lines = frame, path, lines
        self._statements = _statements(frame.f_code)
        self._running, self._loop, self._steps = 0, range(0), 0

    @property
    def path(self) -> tuple[str, ...]:
        return (*self._path, f"step {self._steps}") if self._running in self._loop else self._path

    def catch_up(self) -> Place:
        now = bisect(self._statements, self._frame.f_lineno, key=itemgetter(0)) - 1
        if now < self._running:  # The loop has started its next iteration.
            self._report_until(self._loop.stop)
            self._running = self._loop.start
        self._report_until(now)
        return Place(self._frame.f_code.co_name, self._statements[now].source)

    def _report_until(self, stop: int) -> None:
        while self._running < stop:
            _, source, targets, length = self._statements[self._running]
            if length:
                self._loop = range(self._running, self._running + length)
                self._steps += 1
            variables = self._frame.f_locals
            values = {name: variables[name] for name in targets if name in variables}
            self._lines.append(Line(self.path, source, values))
            self._running += 1


class Follower:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.calls = Counter[tuple[str, ...]]()
        self._open: dict[FrameType, _Call] = {}  # The outermost call comes first.
        # The frames that were running already belong to the caller, and are not followed.
        self._around = {frame for frame, _ in traceback.walk_stack(inspect.currentframe())}

    def look(self) -> Place:
        """Bring `lines` and `calls` up to date, and say what is running."""
        frame, started = inspect.currentframe(), []
        while frame and frame not in self._open:
            code, is_marked = frame.f_code, frame.f_globals.get("HOLDS_FORMULAS")
            if is_marked and code.co_name[0].isalpha() and _statements(code):
                started.append(frame)
            frame = None if frame.f_back in self._around else frame.f_back
        while self._open and next(reversed(self._open)) is not frame:
            # A function that has returned still has its variables in its frame.
            self._open.popitem()[1].catch_up()
        place = self._open[frame].catch_up() if frame else Place()
        for inner in reversed(started):
            outer, name = self._open[frame].path if frame else (), inner.f_code.co_name
            self.calls[*outer, name] += 1
            # Later calls from one place are numbered, so that a path names one call.
            number = self.calls[*outer, name]
            path = *outer, name if number == 1 else f"{name}#{number}"
            self._open[frame := inner] = _Call(inner, path, self.lines)
            place = self._open[inner].catch_up()
        return place

    def stop(self) -> None:
        """Add a line to say that the running statement refuses."""
        source, path = self.look().source, [(), *(call.path for call in self._open.values())][-1]
        self.lines.append(Line(path, source, {"holds": False}))
