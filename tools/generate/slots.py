"""From a recorded formula to a program for the C interpreter, in few slots of memory.

A program finds its input elements in slots 0, 1, ... and leaves its outputs in slots 0, 1, ...
Bits travel the same way, in the places of one byte.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from pymukummer.analysis.tape import Value

from .constants import NAMES

BIT_PLACES = 8
_GIVES_BIT = {"input_bit", "constant_bit", "lsb", "is_zero", "and", "or", "xor"}
_LOADS = {"constant": "load", "constant_bit": "set"}
# What a step computes, from the names of its operands and from its number.
_FORMULAS = {
    "add": "{0} + {1}", "sub": "{0} - {1}", "neg": "-{0}", "mul": "{0} * {1}",
    "sqr": "{0}^{power}", "mul_small": "{number} * {0}", "select": "{0} ? {2} : {1}",
    "lsb": "lsb({0})", "is_zero": "({0} == 0)",
    "and": "{0} and {1}", "or": "{0} or {1}", "xor": "{0} xor {1}",
}  # fmt: skip


class Step(NamedTuple):
    """r = a op b, as in interpreter.h, with the constants not yet put in a table."""

    op: str
    r: int
    a: int = 0
    b: int = 0
    formula: str = ""  # This tells the reader what the step computes, or which value it moves.


@dataclass(eq=False)
class Node:
    kind: str
    operands: tuple["Node", ...]
    number: int  # This is a constant, a factor, or the number of squarings.
    rank: int  # The rank is the node's place in the formula.
    name: str
    function: str = ""  # This names the model's function that computes the node.

    @property
    def is_bit(self) -> bool:
        return self.kind in _GIVES_BIT

    @property
    def stored(self) -> list["Node"]:
        """The operands that wait in a slot. Constants are loaded afresh for each use."""
        return [x for x in dict.fromkeys(self.operands) if x.kind not in _LOADS]

    @property
    def formula(self) -> str:
        return f"{self.name} = {_FORMULAS[self.kind]}".format(
            *(x.name for x in self.operands),
            number=self.number,
            power=f"(2^{self.number})" if self.number > 1 else 2,
        )


def _graph(inputs: Sequence[Value], outputs: Sequence[Value]) -> tuple[list[Node], list[Node]]:
    """The formula as a graph with the same inputs and outputs, and common subexpressions shared."""
    nodes: dict[int, Node] = {}
    shared: dict[object, Node] = {}
    variables = outputs[0].tape.names()
    for value in outputs[0].tape.steps:
        operands = tuple(nodes[x.index] for x in value.operands)
        number = {
            "mul_small": value.factor, "sqr": 1, "input": value.index, "input_bit": value.index,
            "constant": value.result, "constant_bit": value.result,
        }.get(value.kind, 0)  # fmt: skip
        name = {"constant": NAMES.get(number), "constant_bit": str(number)}.get(value.kind)
        name = name or value.name or variables.get(value.index, "")
        node = Node(value.kind, operands, number, value.index, name, value.place.function)
        nodes[value.index] = shared.setdefault((value.kind, operands, number), node)
    return [nodes[x.index] for x in inputs], [nodes[x.index] for x in outputs]


def needed(outputs: Sequence[Node]) -> list[Node]:
    """What must be computed, in the formula's order."""
    seen = new = set(outputs)
    while new := {x for node in new for x in node.operands} - seen:
        seen |= new
    return sorted((node for node in seen if node.operands), key=lambda node: node.rank)


def _readers(nodes: Sequence[Node], outputs: Sequence[Node]) -> Counter[Node]:
    return Counter([*outputs, *(x for node in nodes for x in node.stored)])


def _merge_squarings(outputs: Sequence[Node]) -> None:
    nodes = needed(outputs)
    readers = _readers(nodes, outputs)
    for node in nodes:
        inner = node.operands[0]
        if node.kind == inner.kind == "sqr" and readers[inner] == 1 and inner.number < 255:
            node.operands, node.number = inner.operands, inner.number + 1


def _schedule(outputs: Sequence[Node]) -> list[Node]:
    """The formula's order, except that a step which takes no new slot goes as soon as it can.

    Among those, a sum goes right after its operand, which an accumulator then still holds.
    """
    waiting = dict.fromkeys(needed(outputs))
    readers = _readers(list(waiting), outputs)
    order: list[Node] = []
    while waiting:
        ready = [node for node in waiting if not any(x in waiting for x in node.operands)]
        frees = [node for node in ready if any(readers[x] == 1 for x in node.stored)]
        sums = [x for x in frees if x.kind in ("add", "sub") and set(order[-1:]) & set(x.operands)]
        order.append((sums or frees or ready)[0])
        del waiting[order[-1]]
        readers.subtract(order[-1].stored)
    return order


def _numbered(nodes: Sequence[Node]) -> list[tuple[Node, int]]:
    places = {False: count(), True: count()}
    return [(node, next(places[node.is_bit])) for node in nodes]


