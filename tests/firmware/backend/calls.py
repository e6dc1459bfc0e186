"""Calls of backend.h's routines on a simulated CPU, under the rules that they all share."""

from pymukummer.targets.sim.machine import PAINT, Machine

GUARD = bytes([PAINT]) * 8


def pack(*elements):
    return b"".join(int(x).to_bytes(16, "little") for x in elements)


def unpack(data):
    return tuple(int.from_bytes(data[i : i + 16], "little") for i in range(0, len(data), 16))


class Backend:
    def __init__(self, elf):
        self.machine = Machine(elf)
        self._arena = self.machine.allocate(1024)
        self._digests = {}

    def call(self, routine, buffers, arguments, public=()):
        """The new content of the first buffer, which is the only one that may change.

        An argument is a buffer's name or a number. The routine must keep the calling convention,
        and run the same instructions as it did before with the same `public` values.
        """
        before, addresses = GUARD, {}
        for name, content in buffers.items():
            addresses[name] = self._arena + len(before)
            before += content + bytes([PAINT]) * (-len(content) % 8) + GUARD
        self.machine.write(self._arena, before)
        call = self.machine.call(routine, *(addresses.get(a, a) for a in arguments)).check()

        self.last_call = call
        after = self.machine.read(self._arena, len(before))
        start = len(GUARD)
        end = start + len(next(iter(buffers.values())))
        assert after[:start] + after[end:] == before[:start] + before[end:], "a stray write"
        expected = self._digests.setdefault((routine, public), call.digest)
        assert call.digest == expected, f"{routine} ran other instructions for other values"
        return after[start:end]

    def field(self, routine, *inputs, output=None, extra=()):
        """The result of a routine on tuples of elements, written over input number `output`."""
        names = [f"input {i}" for i in range(len(inputs))]
        buffers = {name: pack(*elements) for name, elements in zip(names, inputs, strict=True)}
        result = "result" if output is None else names[output]
        buffers = {result: bytes([PAINT]) * 16 * len(inputs[0])} | buffers
        return unpack(self.call(routine, buffers, [result, *names, *extra]))
