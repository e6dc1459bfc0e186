"""qDSA's firmware: the authors' answers, its costs, its secrets, and verifying in pieces."""

import ctypes

import pytest
from firmware.library.test_pieces import accepts, cut

from pymukummer import kat, schemes
from pymukummer.analysis.published import QDSA_PUBLISHED
from pymukummer.operations import OPERATIONS, Result
from pymukummer.schemes.qdsa import protocol as qdsa_protocol
from pymukummer.targets.bench import Library
from pymukummer.targets.device import ask
from pymukummer.targets.toolchain.executable import read_executable
from tools.builds.host_library import load, mistakes
from tools.builds.limits import LIMITS
from tools.builds.simulated import QDSA_FUNCTIONS, SECRETS, Chip, image, leaks

from support import qdsa_cases

BUILDS = list(LIMITS)


@pytest.mark.parametrize(
    "switches", [(), ("-DMK_LIMB64", "-DMK_PORTABLE", "-DMK_FAST")], ids=["small", "fast"]
)
def test_the_authors_answers_on_the_host(switches):
    assert mistakes(load(*switches), qdsa_cases()) == []


@pytest.mark.parametrize(("target", "profile"), [("avr", "fast"), ("m0", "small"), ("m4", "fast")])
def test_the_authors_answers_on_each_cpu(target, profile):
    device = Library(image(target, profile=profile), schemes.QDSA)
    for case in qdsa_cases():
        reply = ask(device, case)
        assert not reply.problems and kat.grade(case, reply.outputs, lazy=False) is None, case


@pytest.mark.parametrize(
    ("target", "profile"), [b for b in BUILDS if LIMITS[b[0], "small"].qdsa_flash]
)
def test_budgets(target, profile):
    chip, limit = Chip(image(target, profile=profile), qdsa=True), LIMITS[target, profile]
    for function in ("qdsa_sign", "qdsa_verify"):
        assert chip.run(function, bytes(range(32))).cycles <= limit.cost(function).cycles
    assert profile == "fast" or chip.machine.executable.flash_bytes < limit.qdsa_flash


@pytest.mark.parametrize("target", QDSA_PUBLISHED)
def test_without_the_checks_it_is_smaller_than_the_papers_code(target):
    library = image(target, unchecked=True).library_of(schemes.QDSA)
    assert read_executable(library).flash_bytes < QDSA_PUBLISHED[target].qdsa_flash


def test_those_who_do_not_use_it_link_none_of_it():
    symbols = read_executable(image("m0").library).symbols
    assert [name for name in symbols if "qdsa" in name or "add_product" in name] == []


@pytest.mark.parametrize(
    ("target", "options"),
    [
        ("avr", {"profile": "small"}),
        ("m0", {"profile": "fast"}),
        ("m0", {"profile": "fast", "countermeasures": True}),
        ("m0", {"profile": "fast", "unchecked": True}),
        ("m4", {"profile": "small"}),
    ],
)
def test_one_trace_and_a_clean_stack(target, options):
    secrets = SECRETS[-2:] if len(options) > 1 else SECRETS[:3]
    assert not leaks(image(target, **options), QDSA_FUNCTIONS, secrets)


@pytest.mark.parametrize("switches", [(), ("-DMK_FAST",)], ids=["small", "fast"])
def test_in_pieces_every_vector_gets_the_models_verdict(switches, rng):
    for case in kat.cases(OPERATIONS["qdsa_verify"], longest=1025):
        public, signature, message = case.inputs
        pieces = cut(message, rng.choices(range(1000), k=3))
        verdict = accepts(public, signature, pieces, *switches, kind="qdsa_verify")
        assert verdict == (case.expected.result is Result.VALID), case.comment


def test_a_verifier_that_is_blank_or_finished_accepts_nothing():
    library, key, state = load(), qdsa_protocol.keygen(bytes(32)), (ctypes.c_uint64 * 48)()
    assert library.mk_qdsa_verify_final(state) == 1
    library.mk_qdsa_verify_init(state, key.public, qdsa_protocol.sign(key, b""))
    assert [library.mk_qdsa_verify_final(state) for _ in range(2)] == [0, 1]
    assert library.mk_qdsa_verify_update(state, b"", ctypes.c_size_t(0)) == 1


def test_a_refused_key_signs_nothing():
    signature = ctypes.create_string_buffer(b"\xaa" * 64, 64)
    assert load().mk_qdsa_sign(signature, bytes(100), b"", ctypes.c_size_t(0)) == 1
    assert signature.raw == bytes(64)