def _name_apart(order: Sequence[Node]) -> None:
    """Each value gets a name of its own: its variable's, numbered if that is reused, or else tN."""
    taken = {x.name.partition("[")[0] for node in order for x in node.operands if not x.operands}
    for n, node in enumerate(order, 1):
        stem = re.sub(r"\W+", "_", node.name).strip("_") or f"t{n}"
        choices = (f"{stem}_{i}" if i > 1 else stem for i in count(1))
        node.name = next(name for name in choices if name not in taken)
        taken.add(node.name)


def _load(constant: Node, place: int) -> Step:
    return Step(_LOADS[constant.kind], place, constant.number, formula=constant.name)


class Program:
    """The `steps` that compute `results` from `arguments`, and how many `slots` they need.

    Elements and bits may come in any mix.
    """

    def __init__(self, arguments: Sequence[Value], results: Sequence[Value]) -> None:
        inputs, outputs = _graph(arguments, results)
        _merge_squarings(outputs)
        order = self._ordered(outputs)
        self.readers = _readers(order, outputs)
        self.targets = _numbered(outputs)
        self.place = {node: place for node, place in _numbered(inputs) if self.readers[node]}
        self.steps: list[Step] = []
        self.slots = max(sum(not node.is_bit for node in side) for side in (inputs, outputs))
        _name_apart(order)
        for before, node in zip([None, *order], order, strict=False):
            self._compute(node, announce=not before or before.function != node.function)
        self._deliver(is_bit=False)
        self._deliver(is_bit=True)
        bits, names = sum(x.is_bit for x in outputs), ", ".join(x.name for x in outputs)
        self.steps.append(Step("end", 0, bits, formula=f"return {names}"))

    def _ordered(self, outputs: Sequence[Node]) -> list[Node]:
        return _schedule(outputs)

    def _preferred(self, node: Node) -> list[int]:
        return [place for x, place in self.targets if x is node]

    def _take(self, node: Node, preferred: Sequence[int] = ()) -> int:
        taken = {place for x, place in self.place.items() if x.is_bit == node.is_bit}
        self.place[node] = next(p for p in (*preferred, *range(len(taken) + 1)) if p not in taken)
        return self._use(self.place[node], node.is_bit)

    def _use(self, place: int, is_bit: bool) -> int:
        if not is_bit:
            self.slots = max(self.slots, place + 1)
        elif place >= BIT_PLACES:
            raise ValueError(f"the formula keeps more than {BIT_PLACES} bits at once")
        return place

    def _compute(self, node: Node, announce: bool) -> None:
        formula = node.formula + (f"; in {node.function}" if announce and node.function else "")
        constants = [x for x in dict.fromkeys(node.operands) if x.kind in _LOADS]
        self.steps += [_load(x, self._take(x)) for x in constants]
        places = [self.place[x] for x in node.operands]
        self.readers.subtract(node.stored)
        dead = [*constants, *(x for x in node.stored if not self.readers[x])]
        if node.kind == "select":
            # A selection is a copy and then a conditional copy, whose source the first must not
            # overwrite.
            bit, if_zero, if_one = places
            self._release([x for x in dead if x is not node.operands[2]])
            r = self._take(node, [if_zero])
            self._release(dead)
            if r != if_zero:
                self.steps.append(Step("copy", r, if_zero, formula=node.operands[1].name))
            self.steps.append(Step("copy_if", r, if_one, bit, formula))
            return
        self._release(dead)
        # A product by a small constant works in place, since the constant fills its step.
        r = self._take(node, places if node.kind == "mul_small" else self._preferred(node))
        a, b, *_ = *places, abs(node.number)
        if node.kind == "mul_small" and r != a:
            self.steps.append(Step("copy", r, a, formula=node.operands[0].name))
            a = r
        self.steps.append(Step(node.kind, r, a, b, formula))
        if node.number < 0:
            self.steps.append(Step("neg", r, r, formula="(the sign of that factor)"))

    def _release(self, nodes: Sequence[Node]) -> None:
        self.place = {x: place for x, place in self.place.items() if x not in nodes}

    def _deliver(self, is_bit: bool) -> None:
        """Move the outputs to their places, through a spare one where they form a cycle."""

        def move(r: int, a: int, name: str) -> None:
            op, b = ("or", a) if is_bit else ("copy", 0)
            self.steps.append(Step(op, self._use(r, is_bit), a, b, name))

        targets = {r: node for node, r in self.targets if node.is_bit == is_bit}
        moves = {r: self.place[x] for r, x in targets.items() if self.place.get(x, r) != r}
        while moves:
            r = next((r for r in moves if r not in moves.values()), None)
            if r is None:
                blocked, spare = next(iter(moves)), len(targets)
                move(spare, blocked, "(set aside)")
                moves = {r: spare if a == blocked else a for r, a in moves.items()}
            else:
                move(r, moves.pop(r), targets[r].name)
        self.steps += [_load(x, r) for r, x in targets.items() if x.kind in _LOADS]
