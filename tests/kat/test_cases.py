import binascii
import hashlib
import json
import re
import zlib
from dataclasses import replace
from itertools import islice, product
from pathlib import Path

import jsonschema
import pytest
from click.testing import CliRunner

from pymukummer import comb, kat
from pymukummer.analysis.tape import Tape
from pymukummer.cli import main
from pymukummer.encoding import decode, integer, integers, le
from pymukummer.errors import InputError
from pymukummer.field import FQ
from pymukummer.kat.directed import both_schemes, first_release, qdsa_scheme, signatures
from pymukummer.kat.iterated import ROUND
from pymukummer.kat.suite import MAX_COUNT, Suite, suite
from pymukummer.operations import OPERATIONS
from pymukummer.params import N, Q
from pymukummer.schemes import QDSA, SCHEMES
from pymukummer.sig import H

from support import ROOT, cli

VECTORS = ROOT / "vectors"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.slow
def test_the_committed_vectors_are_fresh(tmp_path):
    assert cli("vectors", "generate", "--out", tmp_path).returncode == 0
    fresh, committed = contents(tmp_path), contents(VECTORS)
    stale = [name for name in fresh | committed if fresh.get(name) != committed.get(name)]
    assert not stale, "run make generate-vectors"


@pytest.mark.slow
def test_the_committed_vectors_fit_the_schema():
    schema = json.loads((VECTORS / "mukummer_test_schema_v2.json").read_text())
    validator = jsonschema.Draft202012Validator(schema)
    for operation in kat.select(None):
        document = json.loads((VECTORS / f"{operation.name}.json").read_text())
        validator.validate(document)
        tests = [test for group in document["testGroups"] for test in group["tests"]]
        assert [test["tcId"] for test in tests] == list(range(1, document["numberOfTests"] + 1))
        assert {flag for test in tests for flag in test["flags"]} <= document["notes"].keys()
    tests[0]["point"] = "not hex"
    assert not validator.is_valid(document)


def test_released_directed_cases_keep_their_numbers():
    """The file has the count and a digest of each operation's directed cases, as first released."""
    released = json.loads(Path(__file__).with_name("released_cases.json").read_text())
    for operation in kat.select(released):
        count, digest = released[operation.name]
        assert len(first_release(operation)) == count
        questions = enumerate(suite(operation).fixed[:count], 1)
        rows = [[tc_id, [x.hex() for x in q.inputs]] for tc_id, q in questions]
        assert hashlib.sha256(json.dumps(rows).encode()).hexdigest().startswith(digest), operation


def test_a_case_is_made_without_those_before_it():
    answered = []

    def model(*inputs):
        answered.append(inputs)
        return OPERATIONS["xadd"].model(*inputs)

    vectors = Suite(replace(OPERATIONS["xadd"], model=model), (), "0", MAX_COUNT)
    assert [vectors.case(MAX_COUNT).inputs] == answered
    assert replace(vectors, count=5).case(5) == list(islice(vectors.cases(), 5))[-1]


def test_a_limit_on_messages_changes_no_number():
    everything = list(kat.cases(OPERATIONS["shake128"]))
    short = list(kat.cases(OPERATIONS["shake128"], longest=1000))
    assert short == everything[: len(short)] and short[-1].message_size == 993
    sizes = {case.message_size for case in everything}
    assert sizes >= {2**k + offset for k in range(5, 17) for offset in (-1, 0, 1)}


def test_a_suite_knows_its_size():
    for name, full in product(("sign", "dh_exchange", "field_neg"), (False, True)):
        made = suite(OPERATIONS[name], count=3, longest=600)
        assert made.size(full) == len(list(made.cases(full)))


