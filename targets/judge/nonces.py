"""The nonces of a signer that hedges them, which the judge can work out because it has the key."""

from collections.abc import Iterator

from pymukummer.kat import Case
from pymukummer.params import N

from ..device import Problem, ProblemKind

# A nonce that is this near to 0 or to another one gives the key away. For random nonces, even
# as many as are remembered, that happens less than once in 2^40 runs.
_NEAR = 2**170
_REMEMBERED = 100_000


class Nonces:
    def __init__(self) -> None:
        self._seen: dict[int, tuple[Case, int]] = {}  # Each nonce is kept under its high part.
        self.is_deterministic = False  # It has given one signature twice, for the same inputs.

    def problems(self, case: Case, signature: bytes) -> Iterator[Problem]:
        """What is wrong with the nonce of this valid signature."""
        (secret, message), scheme = case.inputs, case.operation.scheme
        h = scheme.challenge(scheme.test_key(secret).public, message, signature)
        hx, s = h * scheme.key_scalar(secret), scheme.s(signature)
        # Where a scheme's points have no sign, s and -s are both valid, and so are r and -r.
        for r in (hx + s) % N, (hx - s) % N:
            if text := self._weakness(case, min(r, N - r)):
                yield Problem(ProblemKind.WEAK_NONCE, text)
                return

    def _weakness(self, case: Case, r: int) -> str:
        if r < _NEAR:
            return f"the nonce, or its negative, has only {r.bit_length()} bits"
        earlier, other = self._seen.get(r // _NEAR, (case, None))
        if other is None:
            if len(self._seen) < _REMEMBERED:
                self._seen[r // _NEAR] = case, r
            return ""
        if other == r and (earlier.operation, earlier.inputs) == (case.operation, case.inputs):
            self.is_deterministic = True  # The same signature again tells an attacker nothing.
            return ""
        relation = "the same as" if other == r else "close to"
        return f"the nonce is {relation} that of {earlier.operation.name} case {earlier.tc_id}"
