"""Operation counts, by recording the real functions, beside those of the μKummer paper."""

import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType

from .. import comb, dh, field, jacobian, kummer, recover, sig
from ..field import FQ, PrimeField, Vector
from ..params import N
from ..schemes.qdsa import formulas as qdsa_formulas
from ..schemes.qdsa import protocol as qdsa_protocol
from .follow import Follower, Place
from .published import PAPER_BITS, PAPER_COUNTS, PAPER_CPUS, PAPER_CYCLES, QDSA_COUNTS
from .tape import COST_SYMBOLS, Tape

SYMBOLS = tuple(COST_SYMBOLS.values())
MAX_BITS = 1024

_SUMMED = "The paper's count is the sum of its parts."
_SHORTER = f"{_SUMMED} Ours saves what those save, and one ladder step: N has 250 bits, not 251."
_QDSA = "The count is from the qDSA paper, which leaves out additions."
_NOTES = {
    "add": "Ours is Lange's formula, which needs no change of coordinates. It takes one S and two "
    "a more than the paper's, and six M and six s fewer.",
    "project": "The heading of Algorithm 3 says 4s. Its lines and Table 3 say 8s.",
    "recover_general": "Ours computes once the products that Algorithm 12 repeats, and "
    "drops a factor T3 that cancels.",
    "recover": "Ours saves what recover_general saves. Table 3 says 5neg, but Algorithm 9's "
    "heading and lines say 3neg.",
    "decompress": "The paper prices sqrtinv at 4M + 1S + 1neg more in Algorithm 2 than in §3.1. "
    "Ours checks both square roots, for 2M + 1a + 2s. It also moves some signs, which "
    "saves two of a, s and neg in all.",
    "jacobian_scalarmult": f"{_SUMMED} Algorithm 13's heading leaves out the 4M of line 2. Ours "
    "saves what recover saves.",
    "keygen": _SHORTER,
    "sign": _SHORTER,
    "verify": _SHORTER,
    "dh_exchange": f"{_SUMMED} Ours takes one ladder step fewer, and checks the peer's point and "
    "the result, which the paper does not.",
    "comb_multiply": "The fast firmware profile runs this in keygen, sign and verify, in place of "
    "jacobian_scalarmult on the generator.",
    "qdsa_compress": f"{_QDSA} Ours cannot branch on τ, so it computes the terms for both values.",
    "qdsa_decompress": f"{_QDSA} Ours cannot branch either, and checks the root and the encoding.",
    "qdsa_check": f"{_QDSA} Ours mixes by Hadamard transforms, and shares products between "
    "opposite pairs of coordinates.",
}


@dataclass(frozen=True)
class Row:
    name: str
    counts: dict[str, int]
    paper: dict[str, int] | None
    paper_cycles: dict[str, int]
    note: str  # The note says why the counts differ.
    # A prediction prices these calls, which go by the names in the table of operations.
    calls: Counter[str]


class _TransformCounter(Follower):
    """Counts the calls of `hadamard`, and follows nothing else, since following is slow."""

    def __init__(self) -> None:
        super().__init__()
        self.transforms = 0
        self._last_call: FrameType | None = None
        self._nowhere = Place()

    def look(self) -> Place:
        caller = sys._getframe(3)  # Between are the tape's `record` and the value's operator.
        if caller.f_code is kummer.hadamard.__code__ and caller is not self._last_call:
            self._last_call = caller
            self.transforms += 1
        return self._nowhere


def count(
    run: Callable[[Tape], object], over: PrimeField = FQ
) -> tuple[dict[str, int], Counter[str]]:
    """The counts in the paper's symbols, with square roots spelled out, and the calls made."""
    counter = _TransformCounter()
    run(tape := Tape(over, counter))
    steps = tape.tally()
    calls = Counter(hadamard=counter.transforms, shake128=steps["hash"])
    for kind in (*COST_SYMBOLS, "powminhalf"):
        calls["field_invert" if kind == "inv" else f"field_{kind}"] = steps[kind]
    for _ in range(steps["powminhalf"]):
        field.powminhalf(tape, tape.element())
    steps = tape.tally()
    return {symbol: steps[kind] for kind, symbol in COST_SYMBOLS.items()}, +calls


