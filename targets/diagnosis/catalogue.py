"""Every symptom, with the id, the severity and the words of its finding.

Users name ids in --accept, so an id never changes. One with "{}" belongs to a single operation,
whose name goes there. The others gather every operation that shows the symptom.
"""

from enum import Enum, StrEnum
from typing import NamedTuple


class Severity(StrEnum):
    CRITICAL = "critical"  # It accepts a signature that the owner never made, or leaks a key.
    HIGH = "high"  # It is wrong, or crashes, on an input that honest use can bring.
    MEDIUM = "medium"  # A check is missing, or a convention of calling is broken.
    LOW = "low"  # It is wrong only on an input that nobody can reach through the protocol.

    @property
    def rank(self) -> int:
        """The worst severity has the rank 0."""
        return list(Severity).index(self)


class Wording(NamedTuple):
    id: str
    severity: Severity
    summary: str  # It says what is wrong, and follows the names of the operations.
    effect: str  # It says what that lets happen.


# fmt: off
class Symptom(Enum):
    """What a failure shows, from the worst down."""

    NO_SECRET = Wording("{}-degenerate-key", Severity.CRITICAL,
        "accepts signatures made with no secret, under a key that it should refuse",
        "Whoever can choose the public key can sign any message for it.")
    FORGERY = Wording("{}-forgery", Severity.CRITICAL,
        "accepts a signature that does not fit the message and the key",
        "A message that the key's owner never signed can pass as signed.")
    MALLEABLE = Wording("{}-malleable", Severity.CRITICAL,
        "accepts a signature whose s is not below N",
        "Anyone can turn a signature into one that its owner never made, for the same message.")
    WEAK_NONCE = Wording("{}-weak-nonce", Severity.CRITICAL,
        "gives valid signatures with nonces that repeat, or that can be guessed",
        "Anyone who sees two such signatures can work out the secret key.")
    WRONG = Wording("{}-wrong", Severity.HIGH,
        "gives wrong answers",
        "Keys, signatures or shared secrets will not agree with those of other implementations.")
    CRASH = Wording("{}-crashes", Severity.HIGH,
        "crashes or hangs",
        "Whoever supplies such an input stops the device.")
    UNDEFINED = Wording("{}-undefined", Severity.HIGH,
        "gives a result with an X or a Z in it",
        "In hardware those bits may be anything. Look for a register that is never set.")
    REFUSES = Wording("{}-refuses", Severity.HIGH,
        "refuses inputs that it must accept",
        "Honest keys, signatures or exchanges will fail.")
    UNREDUCED = Wording("unreduced-output", Severity.HIGH,
        "gives a result that is right but unreduced: x + q in place of x",
        "Two parties then hold different bytes for one value, and derive different keys.")
    UNREDUCED_SCALAR = Wording("unreduced-scalar", Severity.HIGH,
        "gives a scalar that is right but unreduced: it is N or more",
        "Correct verifiers refuse such an s, and a ladder may drop its top bit.")
    STRAY_WRITE = Wording("stray-write", Severity.HIGH,
        "writes outside its buffers",
        "It damages whatever the application keeps there.")
    UNINITIALISED = Wording("uninitialised-value", Severity.HIGH,
        "gives an answer that depends on memory or registers that it never set",
        "It works by luck, until other code leaves something else there.")
    STRAY_READ = Wording("stray-read", Severity.MEDIUM,
        "reads outside its buffers",
        "It crashes if a buffer lies at the end of memory, and may use what belongs to others.")
    UNCHECKED = Wording("{}-missing-check", Severity.MEDIUM,
        "answers inputs that it should refuse",
        "A hostile or degenerate input is taken for a good one, and so is the result.")
    CLOBBERS = Wording("clobbered-registers", Severity.MEDIUM,
        "does not preserve registers that belong to the caller",
        "It works by luck, and another compiler or other flags can break it.")
    WRITES_INPUT = Wording("input-overwritten", Severity.MEDIUM,
        "changes an input",
        "A caller that uses the input again gets another value.")
    MISBEHAVES = Wording("{}-misbehaves", Severity.MEDIUM,
        "breaks a rule of its interface",
        "A caller that relies on that rule will go wrong.")
    LAZY = Wording("undeclared-lazy-reduction", Severity.MEDIUM,
        "gives inner values that are right but unreduced: they are q or more",
        "If that is by design, declare lazy reduction, and they will count modulo q.")


class Circumstance(Enum):
    """When a symptom shows. Each summary but the last two follows a verb for the symptom."""

    # Asking again with ordinary buffers has proved that these two are to blame.
    ALIASED = Wording("aliased-buffers", Severity.MEDIUM,
        "when the output is on top of an input, though not with separate buffers",
        "A caller that computes in place gets a wrong result.")
    MISALIGNED = Wording("misaligned-buffers", Severity.HIGH,
        "when a buffer is at an odd address, though not when it is aligned",
        "Bytes that lie inside a packet or a file can be at any address.")
    # The others are to blame only if the operation shows the same symptom nowhere else.
    EMPTY_MESSAGE = Wording("empty-message", Severity.HIGH,
        "on the empty message",
        "Anyone can send one.")
    LONG_MESSAGE = Wording("long-message", Severity.HIGH,
        "on long messages",
        "A firmware image or a file will fail. If its end is being ignored, that can be forged.")
    UNREDUCED_INPUT = Wording("unreduced-input", Severity.LOW,
        "on field elements of q or more",
        "The protocol sends none, so it matters only if your own arithmetic can produce them.")
    EXCEPTIONAL = Symptom.UNCHECKED.value  # The general formulas miss it, so refusing was right.
    ZERO = Wording("modulus-not-reduced", Severity.LOW,
        "gives the modulus itself, q or N, in place of 0",
        "Honest values are never 0, but a test for zero that relies on this will miss.")
# fmt: on


FORGERIES = Symptom.NO_SECRET, Symptom.FORGERY, Symptom.MALLEABLE
PLACEMENTS = Circumstance.ALIASED, Circumstance.MISALIGNED

_VERBS = {
    Symptom.WRONG: "is wrong",
    Symptom.CRASH: "crashes or hangs",
    Symptom.REFUSES: "wrongly refuses",
    Symptom.UNCHECKED: "accepts what it should refuse",
}
_FAR_END = "Whoever has one long signed message can change part of it, and it still passes."


def wording(symptom: Symptom, circumstance: Circumstance | None = None) -> Wording:
    plain = symptom.value
    if circumstance is None:
        return plain
    special = circumstance.value
    if circumstance is Circumstance.ZERO:
        return special
    if circumstance is Circumstance.EXCEPTIONAL:
        return special if symptom is Symptom.WRONG else plain
    if symptom in FORGERIES:
        effect = _FAR_END if circumstance is Circumstance.LONG_MESSAGE else plain.effect
        summary = f"accepts forgeries {special.summary}"
        return Wording("{}-" + special.id, Severity.CRITICAL, summary, effect)
    return special._replace(summary=f"{_VERBS[symptom]} {special.summary}")
