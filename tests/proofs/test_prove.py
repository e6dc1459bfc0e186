import json
import re
from dataclasses import replace

import pytest
from click.testing import CliRunner

from pymukummer.cli import main
from pymukummer.field import FQ
from pymukummer.params import Q
from pymukummer.proofs import biquadratic, claims, listings, misprints
from pymukummer.proofs.algebra import Algebra, RefutedError
from pymukummer.proofs.claim import prove_identity
from pymukummer.proofs.mumford import check_decompress, check_recovery
from pymukummer.proofs.parameters import is_proved_prime

from support import cli, manual


@pytest.mark.slow
def test_every_claim_holds(tmp_path):
    done = cli("prove", "--json", tmp_path / "claims.json")
    assert done.returncode == 0, done.stdout
    reported = json.loads((tmp_path / "claims.json").read_text())["claims"]
    assert len({claim["name"] for claim in reported}) == len(reported) == len(claims())
    assert sum(claim["method"] == "symbolic" for claim in reported) >= 12
    printed = " ".join(done.stdout.split())
    for claim in reported:
        assert claim["holds"] is True
        assert claim["statement"] and claim["excludes"]
        assert f"holds {claim['name']} ({claim['method']})" in printed
    assert printed.count("Excludes: ") == len(reported)


def test_a_false_claim_exits_1(monkeypatch, tmp_path):
    monkeypatch.setattr(FQ, "curve", replace(FQ.curve, inverse_theta=(114, -57, -66, 418)))
    done = CliRunner().invoke(main, ["prove", "xdbl_", "xadd_", "--json", str(tmp_path / "c")])
    assert done.exit_code == 1
    assert "FALSE  xdbl_follows_group_law" in done.output
    reported = json.loads((tmp_path / "c").read_text())["claims"]
    assert [(c["holds"], c["reason"]) for c in reported] == [(False, "±2P is wrong"), (True, None)]


def test_a_word_that_names_no_claim_is_an_error_and_not_a_pass():
    done = CliRunner().invoke(main, ["prove", "wrap", "warp"])
    assert done.exit_code == 2
    assert "'warp'" in done.output


def test_listing_decides_nothing():
    done = CliRunner().invoke(main, ["prove", "--list", "toy_recovery"])
    assert done.output.startswith("toy_recovery (exhaustive)")


def test_symbols_refute_what_the_sample_lets_through():
    def true_only_at_the_sample(A):
        (x,) = A.variables(1, sample=[3])
        A.require_equal([x**2], [2 * x + 3], "the square")

    true_only_at_the_sample(Algebra(0))
    for modulus in (0, Q):
        with pytest.raises(RefutedError, match="the square"):
            prove_identity(true_only_at_the_sample, modulus)


@pytest.mark.parametrize(
    ("identity", "reason"),
    [
        (lambda A, x: A.require_proportional((x - x, x - x), (x, x), "it"), "it vanishes"),
        (lambda A, x: A.inv(x - x), "a denominator vanishes"),
        (lambda A, x: A.assume_zero(x**0), "breaks an assumption"),
    ],
)
def test_an_empty_proof_is_refused(identity, reason):
    with pytest.raises(RefutedError, match=reason):
        prove_identity(lambda A: identity(A, *A.variables(1)))


def test_fractions_over_the_integers():
    def identity(A):
        x, y = A.variables(2)
        left = (x**2 - y**2) / (2 * x - 2 * y)
        A.require_equal([left, left.cancelled()], [x / 2 + y / 2] * 2, "the quotient")

    prove_identity(identity)


def test_composites_are_not_proved_prime():
    # Carmichael numbers, and a strong pseudoprime to the first nine prime bases.
    assert not any(map(is_proved_prime, (1, 561, 1_050_985, 3_825_123_056_546_413_051, 2**67 - 1)))
    assert all(map(is_proved_prime, (2, 2**20 + 7, 2**61 - 1)))


@pytest.mark.parametrize(
    ("listing", "check"),
    [(listings.algorithm_2, check_decompress), (listings.algorithm_12, check_recovery)],
)
def test_the_errata_are_complete(listing, check):
    prove_identity(lambda A: check(A, lambda *arguments: listing("", *arguments)))


def test_a_misprint_that_is_none_is_not_refuted():
    (claim,) = misprints._misprints(listings.algorithm_2, check_decompress, "", line3="")
    assert claim.decide().reason == "the listing passes as printed"


@pytest.mark.slow
def test_the_certificate_is_not_stale():
    assert biquadratic.CERTIFICATE.read_text() == biquadratic.interpolate()


def test_the_docs_name_real_claims_and_every_misprint():
    names = {claim.name for claim in claims()}
    errata = manual("evidence/papers.md", "Errata")
    assert set(re.findall(r"`(misprint_\w+)`", errata)) == {x for x in names if "misprint" in x}
    soundness = manual("evidence/proofs.md", "What is proved, what is tested, and what is neither")
    assert set(re.findall(r"^\| `(\w+)`", soundness, re.MULTILINE)) <= names
