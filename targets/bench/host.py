"""This computer's speed, from Python: beside libsodium, and the model beside its own ladder."""

import math
import platform
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from time import thread_time_ns
from typing import Any, NamedTuple, TypeVar

import pymukummer
from pymukummer import kummer, sig
from pymukummer.api.model import MODEL
from pymukummer.api.verifier import PREPARE_AFTER
from pymukummer.encoding import decode, integer
from pymukummer.field import FQ
from pymukummer.operations import pick
from pymukummer.params import SCALAR_BITS, N
from pymukummer.plumbing.tables import Table
from pymukummer.schemes import MUKUMMER

from .. import tools
from ..reports import page
from .report import JSON_VERSION, Summary
from .run import Plan

MESSAGE_SIZE = 59
ROUNDS = 60
BATCH_NANOSECONDS = 500_000

# How many times as fast as PyNaCl the native back end is meant to be.
TARGETS = {"dh_exchange": 1.2, "sign": 1.2, "verify": 1.5, "verify_prepared": 1.5}
IFMA_TARGETS = TARGETS | {"dh_exchange": 4.0, "sign": 3.0, "verify_prepared": 5.0}
MAX_LADDERS = 4

_Key = TypeVar("_Key")
Call = Callable[[], object]


class Job(NamedTuple):
    call: Call
    prepare: Call = lambda: None


@dataclass(frozen=True)
class Speed:
    microseconds: float
    pynacl_microseconds: float
    ratio: float


@dataclass(frozen=True)
class HostRun:
    facts: dict[str, str]
    paths: dict[str, dict[str, Speed]]  # the one in use comes first
    ladder_microseconds: float
    ladders: dict[str, float]  # the model's operations, in units of its ladder


def least_microseconds(jobs: Mapping[_Key, Job]) -> dict[_Key, float]:
    """The least CPU time of a call. The jobs take turns, so that all meet the same load."""
    least = dict.fromkeys(jobs, math.inf)
    for _ in range(ROUNDS):
        for key, (call, prepare) in jobs.items():
            prepare()
            count = 1 + int(BATCH_NANOSECONDS / least[key])
            start = thread_time_ns()
            for _ in range(count):
                call()
            # A coarse clock may not tick within a batch.
            least[key] = min(least[key], (thread_time_ns() - start) / count or math.inf)
    return {key: nanoseconds / 1000 for key, nanoseconds in least.items()}


def _our_calls(secret: bytes, message: bytes) -> dict[str, Call]:
    key, (_, peer) = pymukummer.SigningKey(secret), pymukummer.dh_keygen(secret[::-1])
    prepared, signature = key.public_key(), key.sign(message)
    public = prepared.public_bytes_raw()
    for _ in range(PREPARE_AFTER if pymukummer.backend() == "native" else 0):
        prepared.verify(signature, message)
    return {
        "dh_exchange": lambda: pymukummer.dh_exchange(secret, peer),
        "sign": lambda: key.sign(message),
        "verify": lambda: pymukummer.verify(public, message, signature),
        "verify_prepared": lambda: prepared.verify(signature, message),
    }


def _pynacl_calls(secret: bytes, message: bytes) -> dict[str, Call]:
    """By its thinnest layer, which is its fastest."""
    sodium = tools.optional_module("nacl.bindings", "bench")
    public, key = sodium.crypto_sign_seed_keypair(secret)
    peer, signed = sodium.crypto_scalarmult_base(secret[::-1]), sodium.crypto_sign(message, key)
    return {
        "dh_exchange": lambda: sodium.crypto_scalarmult(secret, peer),
        "sign": lambda: sodium.crypto_sign(message, key),
        "verify": lambda: sodium.crypto_sign_open(signed, public),
        "verify_prepared": lambda: sodium.crypto_sign_open(signed, public),  # it has no tables
    }


def _model_calls(secret: bytes, message: bytes) -> dict[str, Call]:
    """As the public functions run on the model, so `sign` first makes its key."""
    model = MODEL.schemes[MUKUMMER]
    key, peer = model.expand(secret), model.dh_public(secret[::-1])
    public, signature = key[-sig.PUBLIC_SIZE :], model.sign(key, message)
    bits = kummer.scalar_bits(integer(secret) % N, SCALAR_BITS)
    wrapped = decode(FQ, peer)
    return {
        "ladder": lambda: kummer.ladder(FQ, bits, wrapped),
        "dh_exchange": lambda: model.dh_exchange(secret, peer),
        "sign": lambda: model.sign(model.expand(secret), message),
        "verify": lambda: model.verify(public, message, signature),
    }


