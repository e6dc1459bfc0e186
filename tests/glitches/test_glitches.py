"""`bench --faults`, and a seeded sample of the campaigns in tools/campaigns/glitches.py."""

import json
import re

import pytest
from reports.pages import Page

from pymukummer import sig
from pymukummer.operations import OPERATIONS
from pymukummer.targets.bench.library import libraries
from pymukummer.targets.devices.elf.emulated import OUR_MAP
from pymukummer.targets.glitches import Campaign, Outcome, attacks, subjects
from pymukummer.targets.sim.machine import Machine
from pymukummer.targets.sim.skips import Ending, Skipper
from tools.builds.simulated import image

from support import cli

# The code that does not run twice, where a defence would have its gap.
COMPARING = r"mk_(qdsa_)?(release|confirm|keygen|sign|verify(_prepared)?(_init|_update|_final)?)\b"


def campaign(target, profile, name, places, sample=0, **options):
    firmware = image(target, profile=profile, **options)
    ((library, _),) = libraries(firmware, [name])
    (subject,) = subjects(library, [name], firmware)
    return Campaign(subject, sample, is_exhaustive=re.compile(places).match).run()


@pytest.mark.parametrize(
    ("target", "profile", "name"),
    [
        ("m0", "fast", "verify_in_pieces"),
        ("m0", "fast", "verify_prepared"),
        ("m0", "fast", "qdsa_sign"),
        ("m0", "fast", "qdsa_verify_in_pieces"),
        ("m0", "small", "sign"),
        ("m0", "small", "verify"),
        ("avr", "fast", "sign"),
        ("avr", "fast", "verify"),
        ("m4", "fast", "verify"),
    ],
)
def test_nothing_gets_out_of_a_hardened_build(target, profile, name):
    result = campaign(target, profile, name, COMPARING, sample=100, unchecked=False)
    assert result.escapes == [] and not result.let_something_out
    assert result.skips > 100 and result.outcomes[Outcome.HARMLESS]
    assert bool(result.outcomes[Outcome.REFUSED]) == bool(result.subject.operation.outputs)


@pytest.mark.parametrize(
    ("target", "name"), [("avr", "keygen"), ("m0", "keygen"), ("m0", "sign"), ("m4", "sign")]
)
def test_no_rare_instruction_lets_anything_out(target, name):
    """Anywhere in a run, a skip may misdirect a write into an input or a return address."""
    result = campaign(target, "fast", name, "", sample=100, unchecked=False)
    assert result.escapes == [] and result.skips > 1000


@pytest.mark.parametrize("hardened", [False, True])
@pytest.mark.parametrize(
    ("target", "wiper", "opcodes"),  # of the moves between sp and X, or r2
    [
        ("avr", "mk_push_zeros", {0xB7AD, 0xB7BE, 0xBFAD, 0xBFBE}),
        ("m0", "mk_keygen", {0x466A, 0x4695}),
    ],
)
def test_a_hardened_wipe_keeps_the_stack_pointer(target, wiper, opcodes, hardened):
    machine = Machine(image(target, profile="fast", hardened=hardened).library)
    flash, locate = machine.executable.flash_image(0), machine.executable.locate
    skipper = Skipper(machine, "mk_keygen", [machine.allocate(96), machine.allocate(32)])
    moves = {
        at
        for at in set(skipper.trace)
        if locate(at).startswith(wiper) and int.from_bytes(flash[at : at + 2], "little") in opcodes
    }
    steps = [step for step, at in enumerate(skipper.trace) if at in moves]
    tries = skipper.tries(steps, 2 * skipper.clean.cycles)
    survived = [
        end is Ending.REJOINED or (end is Ending.RETURNED and not c.value) for _, end, c in tries
    ]
    assert survived and all(survived) == hardened


@pytest.mark.parametrize("target", ["avr", "m0"])
def test_a_cleared_second_result_confirms_nothing(target):
    machine = Machine(image(target, profile="fast", unchecked=False).library)
    out, second = machine.allocate(b"\1" * 48), machine.allocate(bytes(48))
    assert machine.call("mk_confirm", out, second, 48).value & 1  # MK_REFUSED


def test_a_plain_signer_gives_its_key_away_on_avr():
    assert campaign("avr", "fast", "sign", "$", sample=100).keys_revealed > 20


def test_a_plain_verifier_takes_a_signature_made_for_the_skipped_step():
    result = campaign("m0", "fast", "verify", r"mk_(recommit|combine|verify)")
    assert {"made for T = Q", "s + N in place of s"} <= {
        escape.attempt for escape in result.escapes
    }


def test_a_plain_qdsa_verifier_does_too():
    result = campaign("m0", "fast", "qdsa_verify", r"check_var|multiply_var|mk_ladder\+")
    assert {"made for R = [s]P", "s + N in place of s"} <= {e.attempt for e in result.escapes}


def test_the_command_shows_the_key_getting_out_of_a_mapped_elf(tmp_path):
    elf = image("m0", profile="fast").library
    (tmp_path / "map.toml").write_text(
        "version = 1\n" + re.search(r"\[sign\].*?\n\n", OUR_MAP.read_text(), re.S)[0]
    )
    reports = "--json=report.json", "--html=report.html"
    done = cli(
        "bench", "--faults", "--skips=100", "--elf", elf, "--map=map.toml", *reports, cwd=tmp_path
    )
    assert done.returncode == 1 and "give the key away" in done.stdout
    found = json.loads((tmp_path / "report.json").read_text())["faults"]["sign"]
    assert sum(found[outcome] for outcome in Outcome) == found["skips"]
    report = (tmp_path / "report.html").read_text()
    assert "mk_scalar_response" in Page(report).text
    bars = [float(x) for x in re.findall(r'class="bar escaped" style="width:(.*?)%', report)]
    assert bars[0] == 100 and bars == sorted(bars, reverse=True)
    assert len(bars) == len({escape["place"].split("+")[0] for escape in found["escapes"]})

    # From here on, only what an attacker sees: the public key, a message and two signatures.
    secret, message = attacks.honest(OPERATIONS["sign"], "0")
    public, right = sig.keygen(secret).public, sig.sign(sig.keygen(secret), message)
    wrong = bytes.fromhex(next(e for e in found["escapes"] if e["reveals_key"])["outputs"][0])
    assert public in map(
        sig.encoded_multiple,
        attacks.keys_implied(OPERATIONS["sign"], public, message, right, wrong),
    )
    assert 0 < found["keys_revealed"] < found["escaped"]


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ("host --faults", "needs an emulator"),
        ("m0 --skips 5", "needs --faults"),
        ("m0 --faults --timing", "cannot go with --faults"),
        ("m0 --profile fast --faults --ops field_mul", "there are keygen, sign, verify"),
    ],
)
def test_mistakes_of_usage(arguments, error):
    done = cli("bench", *arguments.split())
    assert done.returncode == 2 and error in done.stderr
