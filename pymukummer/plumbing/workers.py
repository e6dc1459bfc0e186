"""Running a pure function on several cores.

The standard pools can hang when a signal reaches a worker, and their workers outlive a parent that
is killed. These workers end at the first trouble, and the parent then does their part itself.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from multiprocessing import Pipe, Process
from multiprocessing.connection import wait
from typing import Any, TypeVar

_Result = TypeVar("_Result")

_SECONDS = 60  # If no worker answers for this long, they are given up.


def spread(work: Callable[[str], _Result], names: Sequence[str], workers: int) -> list[_Result]:
    """The result for each name. The last names are started first."""
    results: dict[str, _Result] = {}
    waiting, busy = list(names), dict[Any, str]()

    def hand_out(pipe: Any) -> None:
        if waiting:
            busy[pipe] = waiting.pop()
            pipe.send(busy[pipe])

    with suppress(OSError, EOFError), ExitStack() as stack:
        for _ in range(workers if workers > 1 else 0):
            ours, theirs = map(stack.enter_context, Pipe())
            worker = Process(target=_serve, args=(work, theirs, ours))
            worker.start()
            stack.callback(worker.join, _SECONDS)
            stack.callback(worker.kill)
            theirs.close()
            hand_out(ours)
        while busy and (ready := wait(list(busy), _SECONDS)):
            for pipe in [pipe for pipe in busy if pipe in ready]:
                results[busy.pop(pipe)] = pipe.recv()
                hand_out(pipe)
    return [results[name] if name in results else work(name) for name in names]


def _serve(work: Callable[[str], object], pipe: Any, parents_end: Any) -> None:
    # An error is not shown here, because the parent meets it again when it repeats the work.
    with suppress(BaseException):
        parents_end.close()  # Now the pipe breaks when the parent ends.
        while True:
            pipe.send(work(pipe.recv()))