def _subjects(bits: int) -> dict[str, Callable[[Tape], object]]:
    """One run of each formula and scheme to count.

    One run is enough: a formula takes the same steps for every input, and a scheme for every honest
    input.
    """

    def V(F: Tape, size: int = 4) -> Vector:
        return F.vector("", size)

    secret = bytes(range(32))
    key = sig.keygen(secret)
    signature = sig.sign(key, b"")
    qdsa_key = qdsa_protocol.keygen(secret)
    qdsa_signature = qdsa_protocol.sign(qdsa_key, b"")
    return {
        "field_mul": lambda F: F.element() * F.element(),
        "field_sqr": lambda F: F.element() ** 2,
        "field_mul_small": lambda F: F.element() * 3,
        "field_add": lambda F: F.element() + F.element(),
        "field_sub": lambda F: F.element() - F.element(),
        "invert": lambda F: field.invert(F, F.element()),
        "powminhalf": lambda F: field.powminhalf(F, F.element()),
        "sqrtinv": lambda F: field.sqrtinv(F, F.element(), F.element(), 0),
        "hadamard": lambda F: kummer.hadamard(V(F)),
        "add": lambda F: jacobian.add_general(F, V(F), V(F)),
        "project": lambda F: kummer.project(F, V(F)),
        "wrap": lambda F: kummer.wrap(F, V(F)),
        "unwrap": lambda F: kummer.unwrap(F, V(F, 3)),
        "xadd": lambda F: kummer.xadd(F, V(F), V(F), V(F)),
        "xdbl": lambda F: kummer.xdbl(F, V(F)),
        "xdbladd": lambda F: kummer.xdbladd(F, V(F), V(F), V(F, 3)),
        "recover_general": lambda F: recover.recover_general(
            F, V(F), V(F, 3), V(F), V(F, 3), V(F, 3)
        ),
        "fast2gen_partial": lambda F: recover.fast2gen_partial(F, V(F)),
        "fast2gen_full": lambda F: recover.fast2gen_full(F, V(F)),
        "recover": lambda F: recover.recover(F, V(F), V(F), V(F), V(F)),
        "compress": lambda F: jacobian.compress_general(F, V(F)),
        "decompress": lambda F: jacobian.decompress_general(F, F.element(), F.element(), 0, 0),
        "ladder": lambda F: kummer.ladder(F, [0] * bits, V(F, 3)),
        "jacobian_scalarmult": lambda F: recover.jacobian_scalarmult(F, [0] * bits, V(F), V(F, 3)),
        "comb_add_mixed": lambda F: comb.add_mixed(F, V(F, 10), V(F)),
        "comb_double": lambda F: comb.double_weighted(F, V(F, 10), comb.shift_constants(F)),
        "comb_to_affine": lambda F: comb.to_affine(F, V(F, 10)),
        "comb_multiply": lambda F: comb.multiply(F, key.d % N),
        "keygen": lambda F: sig.keygen(secret, F),
        "sign": lambda F: sig.sign(key, b"", F),
        "verify": lambda F: sig.verify(key.public, b"", signature, F),
        "dh_exchange": lambda F: dh.dh_exchange(secret, dh.BASE_POINT, F),
        "qdsa_compress": lambda F: qdsa_formulas.compress(F, V(F)),
        "qdsa_decompress": lambda F: qdsa_formulas.decompress(F, F.element(), F.element(), 0, 0),
        "qdsa_check": lambda F: qdsa_formulas.check(F, V(F), V(F), V(F)),
        "qdsa_sign": lambda F: qdsa_protocol.sign(qdsa_key, b"", F),
        "qdsa_verify": lambda F: qdsa_protocol.verify(qdsa_key.public, b"", qdsa_signature, F),
    }


def _paper_counts(bits: int) -> dict[str, dict[str, int]]:
    """The paper's counts. It gives none for the schemes, so those are the sums of their parts."""

    def ladder(beta: int) -> list[str]:
        return ["unwrap"] + ["xdbladd"] * beta

    def multiply(beta: int) -> list[str]:
        return [*ladder(beta), "unwrap", "recover"]

    parts = {name: [name] for name in PAPER_COUNTS} | {
        "ladder": ladder(bits),
        "jacobian_scalarmult": multiply(bits),
        "keygen": [*multiply(PAPER_BITS), "compress"],
        "sign": [*multiply(PAPER_BITS), "compress"],
        "verify": [
            "decompress", "project", "wrap", *multiply(128),
            *multiply(PAPER_BITS), "add", "compress",
        ],
        "dh_exchange": [*ladder(PAPER_BITS), "wrap"],
    }  # fmt: skip
    return {
        name: {symbol: sum(PAPER_COUNTS[x][i] for x in names) for i, symbol in enumerate(SYMBOLS)}
        for name, names in parts.items()
    }


def rows(bits: int = PAPER_BITS) -> list[Row]:
    """The table of counts. `bits` is the scalar's length in `ladder` and `jacobian_scalarmult`."""
    paper, table = _paper_counts(bits) | QDSA_COUNTS, []
    for name, run in _subjects(bits).items():
        counts, calls = count(run)
        is_resized = name in ("ladder", "jacobian_scalarmult") and bits != PAPER_BITS
        cycles = dict(
            zip(PAPER_CPUS, () if is_resized else PAPER_CYCLES.get(name, ()), strict=False)
        )
        table.append(Row(name, counts, paper.get(name), cycles, _NOTES.get(name, ""), calls))
    return table
