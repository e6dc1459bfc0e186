"""The portable ladder on five signed limbs: its entry, any one of its steps, and its exit.

Each of the three is proved for all limbs that are tight, as backend/portable/ladder_wide.c defines
that, and the first two are proved to leave them tight. So the bounds hold after every step.
"""

from collections.abc import Sequence
from itertools import pairwise

from pymukummer.encoding import ELEMENT_SIZE
from pymukummer.operations import OPERATIONS

from ...sim.machine import Machine
from ..algebra.expressions import Expression
from ..algebra.words import Word, bits, signed
from ..isa import cells_of, core_for
from ..verdicts import UndecidedError
from .residues import Residue, Residues
from .specification import specify

WIDE_STEP = "wide_step"  # This function does one step.

_PLACES = 0, 26, 51, 77, 102, 127
_TIGHT = [(-(2**18), 2 ** (stop - start) + 2**18) for start, stop in pairwise(_PLACES)]
_POINTS, _ELEMENTS = 8, 11  # The two points have 8 elements, and `wrapped` follows them.
_MOST_INSTRUCTIONS = 100_000


def prove_wide_ladder(machine: Machine) -> str:
    for bit in (0, 1):
        _OneStep(machine, bit).prove()
    return "for all inputs below 2^128, and for all limbs that an earlier step can leave"


class _OneStep:
    def __init__(self, machine: Machine, bit: int) -> None:
        self._machine, self._bit = machine, bit
        self._world = Residues()
        self._core = core_for(machine, self._world)

    def prove(self) -> None:
        machine, core, world = self._machine, self._core, self._world
        ladder, V = machine.symbol("mk_ladder_steps"), machine.scratch.start
        wrapped, scalar = V + _POINTS * ELEMENT_SIZE, V + _ELEMENTS * ELEMENT_SIZE
        core.stack_floor, core.r[core.SP] = scalar + 1, machine.scratch.end
        for address in range(V, scalar, 4):
            core.store(address, sum(world.unknown(1) * 2**n for n in range(32)), 4)
        core.store(scalar, self._bit, 1)
        core.written.clear()
        given = self._packed(V, _ELEMENTS)
        core.call(ladder.address, [cells_of(x, machine.word) for x in (V, wrapped, scalar, 1)])

        core.run(_MOST_INSTRUCTIONS, [machine.symbol(WIDE_STEP).address])
        after_the_call = world.place + 2, world.place + 4
        (first_argument,) = machine.cpu.convention.pass_arguments([bytes(machine.word)])[0]
        wide = core.known(core.r[first_argument])
        self._require_equal("the limbs of the inputs", self._tight(wide), given)

        before = self._any_tight(wide)
        core.run(_MOST_INSTRUCTIONS, after_the_call)
        after = self._tight(wide)
        wanted = specify(OPERATIONS["xdbladd"], world.field, self._swapped(before))
        self._require_equal("the doubled point", after[:4], wanted[:4], up_to_scale=True)
        self._require_equal("the sum", after[4:_POINTS], wanted[4:], up_to_scale=True)
        self._require_equal("the wrapped point", after[_POINTS:], before[_POINTS:])

        last = self._swapped(self._any_tight(wide))
        core.run(_MOST_INSTRUCTIONS)
        self._require_equal("the output", self._packed(V, _POINTS), last[:_POINTS])
        core.require_writes_within([range(V, wrapped)])

    def _swapped(self, elements: list[Expression]) -> list[Expression]:
        first, second = elements[:4], elements[4:_POINTS]
        return [*(second + first if self._bit else first + second), *elements[_POINTS:]]

    def _packed(self, address: int, count: int) -> list[Expression]:
        starts = range(address, address + count * ELEMENT_SIZE, ELEMENT_SIZE)
        return [self._world.in_field(self._core.load(start, ELEMENT_SIZE)) for start in starts]

    def _any_tight(self, address: int) -> list[Expression]:
        for n, bounds in enumerate(_TIGHT * _ELEMENTS):
            self._core.store(address + 4 * n, bits(self._world.number(*bounds), 0, 32), 4)
        return self._tight(address)

    def _tight(self, address: int) -> list[Expression]:
        """The elements at this address, whose limbs must be tight."""
        limbs: list[Word] = []
        for n, (least, most) in enumerate(_TIGHT * _ELEMENTS):
            limb = signed(self._core.load(address + 4 * n, 4), 32)
            if not (isinstance(limb, Residue) and least <= limb.low and limb.high <= most):
                place = self._core.written.get(address + 4 * n)
                raise UndecidedError(f"limb {n % 5} is not shown to be within its bounds", place)
            limbs.append(limb * 2 ** _PLACES[n % 5])
        return [self._world.in_field(sum(limbs[n : n + 5])) for n in range(0, len(limbs), 5)]

    def _require_equal(
        self,
        what: str,
        found: Sequence[Expression],
        wanted: Sequence[Expression],
        *,
        up_to_scale: bool = False,
    ) -> None:
        if not self._world.field.are_equal(found, wanted, up_to_scale):
            raise UndecidedError(f"{what} is not shown to be what the model computes")
