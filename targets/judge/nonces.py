"""The nonces of a signer that hedges them, which the judge can work out because it has the key."""

from collections.abc import Iterator

from pymukummer.kat import Case
from pymukummer.params import N

from ..device import Problem, ProblemKind

# A nonce that is this near to 0 or to another one gives the key away. For random nonces, even
# as many as are remembered, that happens less than once in 2^40 runs.
_NEAR = 2**170
# A random nonce, or its negative, is below this a quarter of the time. This many in a row are so
# once in 2^48 runs, and a few missing bits in each are enough for a lattice attack.
_SHORT, _SHORT_IN_A_ROW = 2**247, 24
_REMEMBERED = 100_000


class Nonces:
    def __init__(self) -> None:
        self._seen: dict[int, tuple[Case, int]] = {}  # Each nonce is kept under its high part.
        self._short: tuple[set[int], ...] = set(), set()  # The latest run of short nonces.
        # For a signature that it gave twice: whether that was the model's own, unhedged one.
        self.repeated_the_model: bool | None = None

    def problems(self, case: Case, signature: bytes) -> Iterator[Problem]:
        """What is wrong with the nonce of this valid signature."""
        (secret, message), scheme = case.inputs, case.operation.scheme
        h = scheme.challenge(scheme.test_key(secret).public, message, signature)
        hx, s = h * scheme.key_scalar(secret), scheme.s(signature)
        # Where a scheme's points have no sign, s and -s are both valid, and so are r and -r.
        for r, short in zip(((hx + s) % N, (hx - s) % N), self._short, strict=True):
            r = min(r, N - r)
            short.add(r)
            if r >= _SHORT:
                short.clear()
            text = self._weakness(case, r, signature)
            if len(short) >= _SHORT_IN_A_ROW:
                bits = max(short).bit_length()
                text = text or f"none of the last {len(short)} nonces has more than {bits} bits"
            if text:
                yield Problem(ProblemKind.WEAK_NONCE, text)
                return

    def _weakness(self, case: Case, r: int, signature: bytes) -> str:
        if r < _NEAR:
            return f"the nonce, or its negative, has only {r.bit_length()} bits"
        earlier, other = self._seen.get(r // _NEAR, (case, None))
        if other is None:
            if len(self._seen) < _REMEMBERED:
                self._seen[r // _NEAR] = case, r
            return ""
        if other == r and (earlier.operation, earlier.inputs) == (case.operation, case.inputs):
            # The same signature again tells an attacker nothing.
            is_ours = (signature,) == case.expected.outputs
            self.repeated_the_model = is_ours and self.repeated_the_model is not False
            return ""
        relation = "the same as" if other == r else "close to"
        return f"the nonce is {relation} that of {earlier.operation.name} case {earlier.tc_id}"
