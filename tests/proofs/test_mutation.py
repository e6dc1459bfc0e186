"""Change one operation of one formula at a time: some claim must notice every change."""

import operator

import pytest

from pymukummer import comb, dh, field, jacobian, kummer, params, recover, sig
from pymukummer.analysis.tape import Tape, Value
from pymukummer.params import N
from pymukummer.proofs import claims, parameters
from pymukummer.schemes.qdsa import formulas as qdsa_formulas
from pymukummer.schemes.qdsa import protocol as qdsa_protocol

CLAIMS = {claim.name: claim for claim in claims()}

# The module, the size of each argument (0 for an element, None for a bit), and the claims.
FORMULAS = {
    "invert": (field, [0], "invert_reaches_its_exponent"),
    "powminhalf": (field, [0], "powminhalf_reaches_its_exponent"),
    "sqrtinv": (field, [0, 0, None], "sqrtinv_gives_root_and_inverse"),
    "project": (kummer, [4], "fast2gen_full_gives_flynn"),
    "wrap": (kummer, [4], "wrap_and_unwrap_are_inverse"),
    "unwrap": (kummer, [3], "wrap_and_unwrap_are_inverse"),
    "xdbl": (kummer, [4], "xdbl_follows_group_law"),
    "xadd": (kummer, [4, 4, 4], "xadd_follows_group_law"),
    "xdbladd": (kummer, [4, 4, 3], "xdbladd_follows_group_law"),
    "quartic": (kummer, [4], "project_lands_on_quartic"),
    "has_small_order": (kummer, [4], "toy_doubling"),
    "is_wrappable": (kummer, [4], "toy_doubling"),
    "add_general": (jacobian, [4, 4], "add_equals_cantor toy_addition"),
    "compress_general": (jacobian, [4], "decompress_inverts_compress"),
    "decompress_general": (
        jacobian, [0, 0, None, None], "decompress_inverts_compress toy_compression",
    ),
    "fast2gen_partial": (recover, [4], "fast2gen_partial_gives_flynn"),
    "fast2gen_full": (recover, [4], "fast2gen_full_gives_flynn"),
    "side": (recover, [4], "toy_side side_finds_the_jacobian"),
    "recover_general": (recover, [4, 3, 4, 3, 3], "recovery_returns_q toy_recovery"),
    "compress": (qdsa_formulas, [4], "toy_qdsa_compression"),
    "decompress": (qdsa_formulas, [0, 0, None, None], "toy_qdsa_compression"),
    "shift": (comb, [4, 0], "comb_shift_is_substitution"),
    "shift_projective": (comb, [4, 0, 0], "comb_shift_is_substitution"),
    "to_weighted": (comb, [4, 0, 0], "comb_conversions_are_inverse"),
    "to_affine": (comb, [10], "comb_conversions_are_inverse toy_comb_steps"),
    "add_mixed": (comb, [10, 4], "comb_add_equals_cantor"),
    "add_projective": (comb, [10, 4, 0], "comb_projective_add_equals_cantor"),
    "add_weighted": (comb, [10, 10], "comb_weighted_add_equals_cantor"),
    "double_weighted": (comb, [10, comb.Shift], "comb_double_equals_cantor"),
}  # fmt: skip


def meanings(F, step):
    """What the step does, and then what it might do by mistake."""
    first, second = (lambda x, y: x), (lambda x, y: y)
    return {
        "add": [operator.add, operator.sub, operator.mul, first, second],
        "sub": [operator.sub, operator.add, operator.mul, first, second],
        "mul": [operator.mul, operator.add, first, second],
        "sqr": [lambda x: x**2, lambda x: x + x, lambda x: x],
        "neg": [operator.neg, lambda x: x],
        "mul_small": [lambda x, c=c: x * c for c in (step.factor, step.factor + 1, -step.factor)],
        "inv": [F.inv, lambda x: x],
        "powminhalf": [F.powminhalf, F.inv],
        "lsb": [F.lsb, lambda x: F.lsb(x) ^ 1, F.is_zero],
        "is_zero": [F.is_zero, lambda x: F.is_zero(x) ^ 1, lambda x: F.is_zero(x) & 0],
        "and": [operator.and_, operator.or_, first, second],
        "or": [operator.or_, operator.and_, first, second],
        "xor": [operator.xor, operator.or_, first],
        "select": [F.select, lambda b, x, y: F.select(b, y, x), lambda b, x, y: x],
    }.get(step.kind, [])


def flattened(values):
    return [x for V in values for x in flattened(V)] if isinstance(values, tuple) else [values]


def constants(curve):
    named = {}
    curve.lift(named.setdefault)
    return named


