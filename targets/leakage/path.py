"""The instructions that a call runs, and the chain of calls that leads to each."""

import numpy as np
from numpy.typing import NDArray

from ..toolchain.executable import Executable
from ..toolchain.names import demangled

Chain = tuple[str, ...]  # The names of functions, from the outermost.

_CHUNK = 1 << 20  # instructions, which bounds the memory that finding their functions takes


def source_name(symbol: str) -> str:
    """Without the suffix, such as .constprop.0, of a function that a compiler has specialised."""
    return demangled(symbol.partition(".")[0] or symbol)


class Path:
    """The path is cut into spans, at each change of function.

    To arrive in a function that is already in the chain is to return to it. That also serves for
    tail calls, and for helpers that do not return to the next instruction.
    """

    def __init__(self, addresses: NDArray[np.uint32], executable: Executable) -> None:
        self.addresses = addresses
        names = ["(no symbol)", *(source_name(f.name) for f in executable.functions)]
        entries = np.array(executable.function_starts, np.uint32)
        chains: dict[Chain, int] = {}
        chain: Chain = ()
        starts, numbers = [], []
        for offset in range(0, len(addresses), _CHUNK):
            functions = np.searchsorted(entries, addresses[offset : offset + _CHUNK], "right")
            changes = np.flatnonzero(np.diff(functions, prepend=-1))
            starts.append(offset + changes)
            for name in map(names.__getitem__, functions[changes].tolist()):
                chain = chain[: chain.index(name) + 1] if name in chain else (*chain, name)
                numbers.append(chains.setdefault(chain, len(chains)))
        self.chains = list(chains)
        self._starts = np.concatenate([*starts, [len(addresses)]])
        self._numbers = np.array(numbers)

    def __len__(self) -> int:
        return len(self.addresses)

    def chain_numbers(self, indices: NDArray[np.intp]) -> NDArray[np.intp]:
        """For each of these instructions, the place of its chain in `chains`."""
        return self._numbers[np.searchsorted(self._starts, indices, "right") - 1]

    def chain_at(self, index: int) -> Chain:
        return self.chains[int(self.chain_numbers(np.array([index]))[0])]

    def calls_of(self, symbol: str) -> list[range]:
        """The indices that each call of this function spans."""
        is_inside = np.array([source_name(symbol) in chain for chain in self.chains])[self._numbers]
        edges = self._starts[np.flatnonzero(np.diff(is_inside, prepend=False, append=False))]
        return [range(*pair) for pair in edges.reshape(-1, 2).tolist()]
