"""Our assembly and our portable C are proved, and do not stay proved once they are spoiled."""

from dataclasses import replace

import pytest
from click.testing import CliRunner
from prover.programs import LIBRARY, link, our_routines

from pymukummer.cli import main
from pymukummer.targets.cpus import CPUS
from pymukummer.targets.devices.elf.emulated import OUR_MAP, ElfDevice
from pymukummer.targets.prover.claims import invariants, tables
from pymukummer.targets.prover.claims.deciding import Arithmetic, verdicts
from pymukummer.targets.prover.firmware import firmware_routines
from pymukummer.targets.prover.verdicts import Outcome, UndecidedError
from pymukummer.targets.sim.machine import Machine
from pymukummer.targets.toolchain.build import Build
from tools.campaigns import carries

from support import need

TARGETS = ["avr", "m0", "m4"]
FIELD = {
    "hadamard",
    *(f"field_{x}" for x in ["reduce", "add", "sub", "neg", "mul", "sqr", "mul_small"]),
}
PARTS = {"sqr_times", "ladder_steps", "keccak_permute", "scalar_reduce", "scalar_response"}
WHOLE = {"dh_exchange", "keygen", "sign", "verify"}
OTHER_WHOLE = {"scalarmult", "dh_keygen", "qdsa_dh_exchange", "qdsa_dh_keygen", "qdsa_keygen"}


def proved(target, *options):
    need(CPUS[target].toolchain.gcc[0])
    done = CliRunner().invoke(main, ["prove", "--target", target, *options], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
def test_the_small_profile_is_proved_whole(target):
    # The other public functions are the same C on every CPU, so the quickest one stands for all.
    is_full = target == "m4"
    chosen = [] if is_full else ["--ops", ",".join(FIELD | PARTS | WHOLE)]
    output = proved(target, "--profile", "small", *chosen)
    for name in FIELD | PARTS | WHOLE | (OTHER_WHOLE if is_full else set()):
        assert f"proved     {name}: the arithmetic" in output
    for name in FIELD | WHOLE - {"verify"} | ({"qdsa_sign", *OTHER_WHOLE} if is_full else set()):
        assert f"proved     {name}: the constant time" in output


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
def test_what_the_fast_profile_adds_is_proved(target):
    names = ["comb_add", "comb_tables", "dh_keygen"]
    # Only the M4 has other code for its field and its ladder in this profile.
    names += [*FIELD, "ladder_steps", "field_mul_step", "sign"] if target == "m4" else []
    output = proved(target, "--profile", "fast", "--ops", ",".join(names))
    assert all(f"proved     {name}: " in output for name in names)


@pytest.mark.parametrize("cpu", [pytest.param("m4", marks=pytest.mark.slow), "rv32"])
def test_the_portable_c_is_proved(cpu, tmp_path):
    names = "field", "ladder_wide", "compound"
    sources = [LIBRARY / "backend" / "portable" / f"{x}.c" for x in names]
    flags = "-DMK_PORTABLE", "-DMK_FAST", f"-I{LIBRARY}"
    device = ElfDevice(
        link(tmp_path / "portable.elf", cpu, *sources, *flags), OUR_MAP, 30, skip_absent=True
    )
    routines = firmware_routines(device, Build(cpu, portable=True))
    found = {name: {v.outcome for v in verdicts(routine)} for name, routine in routines.items()}
    assert found == {name: {Outcome.PROVED} for name in [*FIELD, "xdbladd", "comb_add"]}


def test_a_wrong_invariant_gives_no_proof(monkeypatch):
    routine, right = our_routines("m4")["ladder_steps"], invariants.LADDERS["m4"]
    for wrong in (
        replace(right, sums=()),
        replace(right, decode=list),
        replace(right, bit=right.swap, swap=right.bit),
    ):
        monkeypatch.setitem(invariants.LADDERS, "m4", wrong)
        with pytest.raises(UndecidedError):
            replace(routine).theorem()


def test_one_wrong_bit_in_the_combs_tables_is_refuted():
    machine = our_routines("m4", "fast")["comb_add"].machine
    assert tables.check_tables(machine).outcome is Outcome.PROVED
    address = machine.symbol(tables.TABLES).address + (13 * 32 + 17) * 64 + 40
    spoilt = machine.executable.patched(address, bytes([machine.read(address, 1)[0] ^ 4]))
    verdict = tables.check_tables(Machine(spoilt))
    assert verdict.outcome is Outcome.REFUTED
    assert verdict.detail.startswith("entry 17 of table 13 ")


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
def test_the_proof_alone_notices_a_dropped_carry(target, rng):
    need(CPUS[target].toolchain.gcc[0])
    quick = [m for m in carries.mutants(target) if m.originals[0].operation.name in FIELD]
    tally = carries.survey(rng.sample(quick, 4), blind=4)
    assert tally["refuted by a vector"] >= 3


@pytest.mark.slow
def test_the_proof_alone_notices_a_carry_dropped_in_the_ladder(rng):
    need("arm-none-eabi-gcc")
    in_ladder = [m for m in carries.mutants("m4") if m.place.startswith("mk_ladder_step")]
    assert carries.survey(rng.sample(in_ladder, 3), blind=3)["refuted by a vector"] >= 2


@pytest.mark.slow
def test_the_proof_alone_notices_a_scalar_that_is_seldom_left_unreduced(firmware):
    need("arm-none-eabi-gcc")
    build = Build("m4", profile="small")
    edit = "library/scalar.c", "add_scaled(x, N, subtract_multiple(x, N, 1));", ""
    device = ElfDevice(build.compile(firmware(edit)).elf, OUR_MAP, 30, skip_absent=True)
    with pytest.raises(UndecidedError, match="not shown to be below N"):
        Arithmetic(firmware_routines(device, build)["scalar_reduce_short"]).prove()
