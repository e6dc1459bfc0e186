"""The FPGA core through its test access port and OpenOCD.

docs/reference/fpga.md has the registers.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pymukummer.encoding import ELEMENT_SIZE, integers, le
from pymukummer.errors import LinkError
from pymukummer.kat import Placement
from pymukummer.operations import Operation

from ...device import ORDINARY, Identity, Reply
from ...toolchain import openocd
from ..interface import COMMAND, IDCODE, IR_BITS, IR_CORE, IR_IDCODE, NAME, STATUS
from ..microcode.programs import PROTOCOL_OPERATIONS

_TAP = "mukummer.tap"
_FIELDS = COMMAND | STATUS
_SETTLE_CLOCKS = 8  # for a command to cross to the core's clock, and for its result to appear
_POLL_CLOCKS = 512
_ADVICE = "Check the JTAG wires and the ground, and lower the adapter's speed"

Fields = dict[str, int]


def _pack(command: Fields) -> int:
    value = 0
    for name, width in reversed(COMMAND.items()):
        value = value << width | command.get(name, 0)
    return value


def _unpack(value: int) -> Fields:
    fields = {}
    for name, width in _FIELDS.items():
        value, fields[name] = divmod(value, 1 << width)
    return fields


class JtagCore:
    """A `Device`. Every command is read back and every result read twice, to expose the cable."""

    retries = 0

    def __init__(self, client: openocd.OpenOcd, timeout: float, simulator: str | None) -> None:
        self._client, self._timeout = client, timeout
        _, text = client.batch([("irscan", _TAP, IR_IDCODE), ("drscan", _TAP, 32, 0)])
        if (idcode := int(text, 16)) != IDCODE:
            raise LinkError(
                f"the JTAG port's IDCODE is {idcode:#010x}, and the core's is {IDCODE:#010x}."
                f" {_ADVICE}, and see that the bitstream is loaded"
            )
        client.call("irscan", _TAP, IR_CORE)
        self.identity = Identity(
            NAME, "JTAG through OpenOCD", frozenset(PROTOCOL_OPERATIONS), 0, simulator
        )

    def run(
        self, operation: Operation, inputs: tuple[bytes, ...], placement: Placement = ORDINARY
    ) -> Reply:
        operation.check_sizes(inputs)
        outputs, cycles = self._compute(operation, {0b11: b"".join(inputs)}, check=True)
        return Reply(None if outputs is None else operation.split_outputs(outputs), cycles=cycles)

    def pair(self, operation: Operation, first: bytes, second: bytes, check: bool) -> bytes | None:
        return self._compute(operation, {0b01: first, 0b10: second}, check)[0]

    def _compute(
        self, operation: Operation, inputs: dict[int, bytes], check: bool
    ) -> tuple[bytes | None, int]:
        """`inputs` is keyed by the `write` pins. The outputs are those of each key in turn."""
        writes = [
            {"write": slots, "address": i, "data": word}
            for slots, data in inputs.items()
            for i, word in enumerate(integers(data))
        ]
        writes[-1] |= {"start": 1, "opcode": operation.opcode, "check": check}
        started = self._scan(writes)[-1]
        deadline, status = time.monotonic() + self._timeout, started
        while status["busy"]:
            if time.monotonic() > deadline:
                raise LinkError(f"the core is still busy after {self._timeout:g} s. Is it clocked?")
            status = self._scan([{}], _POLL_CLOCKS)[0]
        reads = [
            {"slot": slot, "address": i}
            for slot in range(len(inputs))
            for i in range(operation.output_size // ELEMENT_SIZE)
        ]
        answers = self._scan(reads * 2)
        once, again = answers[: len(reads)], answers[len(reads) :]
        if once != again:
            raise LinkError(f"two readings of one result differ. {_ADVICE}")
        last = once[-1]
        if last["busy"] or not last["cycles"]:
            raise LinkError(f"the core did not run the command. Is it clocked? {_ADVICE}")
        outputs = b"".join(le(answer["result"]) for answer in once)
        return outputs if last["valid"] else None, last["cycles"]

    def _scan(self, commands: Sequence[Fields], clocks: int = _SETTLE_CLOCKS) -> list[Fields]:
        """The register as it is captured after each command."""
        # The last scan only collects: it repeats an address, and neither writes nor starts.
        values = [*map(_pack, commands), _pack({"address": commands[-1].get("address", 0)})]
        script: list[openocd.Command] = []
        for value in values:
            script += [("drscan", _TAP, sum(_FIELDS.values()), hex(value)), ("runtest", clocks)]
        answers = [_unpack(int(text, 16)) for text in self._client.batch(script[:-1])[2::2]]
        if list(map(_pack, answers)) != values[:-1]:
            raise LinkError(f"a command came back changed. {_ADVICE}")
        return answers


@contextmanager
def connect(
    adapter: Sequence[Path | openocd.Command], timeout: float, simulator: str | None = None
) -> Iterator[JtagCore]:
    """The core, alone in the chain of the adapter that these OpenOCD files and commands set up."""
    tap = f"jtag newtap {_TAP.replace('.', ' ')} -irlen {IR_BITS} -expected-id {IDCODE:#x}".split()
    with openocd.started([*adapter, ("transport", "select", "jtag"), tap], timeout) as client:
        yield JtagCore(client, timeout, simulator)
