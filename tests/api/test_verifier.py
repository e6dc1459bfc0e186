"""Keys that are used often earn tables, within a fixed budget."""

import pytest

import pymukummer
from pymukummer import sig
from pymukummer.api import engine, verifier
from pymukummer.api.verifier import Verifier
from pymukummer.comb import prepared

KEY = sig.keygen(bytes(range(32)))
SIGNATURE = sig.sign(KEY, b"")


@pytest.fixture(autouse=True)
def made(monkeypatch):
    """A list that grows by one for each table. There is room for 3, after 5 signatures each."""
    made, native = [], engine.native_engine()
    watched = native._replace(prepare=lambda public: made.append(1) or native.prepare(public))
    monkeypatch.setattr(engine, "_chosen", watched)
    for name, value in {"PREPARE_AFTER": 5, "MAX_TABLES": 3, "_holders": []}.items():
        monkeypatch.setattr(verifier, name, value)
    return made


def use(keys, times):
    assert all(key.verify(b"", SIGNATURE) for _ in range(times) for key in keys)


def test_only_valid_signatures_earn_a_table_and_only_once(made):
    key = Verifier(KEY.public)
    assert not any(key.verify(b"other", SIGNATURE) for _ in range(20))
    assert made == []
    use([key], 20)
    assert made == [1] and key.table == prepared.table(KEY.public)
    assert not key.verify(b"", SIGNATURE + b"\0")
    pymukummer.set_backend("python")
    assert key.verify(b"", SIGNATURE) and not key.verify(b"other", SIGNATURE)


def test_a_table_is_used(monkeypatch):
    use([key := Verifier(KEY.public)], 5)
    monkeypatch.setattr(engine, "_chosen", engine.current()._replace(schemes=None))
    use([key], 1)


def test_keys_that_take_turns_do_not_trade_tables(made):
    keys = [Verifier(KEY.public) for _ in range(10)]
    use(keys, 30)
    assert len(made) == sum(bool(key.table) for key in keys) == 3


def test_a_busy_key_takes_the_table_of_an_idle_or_a_dropped_one():
    old, new = ([Verifier(KEY.public) for _ in range(3)] for _ in range(2))
    use(old, 5)
    use([*old[1:], new[0]], 5)
    assert [bool(key.table) for key in old + new] == [False, True, True, True, False, False]
    del old[1]
    use([old[1], *new[:2]], 5)
    assert [bool(key.table) for key in old + new] == [False, True, True, True, False]
