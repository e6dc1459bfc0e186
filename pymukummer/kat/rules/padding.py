"""What real memory and files hold, in every input: zeros, erased flash, padding and white space."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...operations import Draw, Layer, Operation
from ...operations.draw import Inputs
from ..case import Flag, Question, Questions, in_sequence, slow
from .changes import altered, everyday_inputs, with_input

ERASED = b"\xff"
_FILLS = {"zeros": b"\0", "0xff": ERASED}
_TEXT = b"version = 3\nboot = yes"  # No usual way of tidying a message changes this one.


class _Dressed(NamedTuple):
    """A message with something in it that careless code takes away, and the message without it."""

    comment: str
    message: bytes
    bare: bytes = _TEXT


_PAGE = _TEXT.ljust(64, b".")
# A signer and a verifier must take each of these as it is.
_MESSAGES = (
    _Dressed("only zeros", bytes(32), b""),
    _Dressed("only 0xff", ERASED * 64, b""),
    _Dressed("zeros at both ends", bytes(4) + _TEXT + bytes(6)),
    _Dressed("0xff at both ends", ERASED * 4 + _TEXT + ERASED * 6),
    _Dressed("white space at both ends", b"\n\t " + _TEXT + b" \r\n"),
    _Dressed("an erased page in the middle", _PAGE * 2 + ERASED * 128 + _TEXT, _PAGE * 2 + _TEXT),
)
_RARER_MESSAGES = {
    "only white space": b" \r\n",
    "a single zero": b"\0",
    "a byte-order mark, capitals, CRLF and 0x1a": b"\xef\xbb\xbfVersion = 3\r\nBOOT\tyes\x1a\x1a",
    "zeros in the middle, for a whole block of any hash": _PAGE + bytes(2 * 168) + _TEXT,
    "an erased page at the start": ERASED * 256 + _TEXT,
    "the same page three times": _PAGE * 3,
    "PKCS #7 padding": _TEXT + b"\x0a" * 10,
    "ISO 7816 padding": _TEXT + b"\x80" + bytes(9),
    "only hex digits": _TEXT.hex().encode(),
}
# A verifier gets each of these with the signature of the bare message. Each has one change alone,
# so that it passes if the verifier tolerates that change, whatever else it refuses.
_FORGERIES = (
    *(dressed for dressed in _MESSAGES if dressed.bare != _TEXT),
    _Dressed("an erased page at the start", ERASED * 256 + _TEXT),
    _Dressed("a page of zeros in the middle", _PAGE * 2 + bytes(128) + _TEXT, _PAGE * 2 + _TEXT),
    _Dressed("zeros at the end", _TEXT + bytes(10)),
    _Dressed("0xff at the end", _TEXT + ERASED * 10),
    _Dressed("a newline at the end", _TEXT + b"\n"),
    _Dressed("CRLF at the end", _TEXT + b"\r\n"),
    _Dressed("a space at the end", _TEXT + b" "),
    _Dressed("XMODEM's 0x1a at the end", _TEXT.ljust(128, b"\x1a")),
    _Dressed("PKCS #7 padding", _TEXT + b"\x02" * 2),
    _Dressed("ISO 7816 padding", _TEXT + b"\x80" + bytes(9)),
    _Dressed("zeros at the start", bytes(4) + _TEXT),
    _Dressed("0xff at the start", ERASED * 4 + _TEXT),
    _Dressed("a space at the start", b" " + _TEXT),
    _Dressed("a byte-order mark", b"\xef\xbb\xbf" + _TEXT),
    _Dressed("CRLF for a newline inside it", _TEXT.replace(b"\n", b"\r\n")),
    _Dressed("a capital letter", _TEXT.capitalize()),
    _Dressed("the top bit of a letter set", _TEXT.replace(b"y", b"\xf9")),
    _Dressed("more after a zero byte", _TEXT + b"\0no"),
)


def padded(operation: Operation, directed: Sequence[Question]) -> Questions:
    asked = {question.inputs for question in directed}
    for question in _fixed_inputs(operation):
        if question.inputs not in asked:
            asked.add(question.inputs)
            yield question
    if operation.takes_message:
        yield from _messages(operation)


def blank(operation: Operation, fill: bytes = b"\0") -> Inputs:
    """Every free input holds this byte alone, and a message is empty."""
    free, inputs = operation.free_inputs, enumerate(everyday_inputs(operation))
    return tuple(fill * (operation.inputs[i].size or 0) if i in free else x for i, x in inputs)


def _fixed_inputs(operation: Operation) -> Questions:
    usual, draw = everyday_inputs(operation, _TEXT), Draw("padding", operation.name)
    is_costly = operation.layer > Layer.KUMMER and not operation.is_verifier
    for i in operation.free_inputs:
        part = operation.inputs[i]
        if part.size is None:
            continue
        for name, fill in _FILLS.items():
            inputs = with_input(usual, i, fill * part.size)
            yield from altered(operation, f"{part.name} is all {name}", inputs, Flag.PADDING)
        contents = _half_erased if operation.is_verifier else _seeming_padded
        for n, (comment, value) in enumerate(contents(usual[i], draw) if part.size > 8 else ()):
            inputs = with_input(usual, i, value)
            for question in altered(operation, f"{part.name} {comment}", inputs, Flag.PADDING):
                yield slow(question, is_costly and n > 0 and Flag.POLICY not in question.flags)
    for name, fill in _FILLS.items() if operation.free_inputs else ():
        comment = f"{'every input' if len(usual) > 1 else 'the input'} is blank, with {name}"
        yield from altered(operation, comment, blank(operation, fill), Flag.PADDING)


def _half_erased(value: bytes, draw: Draw) -> Iterator[tuple[str, bytes]]:
    """A signature has two parts, and a verifier may treat a blank one as absent."""
    for name, fill in _FILLS.items() if len(value) > 32 else ():
        yield f"has {name} for its first 32 bytes", fill * 32 + value[32:]
        yield f"has {name} after its first 32 bytes", value[:32].ljust(len(value), fill)


def _seeming_padded(value: bytes, draw: Draw) -> Iterator[tuple[str, bytes]]:
    inner, quarter = value[2:-2], len(value) // 4
    yield "has white space at both ends", b"\n " + inner + b"\r\n"
    yield "has spaces at both ends", b"  " + inner + b"  "
    for name, fill in _FILLS.items():
        yield f"has {name} at both ends", fill * 2 + inner + fill * 2
        yield (
            f"has {name} in its middle",
            value[:quarter] + fill * 2 * quarter + value[3 * quarter :],
        )
    yield "is all hex digits", draw.bytes(len(value) // 2).hex().encode()


def _messages(operation: Operation) -> Questions:
    def valid(comment: str, message: bytes) -> Question:
        inputs = everyday_inputs(operation, message)
        return Question(f"the message has {comment}", (Flag.PADDING,), inputs)

    def forged(comment: str, signed: bytes, sent: bytes) -> Questions:
        inputs = with_input(everyday_inputs(operation, signed), -1, sent)
        return altered(operation, comment, inputs, Flag.PADDING)

    for comment, message, bare in _MESSAGES:
        stripped = forged("the message before, with that part taken away", message, bare)
        if operation.is_verifier:
            yield from in_sequence([valid(comment, message), *stripped])
        else:
            yield from in_sequence([valid(comment, message), *map(slow, stripped)])
    is_costly = operation.layer > Layer.KUMMER
    yield from (slow(valid(*pair), is_costly) for pair in _RARER_MESSAGES.items())
    if operation.is_verifier:
        plain = [valid("plain text, whose signature the next cases reuse", _TEXT)]
        plain += forged("the message is empty, and another was signed", _TEXT, b"")
        for comment, message, bare in _FORGERIES:
            plain += forged(f"the message has {comment}, which was not signed", bare, message)
        yield from in_sequence(plain)
