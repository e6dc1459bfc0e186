"""What a function's name says that it does."""

import re
from functools import lru_cache
from typing import NamedTuple

from pymukummer.operations import OPERATIONS, Layer, Operation

from ....toolchain.names import words

# A name such as f.isra.0 is a compiler's copy, with arguments of its own choosing.
_COPY = re.compile(r"\.(isra|constprop|part)\b")
_OF_THE_FIELD = re.compile(r"^$|kummer|qdsa|crypto")  # what comes before a name that is surely ours
_OF_INTEGERS = re.compile(r"big|(?<![a-z])(bn|mpi?|u?int|raw)|128")


class Naming(NamedTuple):
    operation: Operation
    prefix: str  # the words before those that name the operation

    @property
    def is_telling(self) -> bool:
        """Whether the name can hardly mean anything else, as spi_exchange or rsa_verify would."""
        return self.operation.layer is Layer.FIELD or bool(_OF_THE_FIELD.search(self.prefix))

    def fits(self, operation: Operation) -> bool:
        """Other schemes' code uses μKummer's names, such as `sign`, for its own operations."""
        return operation.name in (
            self.operation.name,
            operation.scheme.operation_prefix + self.operation.name,
        )

    def overrules(self, done: Operation) -> bool:
        """Whether a function of this name is wrong if it does that operation.

        It is not if the name is merely ambiguous, as `mul` is for a product of integers.
        """
        named = self.operation
        if self.fits(done):
            return False
        if named.layer is done.layer is Layer.FIELD:
            # A wrong function may ignore an input, but does not take or give a larger value.
            return _largest(done) <= _largest(named)
        return _shape(done) == _shape(named)


def is_for_integers(symbol: str) -> bool:
    """Such a function, as bigint_sub, agrees with the field on some inputs and is not meant to."""
    return bool(_OF_INTEGERS.search(words(symbol[:500])))


def _shape(operation: Operation) -> tuple[list[int | None], ...]:
    return tuple([part.size for part in parts] for parts in (operation.inputs, operation.outputs))


def _largest(operation: Operation) -> int:
    return max(part.size or 0 for part in (*operation.inputs, *operation.outputs))


@lru_cache(maxsize=4096)
def naming(symbol: str) -> Naming | None:
    """The operation whose name, or usual name, makes up the most of this symbol's ending."""
    text = "" if _COPY.search(symbol) else words(symbol[:500])
    fitting = [
        Naming(operation, text[: match.start()])
        for operation in OPERATIONS.values()
        if (
            match := re.search(
                rf"(?<![a-z0-9])(?:{operation.name}|{operation.known_as or operation.name})$", text
            )
        )
    ]
    return min(fitting, key=lambda each: len(each.prefix), default=None)
