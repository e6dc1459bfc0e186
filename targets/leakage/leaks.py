"""From the instructions that leak to the functions and source lines that they belong to."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from .path import Chain, Path
from .ttest import TTest


@dataclass
class Leak:
    """The samples that leak in one function, when it is reached through one chain of calls."""

    chain: Chain
    accepted: str | None  # the function of the chain whose leaks are accepted, if there is one
    first: int  # the index of its first sample
    t: float = 0.0  # the largest
    addresses: Counter[int] = field(default_factory=Counter)  # with the number of samples at each

    @property
    def samples(self) -> int:
        return self.addresses.total()


def leaks_in(path: Path, test: TTest, accepted: Mapping[str, str]) -> list[Leak]:
    """In the order in which they first run."""
    indices = np.flatnonzero(test.t > test.threshold)
    keys = path.chain_numbers(indices).astype(np.int64) << 32 | path.addresses[indices]
    places, firsts, which, counts = np.unique(keys, True, True, True)
    peaks = np.zeros(len(places), np.float32)
    np.maximum.at(peaks, which, test.t[indices])
    leaks: dict[Chain, Leak] = {}
    for n in np.argsort(firsts).tolist():
        number, address = divmod(int(places[n]), 2**32)
        chain = path.chains[number]
        if chain not in leaks:
            excuse = next((name for name in chain if name in accepted), None)
            leaks[chain] = Leak(chain, excuse, int(indices[firsts[n]]))
        leaks[chain].t = max(leaks[chain].t, float(peaks[n]))
        leaks[chain].addresses[address] += int(counts[n])
    return list(leaks.values())
