"""What is timed, and how its times are shown."""

import resource
import time
from collections.abc import Callable
from typing import NamedTuple

from pymukummer.targets.bench.host import Job, least_microseconds

_ROUNDS = 40
_SECONDS = 1.0  # No round starts after this much CPU time.


class Trial(NamedTuple):
    input: str
    ours: Callable[[], object]
    peers: Callable[[], object] | None = None


class Subject(NamedTuple):
    """A function or a command. One whose inputs have only one size has no large trial."""

    name: str
    small: Trial
    large: Trial | None = None
    peer: str = ""


def _cpu_nanoseconds() -> int:
    """The CPU time of this process, and of each program that it has run to its end."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time_ns() + round(1e9 * (children.ru_utime + children.ru_stime))


def _in_words(microseconds: float) -> str:
    unit = 0 if microseconds < 999.5 else 1 if microseconds < 999_500 else 2
    return f"{microseconds / 1000**unit:.3g} {('µs', 'ms', 's')[unit]}"


def cell(trial: Trial | None) -> str:
    if trial is None:
        return ""
    calls = {"ours": trial.ours, "peers": trial.peers}
    jobs = {whose: Job(call) for whose, call in calls.items() if call}
    times = least_microseconds(jobs, _ROUNDS, _SECONDS, _cpu_nanoseconds)
    text = ": ".join(filter(None, (trial.input, _in_words(times["ours"]))))
    if not trial.peers:
        return text
    ratio = times["peers"] / times["ours"]
    return f"{text}, **{ratio:.{1 if ratio >= 1 else 2}f}**"
