"""`bench --leakage`, on a masked function with planted leaks and on our own library."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from prover.programs import link
from test_released import keys

from pymukummer.cli import main
from pymukummer.targets.toolchain.build import build
from tools.builds.simulated import COMPILERS

from support import ROOT, need

SOURCE = Path(__file__).with_name("masked.c")
MAP = """version = 1
lazy = true
[field_neg]
symbol = "negate"
arguments = ["r", "a", "random[16]"]
returns = "int"
ok = 0
"""
ACCEPTED = "--accept", "load_key", "--accept", "write_result"


def leakage(*arguments):
    return CliRunner().invoke(
        main, ["bench", "--leakage", *map(str, arguments)], catch_exceptions=False
    )


@pytest.fixture
def masked(tmp_path):
    def options(cpu="m0", *flags):
        (tmp_path / "map.toml").write_text(MAP)
        elf = link(tmp_path / "masked.elf", cpu, SOURCE, *flags)
        return "--elf", elf, "--map", tmp_path / "map.toml"

    return options


@pytest.mark.parametrize("cpu", ["avr", "m0", "m4", "rv32"])
def test_a_masked_function_passes_and_a_planted_leak_is_named(cpu, masked, tmp_path):
    done = leakage(*masked(cpu), *ACCEPTED)
    assert done.exit_code == 0, done.output
    assert "no leak seen in 10,240 simulated traces" in done.output and "secure" not in done.output
    assert "load_key" in done.output  # What is accepted is still listed.

    report, page = tmp_path / "report.json", tmp_path / "page.html"
    done = leakage(*masked(cpu, "-DRECOMBINES"), *ACCEPTED, "--json", report, "--html", page)
    line = 1 + next(
        n for n, text in enumerate(SOURCE.read_text().split("\n")) if "planted */" in text
    )
    assert done.exit_code == 1 and f"masked.c:{line}" in done.output
    found = json.loads(report.read_text())["leakage"]["field_neg"]
    assert ["negate", "work"] in [leak["calls"] for leak in found["leaks"] if not leak["accepted"]]
    assert found["control"] < found["threshold"]
    assert re.search(
        r'var\(--bad\)"><title>t = [\d.]+ in negate &gt; work', page.read_text("utf-8")
    )


def test_our_ladder_cannot_pass_with_no_template_tried(masked):
    done = leakage(*masked("m0", "-Dwork=mk_ladder_steps"), *ACCEPTED)
    assert done.exit_code == 4 and "too few of the ladder's steps" in done.output, done.output


def test_the_report_keeps_the_keys_of_the_stored_one(masked, tmp_path):
    leakage(*masked(), "--traces", 1, "--json", tmp_path / "now.json")
    then = ROOT / "tests" / "data" / "version-3" / "leakage-report.json"
    old, new = (set(keys(json.loads(path.read_text()))) for path in (then, tmp_path / "now.json"))
    assert "/leakage/field_neg/leaks/places/source" in old and old <= new


CHECKS_ITS_KEY = """
#include "mukummer.h"
int sign(uint8_t *out, const uint8_t *secret, const uint8_t *public, const uint8_t *m, size_t n)
{
    mk_key key;
    int refused = mk_keygen(&key, secret);
    for (int i = 0; i < 32; i++)
        refused |= key.public_key[i] ^ public[i];
    return refused ? 1 : mk_sign(out, &key, m, n);
}
"""


@pytest.mark.slow
def test_a_signer_that_checks_its_public_key_is_given_the_true_one(tmp_path):
    library = build("m4", profile="fast").elf.parent / "library"
    (source := tmp_path / "sign.c").write_text(CHECKS_ITS_KEY)
    elf = link(tmp_path / "sign.elf", "m4", source, f"-I{library}", *library.glob("*.o"))
    (tmp_path / "map.toml").write_text(
        'version = 1\n[sign]\nsymbol = "sign"\nreturns = "int"\nok = 0\n'
        'arguments = ["signature", "secret", "public", "message", "size_t length"]\n'
    )
    done = leakage("--elf", elf, "--map", tmp_path / "map.toml", "--traces", 1)
    assert done.exit_code == 1 and "each secret came with its own" in done.output, done.output
    assert "chooses which instructions" not in done.output


def test_nothing_is_accepted_unasked(masked):
    done = leakage(*masked(), "--traces", 1000)
    assert done.exit_code == 1 and "--accept FUNCTION" in done.output


@pytest.mark.parametrize(
    ("flag", "exit_code", "cause"),
    [
        ("-DBRANCHES", 1, r"the secret chooses which instructions run after work\+"),
        ("-DDELAYS", 4, r"after work\+.* depend on random bytes"),
        ("-DWRONG", 1, "gave a wrong answer"),
        ("-Drandombytes=entropy", 1, r"\nwork +\d+"),
    ],
)
def test_code_that_cannot_be_tested_whole_does_not_pass(flag, exit_code, cause, masked):
    done = leakage(*masked("m0", flag), *ACCEPTED, "--traces", 1000)
    assert done.exit_code == exit_code and re.search(cause, done.output)


def test_randomness_may_be_an_argument_or_come_from_a_named_function(masked):
    assert leakage(*masked("m0", "-DTAKES_MASK"), *ACCEPTED, "--traces", 1000).exit_code == 0
    options = masked("m0", "-Drandombytes=entropy")
    assert leakage(*options, *ACCEPTED, "--random", "entropy", "--traces", 1000).exit_code == 0


def test_exported_traces_show_the_leak_to_another_tool(masked, tmp_path):
    options = *masked("m0", "-DRECOMBINES"), "--traces", 1, "--export", tmp_path / "out"
    leakage(*options, "--export-traces", 301, "--export-function", "work")
    weight, fixed, secrets, addresses = (
        np.load(tmp_path / "out" / f"field_neg-{name}.npy")
        for name in ("weight", "fixed", "secrets", "addresses")
    )
    assert weight.shape == (301, len(addresses)) and secrets.shape == (301, 16)
    assert len(np.unique(secrets[fixed], axis=0)) == 1 and len(np.unique(secrets, axis=0)) == 151
    recombined = np.unpackbits(~secrets[:, 3:4], axis=1).sum(1)
    assert (weight == recombined[:, None]).all(0).any()

    again = leakage(*options)
    assert again.exit_code == 2 and "exists already" in again.output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("host", "needs an emulator"),
        ("m0 --timing", "cannot go with --leakage"),
        ("m0 --export-traces 4", "needs --export"),
        ("m0 --ops verify", "takes no secret"),
        ("m0 --accept mk_sing", "no symbol 'mk_sing'"),
    ],
)
def test_mistakes_of_usage(arguments, cause):
    need("arm-none-eabi-gcc")
    done = leakage(*arguments.split())
    assert done.exit_code == 2 and cause in done.output


@pytest.mark.parametrize(
    ("cpu", "operation"),
    [
        ("m4", "sign"),
        pytest.param("m0", "dh_exchange", marks=pytest.mark.slow),
        pytest.param("avr", "dh_exchange", marks=pytest.mark.slow),
    ],
)
def test_the_default_build_leaks_and_one_trace_reads_its_ladder(cpu, operation, tmp_path):
    need("avr-gcc", "arm-none-eabi-gcc")
    report = tmp_path / "report.json"
    done = leakage(cpu, "--profile", "small", "--ops", operation, "--traces", 1, "--json", report)
    assert done.exit_code == 1, done.output
    (found,) = json.loads(report.read_text())["leakage"].values()
    assert any(
        "mk_ladder_steps" in leak["calls"] for leak in found["leaks"] if not leak["accepted"]
    )
    assert found["one_trace"]["linear"]["noise"] >= 8 and found["control"] < found["threshold"]


@pytest.mark.parametrize(
    ("cpu", "switch", "operation"),
    [
        ("m4", "--countermeasures", "sign"),
        pytest.param("m4", "--randomise-steps", "dh_exchange", marks=pytest.mark.slow),
        pytest.param("m0", "--countermeasures", "dh_exchange", marks=pytest.mark.slow),
        pytest.param("avr", "--countermeasures", "sign", marks=pytest.mark.slow),
        pytest.param("rv32", "--countermeasures", "qdsa_sign", marks=pytest.mark.slow),
    ],
)
def test_the_defended_build_leaks_only_where_it_must(cpu, switch, operation, tmp_path):
    need(COMPILERS[cpu])
    report = tmp_path / "report.json"
    options = "--profile", "small", switch, "--ops", operation, "--traces", 1, "--json", report
    done = leakage(cpu, *options)
    assert done.exit_code == 0, done.output
    (found,) = json.loads(report.read_text())["leakage"].values()
    assert found["leaks"] and all(leak["accepted"] for leak in found["leaks"])
    linear, quadratic = (found["one_trace"][kind] for kind in ("linear", "quadratic"))
    assert linear["right"] < 0.55
    # That the quadratic template works shows that the steps were labelled with their real bits.
    assert quadratic["right"] > 0.9 and (quadratic["noise"] or 0) <= 3
