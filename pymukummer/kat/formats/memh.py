"""Memory images for Verilog's $readmemh: one fixed-size record of words for each case."""

from collections.abc import Iterable, Iterator

from ...encoding import le
from ...operations import Result
from ..case import Case
from ..suite import Suite
from .content import description, facts, length_size, padded_outputs

WORD_BITS = (8, 16, 32, 64, 128, 256)
WORD_ORDERS = ("low-first", "high-first")


def write(suite: Suite, cases: Iterable[Case], word_bits: int, word_order: str) -> Iterator[str]:
    word_size, operation = word_bits // 8, suite.operation

    def words(data: bytes, size: int) -> list[str]:
        padded = data.ljust(-(-size // word_size) * word_size, b"\0")
        low_first = [padded[i : i + word_size][::-1].hex() for i in range(0, size, word_size)]
        return low_first if word_order == "low-first" else low_first[::-1]

    layout = [("result", 1)]
    for part in operation.inputs + operation.outputs:
        if part.size is None:
            layout.append((f"{part.name}_length", length_size(suite)))
        layout.append((part.name, part.size or suite.longest))
    counts = [len(words(b"", size)) for _, size in layout]

    notes = facts(suite) | {"wordBits": word_bits, "wordOrder": word_order}
    notes["wordsPerTest"] = sum(counts)
    yield from (f"// {key}: {value}\n" for key, value in notes.items())
    yield from (f"// {line}\n" for line in description(suite))
    yield f"// result: {', '.join(f'{i} is {result}' for i, result in enumerate(Result))}\n"
    yield "// Each field is one little-endian integer, padded with high zeros to whole words.\n"
    for i, (name, _) in enumerate(layout):
        yield f"// field {name}: offset {sum(counts[:i])}, words {counts[i]}\n"
    for case in cases:
        values = [bytes([list(Result).index(case.expected.result)])]
        for part, value in zip(operation.inputs, case.inputs, strict=True):
            values += [value] if part.size else [le(len(value), length_size(suite)), value]
        fields = zip([*values, *padded_outputs(case)], layout, strict=True)
        yield f"// {case.tc_id}: {case.comment}\n"
        yield " ".join(word for value, (_, size) in fields for word in words(value, size)) + "\n"
