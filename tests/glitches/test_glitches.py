"""`bench --faults`, and seeded samples of the campaigns in tools/campaigns/glitches.py."""

import json
import re
import shutil
from collections import Counter

import pytest
from reports.pages import Page

from pymukummer import sig
from pymukummer.operations import OPERATIONS
from pymukummer.schemes import MUKUMMER
from pymukummer.targets.bench.library import Library, libraries
from pymukummer.targets.devices.elf.emulated import OUR_MAP
from pymukummer.targets.glitches import Campaign, Outcome, attacks, subjects
from pymukummer.targets.sim.machine import Machine
from pymukummer.targets.sim.skips import Ending, Skipper
from pymukummer.targets.toolchain.build import Build
from tools.builds.host_library import FIRMWARE
from tools.builds.simulated import image

from support import cli, need

# The public functions, and the others that run only once, where a defence would have its gap.
ONCE = r"mk_(qdsa_)?(release|confirm|keygen|sign|verify|recommit|combine)|check_var|by_combs"


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def campaign(target, profile, name, places, sample=0, **options):
    firmware = image(target, profile=profile, **options)
    ((device, _),) = libraries(firmware, [name])
    (subject,) = subjects(device, [name], firmware)
    return Campaign(subject, sample, is_exhaustive=re.compile(places).match).run()


def attempts_that_passed(result):
    return {escape.attempt for escape in result.escapes}


@pytest.mark.parametrize(
    ("target", "profile", "name"),
    [
        ("m4", "fast", "verify"),
        slow("m4", "small", "verify"),
        slow("m4", "fast", "verify_in_pieces"),
        slow("m4", "fast", "verify_prepared"),
        slow("m4", "fast", "qdsa_verify_in_pieces"),
        slow("m0", "fast", "verify"),
        slow("avr", "fast", "verify"),
        slow("rv32", "fast", "verify"),
    ],
)
def test_the_default_build_accepts_no_bad_signature(target, profile, name):
    result = campaign(target, profile, name, ONCE, sample=100)
    assert result.escapes == [] and not result.let_something_out
    assert result.skips > 1000 and result.outcomes[Outcome.HARMLESS]


@pytest.mark.parametrize(
    ("target", "profile", "name"),
    [
        ("m4", "fast", "sign"),
        ("m4", "small", "qdsa_keygen"),
        ("m4", "fast", "sign_in_pieces"),
        slow("m4", "small", "sign"),
        slow("m0", "fast", "keygen"),
        slow("m0", "fast", "qdsa_sign"),
        slow("avr", "fast", "keygen"),
        slow("avr", "fast", "sign"),
        slow("avr", "small", "keygen"),
        # Only here is a return address saved by an instruction of its own, which a skip can lose.
        ("rv32", "fast", "sign"),
        slow("rv32", "small", "sign"),
        slow("rv32", "small", "sign_in_pieces"),
    ],
)
def test_the_default_build_gives_out_nothing_wrong(target, profile, name):
    """Anywhere in a run, a skip may misdirect a write into an input or a return address."""
    result = campaign(target, profile, name, "", sample=100)
    assert result.escapes == [] and result.skips > 1000
    assert result.outcomes[Outcome.HARMLESS] and result.outcomes[Outcome.REFUSED]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["keygen", "qdsa_keygen"])
def test_no_step_of_a_formula_can_be_bent_to_another_valid_point(name, monkeypatch):
    """A step on the wrong operand can give the identity, which lies on the surface."""
    monkeypatch.setattr("pymukummer.targets.glitches.campaign.FEW", 10_000)
    result = campaign("m0", "fast", name, "mk_interpret")
    assert result.escapes == [] and result.skips > 5000


@pytest.mark.parametrize("unchecked", [False, True])
def test_a_skip_in_the_last_round_cannot_be_cancelled_in_the_next_block(unchecked):
    """Without the last round's constant, one word of the state is off by a known amount."""
    key, signed = sig.keygen(bytes(32)), bytes(attacks.FIRST_BLOCK + 4)
    sent = signed[:-4] + (0x8000_8008).to_bytes(4, "little")
    machine = Machine(image("m4", profile="fast", unchecked=unchecked).library)
    state, piece = machine.allocate(256), machine.allocate(sent)
    machine.call(
        "mk_verify_init", state, *map(machine.allocate, (key.public, sig.sign(key, signed)))
    )
    skipper = Skipper(machine, "mk_verify_update", [state, piece, len(sent)])
    steps = range(len(skipper.trace))[-(700 if unchecked else 2500) :]
    verdicts = {
        machine.call("mk_verify_final", state).value
        for _, ending, _ in skipper.tries(steps, 2 * skipper.clean.cycles)
        if ending is Ending.RETURNED
    }
    assert (0 in verdicts) == unchecked


