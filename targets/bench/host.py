"""This computer's speed, from Python: beside libsodium, and the model beside its own ladder."""

import math
import platform
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

import pymukummer
from pymukummer import kummer, qdsa, sig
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

# Windows advances a thread's CPU time only every 16 ms, which is longer than a batch.
_CLOCK = time.perf_counter_ns if sys.platform == "win32" else time.thread_time_ns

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
    paths: dict[str, dict[str, Speed]]  # The path in use comes first.
    ladder_microseconds: float
    ladders: dict[str, float]  # These are the model's times, in units of its ladder.


def least_microseconds(
    jobs: Mapping[_Key, Job],
    rounds: int,
    seconds: float = math.inf,
    clock: Callable[[], int] = _CLOCK,
) -> dict[_Key, float]:
    """The least time of a call in these rounds, or in as many as start within these seconds.

    The jobs take turns, so that all meet the same load.
    """
    least, deadline = dict.fromkeys(jobs, math.inf), clock() + seconds * 1e9
    for _ in range(rounds):
        for key, (call, prepare) in jobs.items():
            prepare()
            count = 1 + int(BATCH_NANOSECONDS / least[key])
            start = clock()
            for _ in range(count):
                call()
            # A coarse clock may not tick within a batch.
            least[key] = min(least[key], (clock() - start) / count or math.inf)
        if clock() > deadline:
            break
    return {key: nanoseconds / 1000 for key, nanoseconds in least.items()}


def _our_calls(secret: bytes, message: bytes) -> dict[str, Call]:
    key, (_, peer) = pymukummer.SigningKey(secret), pymukummer.dh_keygen(secret[::-1])
    prepared, signature = key.public_key(), key.sign(message)
    public = prepared.public_bytes_raw()
    for _ in range(PREPARE_AFTER if pymukummer.backend() == "native" else 0):
        prepared.verify(signature, message)
    exchange_key, peer_key = pymukummer.ExchangeKey(secret), pymukummer.ExchangePublicKey(peer)
    qdsa_key = qdsa.SigningKey(secret[::-1])
    return {
        "dh_exchange": lambda: pymukummer.dh_exchange(secret, peer),
        "sign": lambda: key.sign(message),
        "verify": lambda: pymukummer.verify(public, message, signature),
        "verify_prepared": lambda: prepared.verify(signature, message),
        "derive_key": lambda: exchange_key.derive_key(peer_key),
        "qdsa_sign": lambda: qdsa_key.sign(message),
    }


def _pynacl_calls(secret: bytes, message: bytes) -> dict[str, Call]:
    """PyNaCl's nearest calls, through its thinnest layer, which is its fastest."""
    sodium = tools.optional_module("nacl.bindings", "bench")
    public, key = sodium.crypto_sign_seed_keypair(secret)
    peer, signed = sodium.crypto_scalarmult_base(secret[::-1]), sodium.crypto_sign(message, key)
    return {
        "dh_exchange": lambda: sodium.crypto_scalarmult(secret, peer),
        "sign": lambda: sodium.crypto_sign(message, key),
        "verify": lambda: sodium.crypto_sign_open(signed, public),
        "verify_prepared": lambda: sodium.crypto_sign_open(signed, public),  # It has no tables.
        "derive_key": lambda: sodium.crypto_box_beforenm(peer, secret),
        "qdsa_sign": lambda: sodium.crypto_sign(message, key),
    }


def _model_calls(secret: bytes, message: bytes) -> dict[str, Call]:
    """The model's calls. As in the public function, `sign` first derives its key."""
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
    """For each code path, from the best one down, a function that selects it."""
    if pymukummer.backend() == "python":
        return {"python": lambda: None}
    from pymukummer import _native

    return {path: partial(_native.use_path, path) for path in reversed(_native.paths())}


def bench_host(operations: Sequence[str] | None, seed: str) -> HostRun:
    secret = sig.H(seed.encode(errors="replace"))[: sig.SECRET_SIZE]
    message = sig.H(secret)[:MESSAGE_SIZE]
    ours, theirs, model = (f(secret, message) for f in (_our_calls, _pynacl_calls, _model_calls))
    names, switches = pick({name: name for name in ours}, operations), _path_switches()
    jobs = {
        ("model", name): Job(call) for name, call in model.items() if name in ("ladder", *names)
    }
    for name in names:
        jobs |= {("pynacl", name): Job(theirs[name])}
        jobs |= {(path, name): Job(ours[name], switch) for path, switch in switches.items()}
    best = next(iter(switches))
    try:
        times = least_microseconds(jobs, ROUNDS)
    finally:
        switches[best]()

    facts = {
        "Back end": "python" if best == "python" else f"native, on its {best} path",
        "Python": f"{platform.python_version()} on {platform.machine()}",
        "PyNaCl": tools.optional_module("nacl", "bench").__version__,
        "Method": f"least time in {ROUNDS} interleaved batches; {MESSAGE_SIZE}-byte message",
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
        )
        for path, operations in run.paths.items()
        for name, speed in operations.items()
    ]
    model = [
        (name, f"{n * run.ladder_microseconds:,.0f}", f"{n:.2f}") for name, n in run.ladders.items()
    ]
    return [
        Table(("Beside X25519 and Ed25519", "µs", "PyNaCl", "times as fast"), speeds),
        Table(("The model in Python", "µs", "ladders"), model),
    ]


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
