"""What a module meets in a real system, beyond one case at a time: resets, and a full pipeline."""

from collections import deque
from collections.abc import Callable, Mapping
from random import Random
from typing import NamedTuple

from .bench import Sample
from .handshake import Driver
from .mapfile import Control

_SLACK = 8  # cycles, beyond those that a result usually takes
_LOST = 50  # A result is lost if it takes this many times as long as usual.
_QUICK = 1000  # A module that takes fewer cycles than this is offered more inputs at once.
_OFFERS_TO_QUICK, _OFFERS_TO_SLOW = 20, 3


class Job(NamedTuple):
    """Inputs that the module has answered rightly, when it was left alone."""

    inputs: Mapping[str, int]
    cycles: int
    is_right: Callable[[Sample], bool]


def disturb(driver: Driver, job: Job, other: Job, random: Random) -> str | None:
    """The rule that the module broke, if it broke one."""
    controls, problem = driver.unit.controls, None
    if "reset" in controls:
        problem = _ignores_reset(driver, job) or _outlives_reset(driver, job, other, random)
    if (
        not problem
        and {"in_ready", "out_valid"} <= controls.keys()
        and not driver.unit.holds_inputs
    ):
        count = _OFFERS_TO_QUICK if job.cycles < _QUICK else _OFFERS_TO_SLOW
        problem = _spoils_a_queue(driver, [job, other, *random.choices([job, other], k=count - 2)])
    return problem


def _ignores_reset(driver: Driver, job: Job) -> str | None:
    """A short operation would end by itself during a reset, so a whole one is run under it."""
    if not (end := driver.end):
        return None
    before = driver.reset(is_held=True)
    driver.offer(job.inputs)
    driver.step(1)
    driver.set(start=False, in_valid=False)
    result = driver.wait([end], job.cycles)
    driver.reset()
    # A module may say that it is done whenever it is idle, and keep its last result.
    has_worked = result.cycles or not driver.shows(before, end)
    is_on_time = 1 + result.cycles == job.cycles and driver.shows(result, end)
    if has_worked and is_on_time and job.is_right(result):
        reset = driver.unit.controls["reset"].port
        return (
            f"it ignores its reset: it took an input and gave the result while {reset} was active"
        )
    return None


def _outlives_reset(driver: Driver, job: Job, other: Job, random: Random) -> str | None:
    def aftermath() -> int | None:
        """When the module next says that it has begun or finished something, with no new input."""
        if not (end := driver.end):
            return None
        change = Control(end.port, int(driver.step().outputs[end.port] == "0"))
        return driver.wait([change], other.cycles + _SLACK).cycles

    driver.reset()
    when_idle = aftermath()
    driver.begin(other.inputs)
    driver.step(cycles := random.randrange(other.cycles + 1))
    driver.reset()
    when = f"a reset that came {1 + cycles} cycles into an operation"
    if aftermath() != when_idle:
        return f"after {when}, it carried on with that operation"
    return None if job.is_right(driver.run(job.inputs)) else f"after {when}, its answer was wrong"


def _spoils_a_queue(driver: Driver, jobs: list[Job]) -> str | None:
    """Offer each input as soon as the last is taken, and take no result until it stalls."""
    unit, offers, owed = driver.unit, deque(jobs), deque[Job]()
    ready, valid = unit.controls["in_ready"], unit.controls["out_valid"]
    patience = max(job.cycles for job in jobs) + _SLACK
    is_stalled = "out_ready" in unit.controls
    when = f"when inputs came while {'a result waited' if is_stalled else 'it was at work'}"
    while offers or owed:
        if offers:
            driver.offer(offers[0].inputs)
        driver.set(in_valid=bool(offers), out_ready=not is_stalled)
        events = [*([ready] if offers else []), *([] if is_stalled else [valid])]
        sample = driver.wait(events, patience if is_stalled else _LOST * patience)
        if not (seen := [event for event in events if driver.shows(sample, event)]):
            if not is_stalled:
                return f"{when}, it lost a result: {ready.port} must be inactive if it has no room"
            is_stalled = False
            continue
        if ready in seen:
            owed.append(offers.popleft())
        if valid in seen and not (owed and owed.popleft().is_right(sample)):
            return f"{when}, a result was wrong: {ready.port} must be inactive if it has no room"
        driver.step(1)
    driver.set(in_valid=False)
    is_repeated = (
        driver.shows(driver.wait([valid], patience), valid) and "out_ready" in unit.controls
    )
    driver.set(out_ready=False)
    return f"{when}, it gave more results than it took inputs" if is_repeated else None