@pytest.mark.parametrize("unchecked", [False, True])
@pytest.mark.parametrize(
    ("target", "wiper", "opcodes"),  # of the moves between sp and X, or r2
    [
        slow("avr", "mk_push_zeros", {0xB7AD, 0xB7BE, 0xBFAD, 0xBFBE}),
        ("m4", "mk_keygen", {0x466A, 0x4695}),
    ],
)
def test_a_checked_wipe_keeps_the_stack_pointer(target, wiper, opcodes, unchecked):
    firmware = image(target, profile="fast", unchecked=unchecked)
    machine = Machine(firmware.library)
    start, locate = firmware.board.flash.start, machine.executable.locate
    flash = machine.executable.flash_image(start)
    buffers = [machine.allocate(MUKUMMER.STORED_KEY_SIZE), machine.allocate(32)]
    skipper = Skipper(machine, "mk_keygen", buffers)
    moves = {
        at
        for at in set(skipper.trace)
        if locate(at).startswith(wiper)
        and int.from_bytes(flash[at - start : at - start + 2], "little") in opcodes
    }
    steps = [step for step, at in enumerate(skipper.trace) if at in moves]
    tries = skipper.tries(steps, 2 * skipper.clean.cycles)
    survived = [
        end is Ending.REJOINED or (end is Ending.RETURNED and not c.value) for _, end, c in tries
    ]
    assert survived and all(survived) != unchecked


def test_a_refused_call_that_overwrites_the_key_is_found(tmp_path):
    sources = shutil.copytree(FIRMWARE, tmp_path / "firmware")
    path, verdict = sources / "library/sign_calls.h", "    mk_forget(&job, sizeof job);"
    wipe = "if (verdict != MK_BOTH_MARKS) mk_clear((void *)~first->key, 1);"
    path.write_text(path.read_text().replace(verdict, f"{wipe}\n{verdict}"))
    result = campaign("m4", "fast", "sign", "$", sample=20, sources=sources)
    assert result.escapes and all(e.overwrote_key and not e.outputs for e in result.escapes)


@pytest.mark.slow
def test_an_unchecked_signer_gives_its_key_away_on_avr():
    assert campaign("avr", "fast", "sign", "$", sample=100, unchecked=True).keys_revealed > 20


def test_an_unchecked_verifier_takes_a_signature_made_for_the_skipped_step():
    result = campaign("m4", "small", "verify", r"mk_combine", unchecked=True)
    assert "made for T = Q + [s]P" in attempts_that_passed(result)


@pytest.mark.slow
def test_an_unchecked_verifier_hashes_one_message_as_another():
    places = (
        r"mk_(recommit|combine|shake)|fill_block|permute_block|absorb_or_close|close_sponge|pad"
    )
    result = campaign("m4", "fast", "verify", places, unchecked=True)
    expected = {"two blocks whose sum was signed", "a message with the hash's padding added"}
    assert expected | {"s + N in place of s"} <= attempts_that_passed(result)


@pytest.mark.slow
def test_a_verifier_that_encodes_t_after_the_call_that_makes_it_takes_q_for_t(firmware):
    need("arm-none-eabi-gcc")
    call = "mk_combine_var(slot, claim);"
    encoding = "mk_encode_views(claim->T[0], claim->T[0], slot);"
    sources = firmware(("library/verify.c", f"return {call}", f"{call} return {encoding}"))
    planted = Build("m4", profile="fast", unchecked=True).compile(sources)
    (subject,) = subjects(Library(planted), ["verify"], planted)
    result = Campaign(subject, 0, is_exhaustive=re.compile("mk_recommit").match).run()
    assert "made for T = Q" in attempts_that_passed(result)


@pytest.mark.slow
def test_no_skip_at_the_start_of_the_interpreter_sends_a_program_to_the_key(monkeypatch):
    def at_the_start(_, trace, sample, locate):
        runs = Counter(trace)
        first = {a for a in runs if re.match(r"mk_interpret\+0x1?. ", locate(a)) and runs[a] < 60}
        return [step for step, address in enumerate(trace) if address in first]

    monkeypatch.setattr(Campaign, "_choose", at_the_start)
    result = campaign("avr", "small", "sign", "$")
    assert result.skips > 50 and result.escapes == []


@pytest.mark.slow
def test_an_unchecked_qdsa_verifier_does_too():
    places = r"check_var|multiply_key_var|mk_ladder\+"
    result = campaign("m4", "fast", "qdsa_verify", places, unchecked=True)
    assert "made for R = [s]P" in attempts_that_passed(result)


def test_the_command_shows_the_key_getting_out_of_a_mapped_elf(tmp_path):
    elf = image("m4", profile="fast", unchecked=True).library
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
        ("m4 --profile fast --faults --ops field_mul", "there are keygen, sign, verify"),
    ],
)
def test_mistakes_of_usage(arguments, error):
    done = cli("bench", *arguments.split())
    assert done.returncode == 2 and error in done.stderr
