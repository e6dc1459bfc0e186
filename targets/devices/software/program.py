"""Any program as a device: a line in and a line out for each case.

See docs/reference/devices.md.
"""

import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from pymukummer import kat
from pymukummer.errors import InputError, LinkError, ToolError
from pymukummer.kat import Placement, iterated
from pymukummer.operations import OPERATIONS, Operation

from ... import tools
from ...device import ORDINARY, Conclusion, Identity, Reply, typical_inputs
from . import MAX_MESSAGE
from .lines import Lines

_UNSUPPORTED = Reply(None, undecided="it answered `unsupported` to some cases")
_GRACE_SECONDS = 5.0  # how long after the timeout a late answer still shows a slow program
_EXIT_SECONDS = 2.0  # for a program to finish, once its input or its output has closed
_SHOWN = 80


def words_of(command: str) -> list[str]:
    """The command's words, as a shell splits them. On Windows a backslash is no escape."""
    try:
        words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    except ValueError as error:
        raise InputError(f"the command cannot be split into words: {error}") from None
    if not words:
        raise InputError("the command is empty")
    return words


@contextmanager
def started(
    command: str, names: Sequence[str] | None, timeout: float, lazy: bool, hedged: bool = False
) -> Iterator["Program"]:
    """`names` are the operations to ask it about, or None for all."""
    with ExitStack() as running:
        yield Program(command, running, names, timeout, lazy, hedged)


class Program:
    retries = 0

    def __init__(
        self,
        command: str,
        running: ExitStack,
        names: Sequence[str] | None,
        timeout: float,
        lazy: bool,
        hedged: bool,
    ) -> None:
        self._words, self._running, self._timeout = words_of(command), running, timeout
        self.restart()
        asked = {
            iterated.ROUND.name if o is iterated.ITERATED else o.name for o in kat.select(names)
        }
        offered = frozenset(o.name for o in OPERATIONS.values() if o.name in asked and self._has(o))
        self.identity = Identity(
            command,
            "its standard input and output",
            offered,
            MAX_MESSAGE,
            lazy=lazy,
            hedged=hedged,
            is_slow=False,
        )
        # Those answers were not graded, and a bug may show only in a program's first calls.
        self._lines.end_input()
        self._require_silence(_EXIT_SECONDS)
        self.restart()

    def restart(self) -> None:
        self._running.close()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        try:
            process = self._running.enter_context(tools.started(self._words, **pipes))
        except OSError as error:
            raise ToolError(f"cannot run {self._words[0]}: {error.strerror}") from None
        self._lines = Lines(process)
        self._running.callback(self._lines.end_input)

    def _has(self, operation: Operation) -> bool:
        """Whether the program has an operation. With no handshake, it is sent a typical input."""
        reply = self._outcome(operation, typical_inputs(operation, MAX_MESSAGE))
        if reply.crashed:
            raise LinkError(
                f"{reply.problems[0]}, when first asked for {operation.name}. It must answer each"
                " line as it comes, with `unsupported` for an operation that it lacks"
            )
        return reply is not _UNSUPPORTED

    def run(
        self, operation: Operation, inputs: tuple[bytes, ...], placement: Placement = ORDINARY
    ) -> Reply:
        first = self._outcome(operation, inputs)
        if not first.crashed:
            return first
        second = self._outcome(operation, inputs)
        if not second.crashed:
            raise LinkError(
                f"{first.problems[0]}, but not on the same input after a fresh start."
                " It must keep answering until its input ends"
            )
        return Reply.crash(
            f"{second.problems[0]}, both times that it got this input", second.waited
        )

    def _outcome(self, operation: Operation, inputs: tuple[bytes, ...]) -> Reply:
        """One try, after which the program is ready for the next however this one ended."""
        start = time.monotonic()
        self._lines.send(" ".join([operation.name, *(value.hex() or "-" for value in inputs)]))
        line = self._lines.receive(self._timeout + _GRACE_SECONDS)
        seconds = time.monotonic() - start
        if not line:
            stopped = self._stalled(operation, seconds) if line is None else self._exited()
            self.restart()
            return stopped
        reply = _parse(operation, line)
        if seconds > self._timeout and reply is not _UNSUPPORTED:
            return Reply(None, undecided=f"it took {seconds:.1f} s: raise --timeout")
        return reply

    def _stalled(self, operation: Operation, seconds: float) -> Reply:
        self._lines.end_input()
        if line := self._lines.receive(_EXIT_SECONDS):
            _parse(operation, line)
            raise LinkError(
                f"the program answered {operation.name} only once its input was closed. It must"
                " flush its output after each line, and not wait for the end of its input"
            )
        problem = f"the program stalled: it gave no answer within {self._timeout:g} s"
        return Reply.crash(problem, seconds)

    def conclude(self) -> Conclusion:
        """A sanitizer or an assertion may report only as the program ends."""
        self._lines.end_input()
        self._require_silence(_EXIT_SECONDS)
        if (status := self._status(_GRACE_SECONDS)) is None:
            return Conclusion(remarks=("The program did not exit when its input ended.",))
        if status:
            return Conclusion(doubts=(f"After its last answer, the program {_ending(status)}.",))
        return Conclusion()

    def _exited(self) -> Reply:
        if (status := self._status(_EXIT_SECONDS)) is None:
            return Reply.crash("the program closed its output")
        return Reply.crash(f"the program {_ending(status)}")

    def _status(self, seconds: float) -> int | None:
        try:
            return self._lines.process.wait(seconds)
        except subprocess.TimeoutExpired:
            return None

    def _require_silence(self, seconds: float) -> None:
        """A spare line would be taken for the next answer, and each one after it would be wrong."""
        line = self._lines.receive(seconds)
        if line and line.split()[0] in ("ok", "refused", "unsupported"):
            raise LinkError(
                f"the program gave more than one line for a question: {line[:_SHOWN]!a}"
            )


def _ending(status: int) -> str:
    if status < 0:
        return f"was ended by a signal ({signal.strsignal(-status)})"
    return f"exited with status {status}"


def _parse(operation: Operation, line: str) -> Reply:
    match line.split():
        case ["refused"]:
            return Reply(None)
        case ["unsupported"]:
            return _UNSUPPORTED
        case ["ok", *values]:
            with suppress(ValueError):
                outputs = tuple(map(bytes.fromhex, values))
                if sum(map(len, outputs)) == operation.output_size:
                    return Reply(operation.split_outputs(b"".join(outputs)))
            sizes = [
                f"{2 * (part.size or 0)} hex digits of {part.name}" for part in operation.outputs
            ]
            raise LinkError(
                f"the program answered {operation.name} with {line[:_SHOWN]!a}."
                f" After `ok` it must print {' and '.join(sizes) or 'nothing'}"
            )
    raise LinkError(
        f"the program printed {line[:_SHOWN]!a}, which is not `ok`, `refused` or `unsupported`."
        " Send any other output to stderr"
    )
