"""Calling a device's operations from your own program. This is the public part of `targets`."""

from collections.abc import Iterator
from contextlib import contextmanager

from pymukummer.api.functions import BytesLike, as_bytes
from pymukummer.errors import InputError, LinkError
from pymukummer.operations import select

from . import routes
from .device import Device
from .devices.harness import uart
from .toolchain.build import Build

__all__ = ["Remote", "on_port", "simulated"]


class Remote:
    """A device whose operations can be called. `on_port` and `simulated` each give one."""

    def __init__(self, device: Device) -> None:
        self._device = device

    def call(self, operation: str, /, **inputs: BytesLike) -> dict[str, bytes] | None:
        """The outputs by name, or None if the device refuses.

        docs/reference/protocol.md has the names.
        """
        (row,), identity = select([operation]), self._device.identity
        names = [part.name for part in row.inputs]
        if inputs.keys() != set(names):
            raise InputError(f"{operation} takes {', '.join(names)}")
        values = tuple(as_bytes(name, inputs[name]) for name in names)
        row.check_sizes(values)
        if operation not in identity.operations:
            raise InputError(f"the device does not have {operation}")
        if sum(map(len, values)) - row.input_size > identity.max_message:
            raise InputError(f"the device takes messages of at most {identity.max_message} bytes")
        reply = self._device.run(row, values)
        if reply.crashed:
            raise LinkError(reply.problems[0].text)
        if reply.outputs is None:
            return None
        return {part.name: value for part, value in zip(row.outputs, reply.outputs, strict=True)}

    def verify(self, public: BytesLike, message: BytesLike, signature: BytesLike) -> bool:
        """Whether the device accepts the signature."""
        return self.call("verify", public=public, message=message, signature=signature) is not None


@contextmanager
def on_port(port: str, baud: int = uart.DEFAULT_BAUD) -> Iterator[Remote]:
    """The device on a serial port or a pyserial URL."""
    with routes.SerialPort(port, baud).open() as device:
        yield Remote(device)


@contextmanager
def simulated(target: str, profile: str = "small") -> Iterator[Remote]:
    """Our firmware for a target, such as "m0", built and started in its simulator."""
    with routes.Simulated(Build(target, profile=profile)).open() as device:
        yield Remote(device)
