"""What is timed, and how its times are shown."""

import time
from collections.abc import Callable
from typing import NamedTuple

from pymukummer.targets.bench.host import Job, least_microseconds

_ROUNDS = 40
_SECONDS = 1.0  # No round starts after this long.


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


def _in_words(microseconds: float) -> str:
    unit = 0 if microseconds < 999.5 else 1 if microseconds < 999_500 else 2
    return f"{microseconds / 1000**unit:.3g} {('µs', 'ms', 's')[unit]}"


def cell(trial: Trial | None) -> str:
    if trial is None:
        return ""
    calls = {"ours": trial.ours, "peers": trial.peers}
    jobs = {whose: Job(call) for whose, call in calls.items() if call}
    times = least_microseconds(jobs, _ROUNDS, _SECONDS, time.perf_counter_ns)
    text = ": ".join(filter(None, (trial.input, _in_words(times["ours"]))))
    if not trial.peers:
        return text
    ratio = times["peers"] / times["ours"]
    return f"{text}, **{ratio:.{1 if ratio >= 1 else 2}f}**"
