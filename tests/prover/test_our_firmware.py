"""Our assembly and our portable C are proved, and do not stay proved once they are spoiled."""

from dataclasses import replace

import pytest
from click.testing import CliRunner
from prover.programs import LIBRARY, link

from pymukummer.cli import main
from pymukummer.targets.cpus import CPUS
from pymukummer.targets.prover.claims import invariants
from pymukummer.targets.prover.claims.subjects import firmware_claims
from pymukummer.targets.prover.verdicts import Outcome, UndecidedError
from pymukummer.targets.toolchain.build import build
from tools.campaigns import carries

from support import need

TARGETS = ["avr", "m0", "m4"]
FIELD = {
    "hadamard",
    *(f"field_{x}" for x in ["reduce", "add", "sub", "neg", "mul", "sqr", "mul_small"]),
}
SECRETS = {"keygen", "sign", "dh_keygen", "dh_exchange", "qdsa_sign", "qdsa_dh_exchange"}


@pytest.mark.parametrize("target", TARGETS)
def test_each_target_is_proved(target):
    need(CPUS[target].toolchain.gcc[0])
    done = CliRunner().invoke(main, ["prove", "--target", target], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    for name in FIELD | SECRETS | {"sqr_times", "ladder_steps"}:
        assert done.output.count(f"proved     {name}: ") == 2  # in either profile
    assert "proved     comb_add: " in done.output


@pytest.mark.parametrize("cpu", ["m4", "rv32"])
def test_the_portable_c_is_proved(cpu, tmp_path):
    sources = [
        LIBRARY / "backend" / "portable" / f"{x}.c" for x in ("field", "ladder_wide", "compound")
    ]
    flags = "-DMK_PORTABLE", "-DMK_FAST", f"-I{LIBRARY}"
    claims = firmware_claims(link(tmp_path / "portable.elf", cpu, *sources, *flags))
    verdicts = {name: claim.decide().outcome for name, claim in claims.items()}
    assert verdicts == dict.fromkeys([*FIELD, "xdbladd", "comb_add"], Outcome.PROVED)


def test_a_wrong_invariant_gives_no_proof(monkeypatch):
    need("arm-none-eabi-gcc")
    claim = firmware_claims(build("m4").elf)["ladder_steps"]
    right = invariants.LADDERS["m4"]
    for wrong in (
        replace(right, sums=()),
        replace(right, decode=list),
        replace(right, bit=right.swap, swap=right.bit),
    ):
        monkeypatch.setitem(invariants.LADDERS, "m4", wrong)
        with pytest.raises(UndecidedError):
            claim.prove()


@pytest.mark.parametrize("target", TARGETS)
def test_the_proof_alone_notices_a_dropped_carry(target, rng):
    need(CPUS[target].toolchain.gcc[0])
    quick = [m for m in carries.mutants(target) if m.originals[0].function.operation.name in FIELD]
    tally = carries.survey(rng.sample(quick, 4), blind=4)
    assert tally["refuted by a vector"] >= 3


def test_the_proof_alone_notices_a_carry_dropped_in_the_ladder(rng):
    need("arm-none-eabi-gcc")
    in_ladder = [m for m in carries.mutants("m4") if m.place.startswith("mk_ladder_step")]
    assert carries.survey(rng.sample(in_ladder, 3), blind=3)["refuted by a vector"] >= 2