def _path_switches() -> dict[str, Call]:
    """What selects each code path, from the best one down."""
    if pymukummer.backend() == "python":
        return {"python": lambda: None}
    from pymukummer import _native

    return {path: partial(_native.use_path, path) for path in reversed(_native.paths())}


def bench_host(operations: Sequence[str] | None, seed: str) -> HostRun:
    names = pick({name: name for name in TARGETS}, operations)
    secret = sig.H(seed.encode(errors="replace"))[: sig.SECRET_SIZE]
    message = sig.H(secret)[:MESSAGE_SIZE]
    ours, theirs, model = (f(secret, message) for f in (_our_calls, _pynacl_calls, _model_calls))
    switches = _path_switches()
    jobs = {
        ("model", name): Job(call) for name, call in model.items() if name in ("ladder", *names)
    }
    for name in names:
        jobs |= {("pynacl", name): Job(theirs[name])}
        jobs |= {(path, name): Job(ours[name], switch) for path, switch in switches.items()}
    best = next(iter(switches))
    try:
        times = least_microseconds(jobs)
    finally:
        switches[best]()

    facts = {
        "Back end": "python" if best == "python" else f"native, on its {best} path",
        "Python": f"{platform.python_version()} on {platform.machine()}",
        "PyNaCl": tools.optional_module("nacl", "bench").__version__,
        "Method": f"least CPU time in {ROUNDS} interleaved batches; {MESSAGE_SIZE}-byte message",
    }
    paths = {
        path: {
            name: Speed(own := times[path, name], other := times["pynacl", name], other / own)
            for name in names
        }
        for path in switches
    }
    ladder = times["model", "ladder"]
    return HostRun(
        facts,
        paths,
        ladder,
        {name: times["model", name] / ladder for name in names if name in model},
    )


def tables(run: HostRun) -> list[Table]:
    speeds = [
        (
            f"{name} ({path})",
            f"{speed.microseconds:,.1f}",
            f"{speed.pynacl_microseconds:,.1f}",
            f"{speed.ratio:.2f}",
            _target(path, name, speed.ratio),
        )
        for path, operations in run.paths.items()
        for name, speed in operations.items()
    ]
    model = [
        (
            name,
            f"{n * run.ladder_microseconds:,.0f}",
            f"{n:.2f}",
            _mark(MAX_LADDERS, n < MAX_LADDERS),
        )
        for name, n in run.ladders.items()
    ]
    return [
        Table(("Beside X25519 and Ed25519", "µs", "PyNaCl", "times as fast", "target"), speeds),
        Table(("The model in Python", "µs", "ladders", "limit"), model),
    ]


def _target(path: str, name: str, ratio: float) -> str:
    target = (IFMA_TARGETS if path == "ifma" else TARGETS)[name]
    return "" if path == "python" else _mark(target, ratio >= target)


def _mark(figure: float, is_met: bool) -> str:
    return f"{figure:.1f}" if is_met else f"MISSED {figure:.1f}"


def summary(plan: Plan) -> Summary:
    run = bench_host(plan.names, plan.seed)
    section = f"<section>{''.join(map(Table.html, tables(run)))}</section>"
    html = page.document("μKummer benchmark", page.facts(run.facts), section)
    return Summary(run.facts, tables(run), as_json(run), html)


def as_json(run: HostRun) -> dict[str, Any]:
    """The top level describes the path in use."""
    paths = {
        path: {name: asdict(speed) for name, speed in operations.items()}
        for path, operations in run.paths.items()
    }
    return {
        "version": JSON_VERSION,
        "pymukummer": pymukummer.__version__,
        "backend": pymukummer.backend(),
        "path": (best := next(iter(paths))),
        "operations": paths[best],
        "paths": paths,
        "model": {"ladder_microseconds": run.ladder_microseconds, "ladders": run.ladders},
    }
