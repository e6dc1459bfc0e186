"""Without the extension, no secret reaches the variable-time model unless the user chose it."""

import io
import sys
from pathlib import Path

import pytest
from api.commands import run, snapshot

import pymukummer
from pymukummer import dh, qdsa, sig
from pymukummer.api import engine
from pymukummer.schemes import QDSA

SECRET = bytes(range(32))
KEY = sig.keygen(SECRET)
SIGNATURE = sig.sign(KEY, b"abc")


@pytest.fixture(autouse=True)
def not_built(monkeypatch, stored_keys):
    monkeypatch.setitem(sys.modules, "pymukummer.api.native", None)
    monkeypatch.delenv(engine.VARIABLE, raising=False)
    monkeypatch.setattr(engine, "_chosen", None)


@pytest.mark.parametrize("scheme", [pymukummer, qdsa])
def test_every_use_of_a_secret_is_refused(scheme):
    peer = dh.BASE_POINT if scheme is pymukummer else QDSA.dh_keygen(SECRET)
    for use in (
        scheme.keygen,
        scheme.dh_keygen,
        scheme.SigningKey.generate,
        scheme.ExchangeKey.generate,
        lambda: scheme.sign(SECRET, b""),
        lambda: scheme.dh_keygen(SECRET),
        lambda: scheme.dh_exchange(SECRET, peer),
        lambda: pymukummer.scalarmult(SECRET, dh.BASE_POINT),
    ):
        with pytest.raises(pymukummer.ToolError, match=r"constant-time.*PYMUKUMMER_BACKEND=python"):
            use()


@pytest.mark.parametrize(
    "command",
    [
        "keygen",
        "keygen --dh",
        "pubkey -s signing.key",
        "sign abc -s signing.key -x new",
        "dh -s exchange.key -p exchange.pub",
    ],
)
def test_every_command_on_a_secret_is_refused(command):
    before = snapshot()
    assert "PYMUKUMMER_BACKEND=python" in run(command, code=2).stderr
    assert snapshot() == before


def test_verifying_needs_no_extension():
    assert pymukummer.backend() == "python"
    assert pymukummer.verify(KEY.public, b"abc", SIGNATURE)
    assert not pymukummer.verify(KEY.public, b"abd", SIGNATURE)
    pymukummer.VerifyingKey(KEY.public).verify_file(SIGNATURE, io.BytesIO(b"abc"))
    public, signature, message = QDSA.signed(SECRET, b"abc")
    assert qdsa.verify(public, message, signature)
    Path("signing.hex").write_text(KEY.public.hex())
    run("verify abc -p signing.hex")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("by_variable", [False, True])
def test_the_model_signs_once_it_is_chosen(by_variable, monkeypatch):
    if by_variable:
        monkeypatch.setenv(engine.VARIABLE, "python")
    else:
        pymukummer.set_backend("python")
    assert pymukummer.sign(SECRET, b"abc") == SIGNATURE
    assert run("sign abc -s signing.key -x - --format raw").stdout_bytes == SIGNATURE
