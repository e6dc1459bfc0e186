"""How an operation's time varies with its secret."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sample:
    secret: str  # a few words on how it was chosen
    cycles: int


@dataclass(frozen=True)
class Timing:
    """One operation, run on several secrets."""

    operation: str
    samples: tuple[Sample, ...]
    traced: bool = False  # whether the instruction traces were compared as well
    branch: str | None = None  # where two of them first part
    noise: int = 0  # the most that one secret's cycles varied when it was run again
    unit: str = "cycles"  # of the samples

    @property
    def spread(self) -> int:
        cycles = [sample.cycles for sample in self.samples]
        return max(cycles, default=0) - min(cycles, default=0)

    @property
    def leaks(self) -> bool:
        return self.branch is not None or self.spread > 2 * self.noise
