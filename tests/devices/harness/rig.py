"""A cable that injects faults, and a device that is the model with planted mistakes."""

import os
import random
import select
import socket
import termios
import threading
import tty
from contextlib import ExitStack, contextmanager, suppress

from pymukummer.kat.case import remembered_answer
from pymukummer.operations import OPERATIONS, Result
from pymukummer.targets.device import ORDINARY, Identity, Reply


class Cable:
    """Each fault is a subclass. The two directions return the bytes that get through."""

    def to_device(self, data):
        return data

    def to_host(self, data):
        return data

    def baud_is(self, speed):
        return termios.tcgetattr(self.terminal)[tty.OSPEED] == speed

    @contextmanager
    def plugged(self, device_port, *, tcp=False):
        """Yields the port for the host to open. Raising EOFError in a fault pulls the plug."""
        with ExitStack() as stack:
            device = os.open(device_port, os.O_RDWR | os.O_NOCTTY)
            stack.callback(os.close, device)
            if tcp:
                server = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
                server.settimeout(60)
                name = f"socket://127.0.0.1:{server.getsockname()[1]}"
            else:
                near, self.terminal = os.openpty()
                stack.callback(os.close, self.terminal)
                tty.setraw(self.terminal)
                name = os.ttyname(self.terminal)
            done = threading.Event()

            def work():
                host = self.host = server.accept()[0].detach() if tcp else near
                with suppress(EOFError, OSError):
                    self._relay(host, device, done)
                os.close(host)

            thread = threading.Thread(target=work, daemon=True)
            thread.start()
            stack.callback(thread.join, 10)
            stack.callback(done.set)
            yield name

    def _relay(self, host, device, done):
        routes = {host: (self.to_device, device), device: (self.to_host, host)}
        while not done.is_set():
            for source in select.select(list(routes), [], [], 0.05)[0]:
                fault, sink = routes[source]
                if not (data := os.read(source, 4096)):
                    return
                os.write(sink, fault(data))


class Noisy(Cable):
    """Drops or flips one byte in `period`, in each direction."""

    def __init__(self, period):
        self.period, self.damaged = period, 0
        self.up, self.down = random.Random(1), random.Random(2)

    def to_device(self, data):
        return self._damage(data, self.down)

    def to_host(self, data):
        return self._damage(data, self.up)

    def _damage(self, data, chance):
        result = bytearray()
        for byte in data:
            if chance.randrange(self.period):
                result.append(byte)
            else:
                self.damaged += 1
                result += bytes([byte ^ 1 << chance.randrange(8)] * chance.randrange(2))
        return bytes(result)


class ByFrame(Cable):
    """Passes each whole frame from the device, with its zero, through `frame`."""

    held = b""
    replies = 0

    def to_host(self, data):
        *whole, self.held = (self.held + data).split(b"\0")
        return b"".join(self._count(frame + b"\0") for frame in whole)

    def _count(self, frame):
        is_reply = frame[1:2] == b"r"
        self.replies += is_reply
        return self.frame(frame, is_reply)


class Model:
    """A device that answers as the model does, and then lets `alter` change the reply."""

    retries = 0

    def __init__(self, names=OPERATIONS, alter=None, **identity):
        defaults = {"name": "the model", "link": "a call", "max_message": 512}
        self.identity = Identity(operations=frozenset(names), **defaults | identity)
        self.alter = alter

    def run(self, operation, inputs, placement=ORDINARY):
        expected = remembered_answer(operation, tuple(inputs))
        outputs = None if expected.result is Result.INVALID else expected.outputs
        reply = Reply(outputs, cycles=1000 * operation.opcode, placement=placement)
        return (self.alter and self.alter(operation, inputs, placement, reply)) or reply
