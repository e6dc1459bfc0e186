"""Messages on each side of every power of two, for code that keeps a length in too few bits."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..operations import Draw, Operation
from .case import Flag, Question, slow

LONGEST_MESSAGE = 2**16 + 1

_POWERS = range(5, 17)
_SHORT = 2**8 - 1  # No type is too narrow for a length below this.
# A message and what is hashed before it may share a buffer, which these then overflow by a byte.
_BUFFER_POWERS, _HEADERS = range(8, 13), (64, 32)
_PAGE_SIZES = 256, 512, 2048, 4096  # An erased page of one size holds pages of the smaller sizes.

# Each turns the message that is sent into the one that was signed.
_FORGERIES: dict[str, Callable[[bytes], bytes]] = {
    "its last byte changed after signing": lambda message: message[:-1] + bytes([message[-1] ^ 1]),
    "all but its last byte signed": lambda message: message[:-1],
    "its first byte alone signed, as if the length wrapped": lambda message: message[:1],
}


@dataclass(frozen=True)
class LengthCase:
    """A question that is made only when asked, since most devices take few of them."""

    operation: Operation
    size: int
    forgery: str = ""
    erased: int = 0  # If this is not 0, it is the size of a page, and the second page is erased.

    @property
    def is_slow(self) -> bool:
        return self.size < _SHORT or self.is_short_of_a_buffer

    @property
    def is_short_of_a_buffer(self) -> bool:
        return any((self.size + header - 1).bit_count() == 1 for header in _HEADERS)

    def question(self) -> Question:
        draw = Draw("lengths", f"{self.operation.name} {self.size}")
        signed = message = draw.bytes(self.size)
        comment, flags = f"a message of {self.size:,} bytes", [Flag.LENGTH]
        if self.erased:
            before, after = message[: self.erased], message[2 * self.erased :]
            signed = message = before + b"\xff" * self.erased + after
            comment += ", with an erased page"
            flags.append(Flag.PADDING)
            if self.operation.is_verifier:
                signed, comment = before + after, f"{comment} that was not signed"
        if self.forgery:
            signed, comment = _FORGERIES[self.forgery](message), f"{comment}, with {self.forgery}"
        *others, _ = self.operation.with_message(draw, signed)
        question = Question(comment, tuple(flags), (*others, message))
        return slow(question.flagged(Flag.FORGERY, signed != message), self.is_slow)


def length_cases(operation: Operation) -> Iterator[LengthCase]:
    """The shortest come first, so that leaving out the long ones changes no other case's number."""
    for k in _POWERS if operation.takes_message else ():
        if k in _BUFFER_POWERS:
            yield from (LengthCase(operation, 2**k - header + 1) for header in _HEADERS)
        yield from (LengthCase(operation, 2**k + offset) for offset in (-1, 0, 1))
        if operation.is_verifier and 2**k > _SHORT:
            yield from (LengthCase(operation, 2**k + 1, forgery) for forgery in _FORGERIES)
        if 2 ** (k - 1) in _PAGE_SIZES:
            yield LengthCase(operation, 2**k + 1, erased=2 ** (k - 1))
