"""Talking to a program a line at a time, under a deadline. It uses threads, as Windows needs."""

import os
import queue
import subprocess
import threading
from contextlib import suppress

_LONGEST_LINE = 1 << 16
_MOST_UNREAD = 64  # lines; a program that prints without end must not fill our memory


class Lines:
    """The standard input and output of a process that was started with unbuffered pipes."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self.process = process
        self._outgoing: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._incoming: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        for work, pipe in (self._write, process.stdin), (self._read, process.stdout):
            threading.Thread(target=work, args=[os.dup(pipe.fileno())], daemon=True).start()
            pipe.close()

    def send(self, line: str) -> None:
        self._outgoing.put(line.encode() + b"\n")

    def end_input(self) -> None:
        self._outgoing.put(None)

    def receive(self, seconds: float) -> str | None:
        """The next line that is not blank: "" at the end of the output, or None if none comes."""
        try:
            return self._incoming.get(timeout=seconds).decode("utf-8-sig", "replace").strip()
        except queue.Empty:
            return None

    def _write(self, descriptor: int) -> None:
        with suppress(OSError), os.fdopen(descriptor, "wb") as pipe:
            for line in iter(self._outgoing.get, None):
                pipe.write(line)
                pipe.flush()

    def _read(self, descriptor: int) -> None:
        with os.fdopen(descriptor, "rb") as pipe:
            while self._incoming.qsize() < _MOST_UNREAD and (line := pipe.readline(_LONGEST_LINE)):
                if line.strip():
                    self._incoming.put(line)
        self._incoming.put(b"")