def test_the_default_cases_read_every_entry_of_the_comb():
    read = set()
    for case in kat.cases(OPERATIONS["base_scalarmult"], count=0, full=False):
        for points in comb.lookups(FQ, comb.tables(), comb.recode(integer(case.inputs[0]))):
            read |= {(table, *point[:2]) for table, point in enumerate(points)}  # ± share a u
    assert len(read) == comb.TABLES * comb.ENTRIES == 448


def test_each_step_of_the_combs_addition_ends_as_its_case_says():
    steered = [c for c in kat.cases(OPERATIONS["comb_add"]) if c.comment.startswith("step")]
    assert len(steered) > 70
    for case in steered:
        F = Tape()
        inputs = [decode(F, x) for x in case.inputs]
        start = len(F.steps)
        comb.add_mixed(F, *inputs)
        result = F.steps[start + int(case.comment.split()[1]) - 1].result
        assert (result + case.comment.endswith("ones")) % 2**121 == 0, case.comment


def test_no_refusal_is_left_out_of_a_default_run():
    for operation in OPERATIONS.values():
        document = json.loads((VECTORS / f"{operation.name}.json").read_text())
        tests = [t for g in document["testGroups"] for t in g["tests"] if t["result"] == "invalid"]
        assert not any("Slow" in test["flags"] for test in tests), operation.name


def test_long_runs_show_progress(tmp_path, monkeypatch):
    monkeypatch.setattr("pymukummer.cli._progress._SECONDS_BETWEEN_LINES", 0)
    monkeypatch.setattr("pymukummer.kat.iterated.ROUND", replace(ROUND, model=echo_point))
    options = "--ops field_neg,scalarmult_iterated --count 1000 --rounds 1234 --out"
    done = CliRunner().invoke(main, ["vectors", "generate", *options.split(), str(tmp_path)])
    assert "field_neg: 1,000 of 1," in done.stderr and "rounds: 1,233 of 1,234" in done.stderr


def echo_point(scalar, point):
    return (point,), False


def test_a_seed_changes_the_random_cases_alone():
    first, second = (list(kat.cases(OPERATIONS["field_mul"], seed, 3)) for seed in "ab")
    assert first[:-3] == second[:-3]
    assert all(a.inputs != b.inputs for a, b in zip(first[-3:], second[-3:], strict=True))


def test_a_case_keeps_its_number_when_the_slow_ones_are_left_out():
    everything = list(kat.cases(OPERATIONS["keygen"]))
    quick = list(kat.cases(OPERATIONS["keygen"], full=False))
    assert 0 < len(quick) < len(everything)
    assert all(everything[case.tc_id - 1] == case for case in quick)


@pytest.mark.parametrize("seed", ["", "a b", "*/", "x" * 65, "é", "a\n"])
def test_a_seed_cannot_carry_syntax_into_a_file(seed):
    with pytest.raises(InputError, match="a seed is"):
        kat.cases(OPERATIONS["field_add"], seed)


def test_values_found_by_search_have_their_properties():
    for group, size in ((signatures.RARE_SECRETS, 32), (signatures.RARE_MESSAGES, 4)):
        for rare in group:
            assert rare.holds(le(rare.counter, size)), rare.comment
            assert not rare.holds(le(rare.counter - 1, size))


def test_steered_exchanges_give_the_outputs_that_they_name():
    shared = {
        case.comment: integers(case.expected.outputs[0])
        for case in kat.cases(OPERATIONS["dh_exchange"])
        if case.comment.startswith("output")
    }
    assert shared["output 0 is 1"][0] == 1
    assert shared["output 1 is q - 1"][1] == Q - 1


def test_cases_that_name_a_carry_have_it():
    def overflows(wide, split):
        return (wide % 2**split + (wide >> split << split - 127)) >> split

    claims = {
        "the last fold carries": lambda wide, k: overflows(wide, 127) and wide % Q % 2**k == 0,
        "the fold by": lambda wide, k: overflows(wide, k),
        "a carry runs up to": lambda wide, k: wide >> k & 1 and wide % 2**k < 2**128,
    }
    checked = set()
    for name in ("field_mul", "field_sqr", "field_mul_small"):
        for case in kat.cases(OPERATIONS[name]):
            wide = integer(case.inputs[0]) * integer(case.inputs[-1])
            for start in filter(case.comment.startswith, claims):
                assert claims[start](wide, int(re.search(r"bit (\d+)", case.comment)[1])), case
                checked.add(start)
    assert checked == claims.keys()


