"""A client of OpenOCD: it starts the program, and runs commands through its Tcl port."""

import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pymukummer.errors import LinkError

from .. import tools

Command = Sequence[str | int | Path]  # its words; none is ever read as Tcl

_LOCAL = "127.0.0.1"
_SERVERS = (("bindto", _LOCAL), ("gdb_port", "disabled"), ("telnet_port", "disabled"))
_START_SECONDS = 20.0
_POLL_SECONDS = 0.02
_END = b"\x1a"
_SEPARATOR = "\x1e"
_LOG_LINES = 8


class RefusedCommandError(LinkError):
    """A command failed, but OpenOCD still answers."""


def script(command: Command) -> str:
    """The Tcl for one command, with every byte that Tcl could interpret escaped."""
    words = (str(word).encode(errors="surrogateescape") for word in command)
    return " ".join(
        re.sub(rb"[^\w.]", lambda match: b"\\%03o" % match[0][0], word).decode() or "{}"
        for word in words
    )


class OpenOcd:
    def __init__(self, connection: socket.socket, log: Path, seconds: float) -> None:
        self._connection, self._log, self._seconds = connection, log, seconds

    @property
    def log(self) -> str:
        """All that OpenOCD has printed."""
        return _read(self._log)

    def call(self, *command: str | int | Path) -> str:
        return self.batch([command])[0]

    def batch(self, commands: Sequence[Command]) -> list[str]:
        """Each command's result, in one round trip. The first to fail raises LinkError."""
        calls = " ".join(f"[{script(command)}]" for command in commands)
        joined = f"join [list {calls}] {script([_SEPARATOR])}"
        reply = self._exchange(f'format "%d %s" [catch {{{joined}}} _result] $_result')
        status, _, text = reply.partition(" ")
        if status != "0":
            failure = _failure(f"OpenOCD refused a command: {text.strip()}", self.log)
            raise RefusedCommandError(*failure.args)
        return text.split(_SEPARATOR)

    def _exchange(self, tcl: str) -> str:
        deadline, reply = time.monotonic() + self._seconds, b""
        try:
            self._connection.settimeout(self._seconds)
            self._connection.sendall(tcl.encode() + _END)
            while not reply.endswith(_END):
                self._connection.settimeout(max(deadline - time.monotonic(), _POLL_SECONDS))
                if not (data := self._connection.recv(1 << 16)):
                    raise ConnectionResetError
                reply += data
        except OSError as error:
            self._connection.close()  # a late reply must not answer the next command
            late = f"gave no answer within {self._seconds:g} s"
            what = late if isinstance(error, TimeoutError) else "has stopped"
            raise _failure(f"OpenOCD {what}", self.log) from None
        return reply[: -len(_END)].decode(errors="replace")


@contextmanager
def started(setup: Sequence[Path | Command], seconds: float) -> Iterator[OpenOcd]:
    """OpenOCD after these configuration files and commands, and `init`.

    Each later exchange may take `seconds`. Its only server is the Tcl port, on 127.0.0.1.
    """
    arguments = [tools.find("openocd", "openocd")]
    for step in (*_SERVERS, ("tcl_port", 0), *setup):
        # `script` finds a file as -f does, but -f would read its name as Tcl.
        arguments += ["-c", script(("script", step) if isinstance(step, Path) else step)]
    with (
        tempfile.TemporaryDirectory(prefix="pymukummer-") as folder,
        (log := Path(folder, "openocd.log")).open("wb") as file,
        tools.started(arguments, stdout=file, stderr=subprocess.STDOUT) as process,
    ):
        port = _await_port(process, log)
        try:
            connection = socket.create_connection((_LOCAL, port), _START_SECONDS)
        except OSError:
            raise _failure("OpenOCD could not start", _read(log)) from None
        with connection:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            try:
                # OpenOCD listens before `init`, and answers only after that.
                OpenOcd(connection, log, _START_SECONDS).call("version")
            except LinkError:
                raise _failure("OpenOCD could not start", _read(log)) from None
            yield OpenOcd(connection, log, seconds)


def _await_port(process: "subprocess.Popen[bytes]", log: Path) -> int:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        if match := re.search(r"Listening on port (\d+) for tcl", _read(log)):
            return int(match[1])
        time.sleep(_POLL_SECONDS)
    raise _failure("OpenOCD could not start", _read(log))


def _read(log: Path) -> str:
    return log.read_text(errors="replace")


def _failure(what: str, log: str) -> LinkError:
    return LinkError("\n".join([f"{what}. Its last words:", *log.splitlines()[-_LOG_LINES:]]))
