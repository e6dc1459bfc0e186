"""An order for a formula's steps in which each tends to use what the last one left in registers.

The costs are the Cortex-M4's, where moving an element takes a quarter as long as a product. Its
registers hold the last result, and the last product's second factor. Other CPUs gain a little too.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .slots import Node, Program, needed

# These are the cycles to move an element to or from memory, to copy it between registers, and to
# reduce a sum.
_MOVE, _COPY, _REDUCE = 6, 4, 8
_BEAM = 100  # The search keeps this many partial orders.
_MOST_SLOTS = 16  # The Cortex-M0 can reach this many slots from one address.


class _Partial(NamedTuple):
    saved: int  # The cycles saved, beside loading every operand and storing every result.
    steps: tuple[tuple[Node, tuple[Node, ...]], ...]  # each with its operands in the order chosen
    factor: Node | None


def _is_sum(node: Node) -> bool:
    return node.kind in ("add", "sub")


class ChainedProgram(Program):
    """A program ordered for `accumulate`, with outputs computed in their own slots if possible."""

    def _ordered(self, outputs: Sequence[Node]) -> list[Node]:
        nodes = needed(outputs)
        self._outputs = outputs
        self._users = {x: {n for n in nodes if x in n.operands} for n in nodes for x in n.operands}
        beam = [_Partial(0, (), None)]
        for _ in nodes:
            longer = [new for partial in beam for new in self._extensions(partial, nodes)]
            # Of the orders that leave the same work and the same registers, only the best is kept.
            distinct = {
                (frozenset(dict(new.steps)), new.steps[-1][0], new.factor): new
                for new in sorted(longer, key=lambda new: new.saved)
            }
            beam = sorted(distinct.values(), key=lambda new: -new.saved)[:_BEAM]
        for node, operands in beam[0].steps:
            node.operands = operands
        self._time = {node: time for time, (node, _) in enumerate(beam[0].steps)}
        return list(self._time)

    def _extensions(self, partial: _Partial, nodes: Sequence[Node]) -> Iterator[_Partial]:
        done = dict(partial.steps)
        last = partial.steps[-1][0] if done else None
        known = {x for x in (*self._users, *self._outputs) if x in done or not x.operands}
        live = [x for x in known if x in self._outputs or not self._users[x] <= done.keys()]
        for node in nodes:
            if node in done or not known.issuperset(node.operands) or len(live) > _MOST_SLOTS:
                continue
            commuted = node.operands if node.kind == "sub" else node.operands[::-1]
            for operands in dict.fromkeys((node.operands, commuted)):
                yield _Partial(
                    partial.saved + self._saving(node, operands, last, partial.factor),
                    (*partial.steps, (node, operands)),
                    partial.factor if _is_sum(node) else operands[-1],
                )

    def _saving(
        self, node: Node, operands: Sequence[Node], last: Node | None, factor: Node | None
    ) -> int:
        if last is None or last not in (operands if _is_sum(node) else operands[:1]):
            return _MOVE if operands[-1] is factor else 0
        saved = _MOVE - _COPY if node.kind == "sqr" else _MOVE
        if factor in operands and factor is not last:
            saved += _MOVE
        # The last value need not be stored.
        if self._users[last] == {node} and last not in self._outputs:
            saved += _MOVE
            if _is_sum(node) and _is_sum(last):
                saved += _REDUCE
        return saved

    def _preferred(self, node: Node) -> list[int]:
        """The slot for a value: its own if it is an output, or else one that no output needs before
        the value's last use.
        """
        spent = max((self._time[user] for user in self._users.get(node, ())), default=0)
        clear = range(_MOST_SLOTS - 1, len(self.targets) - 1, -1)
        in_time = [r for x, r in self.targets if self._time.get(x, len(self._time)) >= spent]
        return [*super()._preferred(node), *in_time, *clear]
