"""Verifying faster under a μKummer key that is used often, within a fixed budget of memory.

A key earns a table of 25 KB by verifying many valid signatures. Once every table is taken, a key
can only take that of a key which has been idle. So keys that take turns never trade tables.
"""

import itertools
import threading
import weakref

from ..schemes import MUKUMMER
from .engine import current

# Making a table costs about what it would have saved on this many signatures.
PREPARE_AFTER = 200
MAX_TABLES = 256

_clock = itertools.count()  # It advances once for each verification, under any key.
_holders: list[weakref.ref["Verifier"]] = []
_holders_lock = threading.Lock()


class Verifier:
    __slots__ = "__weakref__", "_counting_since", "_last_used", "_public", "_uses", "table"

    def __init__(self, public: bytes) -> None:
        self._public = public
        self._uses = self._counting_since = self._last_used = 0
        self.table: bytes | None = None

    def verify(self, message: bytes, signature: bytes) -> bool:
        engine, self._last_used = current(), next(_clock)
        if table := self.table:
            return engine.verify_prepared(table, message, signature)
        if not engine.schemes[MUKUMMER].verify(self._public, message, signature):
            return False
        if self._uses == 0:
            self._counting_since = self._last_used
        self._uses += 1
        if self._uses >= PREPARE_AFTER:
            self._uses = 0
            self._prepare()
        return True

    def _prepare(self) -> None:
        with _holders_lock:
            holders = [key for reference in _holders if (key := reference()) and key.table]
            if len(holders) >= MAX_TABLES:
                idlest = min(holders, key=lambda key: key._last_used)
                if idlest._last_used > self._counting_since:
                    return
                idlest.table = None
            self.table = current().prepare(self._public)
            _holders[:] = (weakref.ref(key) for key in {*holders, self} if key.table)