PLAIN = {
    "field_reduce": lambda a: le(integer(a) % Q),
    "field_mul": lambda a, b: le(integer(a) * integer(b) % Q),
    "bigint_mul": lambda a, b: le(integer(a) * integer(b), 32),
    "bigint_red": lambda wide: le(integer(wide) % Q),
    "field_invert": lambda a: le(pow(integer(a), Q - 2, Q)),
    "scalar_reduce": lambda wide: le(integer(wide) % N, 32),
    "shake128": lambda message: hashlib.shake_128(message).digest(64),
}


@pytest.mark.parametrize("name", PLAIN)
def test_lower_layers_agree_with_plain_python(name):
    for case in kat.cases(OPERATIONS[name]):
        assert case.expected.outputs == (PLAIN[name](*case.inputs),)


def challenge_hash(scheme, message):
    """The challenge of a signature, before a scheme makes it even."""
    public, signature, _ = scheme.signed(both_schemes.RARE_SECRET, message)
    if scheme is QDSA:
        return integer(H(signature[:32], public, message)) % N
    return scheme.challenge(public, message, signature)


@pytest.mark.parametrize("scheme", SCHEMES, ids=lambda scheme: scheme.name)
def test_rare_limbs_are_where_their_cases_say(scheme):
    secret = both_schemes.RARE_SECRET
    values = {
        "the key's scalar": lambda i: scheme.key_scalar(le(i, 32)),
        "the nonce": lambda i: scheme.nonce(secret, le(i, 4)),
        "the challenge": lambda i: challenge_hash(scheme, le(i, 4)),
        "s": lambda i: scheme.s(scheme.signed(secret, le(i, 4))[1]),
    }
    for name, counters in both_schemes.RARE_LIMBS[scheme].items():
        limbs = (0, 3, 7) if name == "the challenge" and scheme is not QDSA else (0, 7, 14)
        for (limb, bits), counter in zip(product(limbs, (0, 0xFFFF)), counters, strict=True):
            assert values[name](counter) >> 16 * limb & 0xFFFF == bits


def test_borrows_pass_through_the_bytes_that_their_cases_name():
    for byte, counter in qdsa_scheme.BORROWS.items():
        h = challenge_hash(QDSA, le(counter, 4))
        assert h % 2 and (h ^ N) >> 8 * byte & 255 == 0 and h % 256**byte > N % 256**byte


def test_a_twin_has_the_checksums_of_the_message_before_it():
    fixed = suite(OPERATIONS["shake128"]).fixed
    place = next(i for i, question in enumerate(fixed) if "CRCs" in question.comment)
    (before,), (twin,) = fixed[place - 1].inputs, fixed[place].inputs
    assert before != twin and zlib.crc32(before) == zlib.crc32(twin)
    assert binascii.crc_hqx(before, 0) == binascii.crc_hqx(twin, 0)


def test_signatures_that_seem_padded_do():
    for scheme in SCHEMES:
        for case in kat.cases(OPERATIONS[scheme.operation_prefix + "sign"], longest=0):
            if match := re.match(r"the key (begins|ends) with the byte 0x(..)", case.comment):
                public, (signature,) = scheme.keygen(case.inputs[0]).public, case.expected.outputs
                key_end, other_end = (0, -1) if match[1] == "begins" else (-1, 0)
                assert public[key_end] == int(match[2], 16)
                assert signature[other_end] == (
                    0 if scheme is QDSA and other_end else public[key_end]
                )