class Recording:
    def __init__(self, name):
        module, shapes, _ = FORMULAS[name]
        self.tape = tape = Tape()

        def argument(shape):
            if shape is comb.Shift:
                return comb.Shift(*tape.vector("", 3))
            return tape.bit() if shape is None else tape.vector("", shape) or tape.element()

        self.inputs = tuple(map(argument, shapes))
        self.outputs = getattr(module, name)(tape, *self.inputs)

    def mutations(self):
        return [
            (step.index, choice)
            for step in self.tape.steps
            # Adding the constant 0 and subtracting it are the same thing.
            if not any(x.kind == "constant" and x.result == 0 for x in step.operands)
            for choice in range(1, len(meanings(self.tape, step)))
        ]

    def formula(self, index=None, choice=0):
        """The recorded formula, with one step given another meaning."""

        def run(F, *arguments):
            inputs = zip(flattened(self.inputs), flattened(arguments), strict=True)
            values, curve = {step.index: x for step, x in inputs}, constants(F.curve)
            for step in self.tape.steps:
                if step.kind == "constant":
                    values[step.index] = curve[step.name] if step.name else F.constant(step.result)
                elif step.kind == "constant_bit":
                    values[step.index] = step.result
                elif step.operands:
                    apply = meanings(F, step)[choice if step.index == index else 0]
                    values[step.index] = apply(*(values[x.index] for x in step.operands))

            def result(x):
                return values[x.index] if isinstance(x, Value) else tuple(map(result, x))

            return result(self.outputs)

        return run


@pytest.mark.slow
@pytest.mark.parametrize("name", FORMULAS)
def test_no_mutant_survives(name, monkeypatch):
    module, _, claim_names = FORMULAS[name]
    recording = Recording(name)

    def passes(*mutation):
        monkeypatch.setattr(module, name, recording.formula(*mutation))
        return all(CLAIMS[claim].decide().holds for claim in claim_names.split())

    assert passes(), "the replay is at fault"
    assert recording.mutations()
    survivors = [(recording.tape.steps[i], n) for i, n in recording.mutations() if passes(i, n)]
    assert not survivors, str(survivors)


def exchanged(function, i, j):
    def call(*arguments):
        arguments = list(arguments)
        arguments[i], arguments[j] = arguments[j], arguments[i]
        return function(*arguments)

    return call


def nonce_without_the_secret(key, hash_message, commit, respond):
    nonce = hash_message(b"")
    return respond(key, nonce, sig.challenge(commit(nonce), key.public, hash_message))


def wrong_from_table(F, m, real=sig.from_table):
    return real(F, m ^ 256)


class KeyWithoutPrefix(sig.ExpandedKey):
    prefix = b""


MINUS_GENERATOR = (*params.GENERATOR[:2], *(params.Q - v for v in params.GENERATOR[2:]))


@pytest.mark.parametrize(
    ("module", "name", "fault", "claim"),
    [
        (recover, "recover_general", exchanged(recover.recover_general, 4, 5), "toy_recovery"),
        (recover, "xadd", exchanged(kummer.xadd, 2, 3), "toy_recovery"),
        (kummer, "xdbladd", exchanged(kummer.xdbladd, 1, 2), "toy_ladder"),
        (recover, "recover", exchanged(recover.recover, 3, 4), "toy_scalar_multiplication"),
        (kummer, "is_on_surface", lambda F, P: F.is_zero(P[0] - P[0]), "toy_quartic"),
        (kummer, "project", lambda F, P: P, "toy_projection"),
        (comb, "recode", lambda m, real=comb.recode: real(m)[::-1], "comb_agrees_with_cantor"),
        (sig, "response", lambda r, h, d: (r - h * d) % N, "response_solves_verification_equation"),
        (sig, "sign_in_steps", nonce_without_the_secret, "signatures_agree_with_cantor"),
        (sig, "verify", lambda *_: False, "honest_signature_verifies"),
        (sig, "verify", lambda *_: True, "honest_signature_verifies"),
        (sig, "GENERATOR", MINUS_GENERATOR, "signatures_agree_with_cantor"),
        (sig, "from_table", wrong_from_table, "signatures_agree_with_cantor"),
        (qdsa_protocol, "from_table", wrong_from_table, "qdsa_signatures_agree_with_cantor"),
        (params, "GENERATOR", MINUS_GENERATOR, "generator_has_order_n"),
        (
            jacobian,
            "compress_general",
            lambda F, P: (0, F.lsb(P[2])),
            "signatures_agree_with_cantor",
        ),
        (sig, "COFACTOR", 8, "signatures_agree_with_cantor"),
        (dh, "SCALAR_BITS", 240, "key_exchange_agrees_with_cantor"),
        (qdsa_protocol, "challenge", lambda *_: 2, "qdsa_signatures_agree_with_cantor"),
        (qdsa_protocol, "ExpandedKey", KeyWithoutPrefix, "qdsa_signatures_agree_with_cantor"),
        (qdsa_protocol, "check", lambda *_: 1, "qdsa_honest_signature_verifies"),
        (qdsa_protocol, "verify", lambda *_: False, "qdsa_honest_signature_verifies"),
        (qdsa_protocol, "SCALAR_BITS", 240, "qdsa_key_exchange_agrees_with_cantor"),
        (qdsa_formulas, "C2", 2498, "qdsa_check_follows_group_law"),
        (qdsa_formulas, "q7", 43990, "qdsa_decompress_inverts_compress"),
        (qdsa_formulas, "reduce", lambda _, bits: next(bits), "toy_qdsa_check_refuses"),
        (params, "INVERSE_THETA", (114, -57, -66, 418), "constants_follow_from_thetas"),
        (params, "GENERATOR", (1, 2, 3, 4), "generator_has_order_n"),
        (parameters, "N_TWIST", N, "twist_has_order_16n"),
    ],
)
def test_a_fault_between_the_formulas_is_noticed(module, name, fault, claim, monkeypatch):
    monkeypatch.setattr(module, name, fault)
    assert not CLAIMS[claim].decide().holds
