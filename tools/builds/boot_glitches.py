"""Skips one instruction at a time while the example bootloader checks a bad image."""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from struct import pack

from pymukummer import manifest as manifests
from pymukummer import sig
from pymukummer.targets.sim.cores import Unicorn
from pymukummer.targets.sim.machine import Machine, Sized
from pymukummer.targets.sim.skips import UNSKIPPABLE, Skipper
from pymukummer.targets.toolchain.executable import Section, read_executable
from tools.builds.bootloader import KEY, SLOTS

LEAST_VERSION = 0x0100
_STARTED = 0xEE
_PIECE = 4 * 168
_NVMC, _NVMC_READY = 0x4001_E400, pack("<I", 1)


def _application(chip, mark):
    """Code that writes _STARTED at the address `mark` and stops, then zeros up to three pieces.

    Zeros and repeated pieces are what a skipped addition or a skipped reading would leave."""
    if chip == "atmega2560":
        code = pack("<5H", 0xEE8E, 0x9380, mark, 0x940D, 0xFFFF)  # ldi r24, 0xee; sts; jmp away
    else:  # the vectors; ldr r0, =mark; movs r1, #0xee; strb r1, [r0]; udf
        vectors = Unicorn.scratch.end, SLOTS[chip].start + 9
        code = pack("<2I4HI", *vectors, 0x4801, 0x21EE, 0x7001, 0xDE00, mark)
    return code.ljust(3 * _PIECE - 5, b"\0")


def _slots(chip, mark):
    """For each attack, the slot's bytes and the manifest. The first pair is sound."""
    image = _application(chip, mark)

    def signed(data=image, **fields):
        usual = {"address": SLOTS[chip].start, "version": LEAST_VERSION, "product": 0}
        described = manifests.describe(data, KEY.public, **usual | fields)
        return manifests.signed(described, partial(sig.sign, KEY))

    def changed(place):
        return image[:place] + b"\1" + image[place + 1 :]

    good, old = signed(), signed(version=LEAST_VERSION - 1)
    inserted = image[:_PIECE] + b"\1" * _PIECE + image[_PIECE:]
    return {
        "sound": (image, good),
        "an old version": (image, old),
        "an old version, renumbered": (image, replace(old, version=LEAST_VERSION)),
        "a changed byte": (changed(2 * _PIECE + 100), good),
        "a changed last byte": (changed(len(image) - 1), good),
        "an inserted piece": (inserted, good),
        "a changed byte and digest": (
            changed(100),
            replace(signed(changed(100)), signature=good.signature),
        ),
    }


class Bootloader:
    """The example's `boot` in an emulator, on a chip that has started LEAST_VERSION before."""

    def __init__(self, elf, chip):
        self._executable, self._chip = read_executable(elf), chip
        self._mark = self._executable.symbols["approval"].address
        self._slots = _slots(chip, self._mark)
        self.attacks = [name for name in self._slots if name != "sound"]

    def _machine(self, attack):
        (image, manifest), slot = self._slots[attack], SLOTS[self._chip]
        memories = {slot.start: image.ljust(8 * _PIECE, b"\xff"), slot.stop: bytes(manifest)}
        added = [Section("", at, len(data), data, at, False, True) for at, data in memories.items()]
        if self._chip == "microbit":
            memories = {slot.start - 2048: b"\xff" * 2048, _NVMC: _NVMC_READY.ljust(0x110, b"\0")}
            added += [Section("", at, len(d), d, at, True, False) for at, d in memories.items()]
        machine = Machine(replace(self._executable, sections=(*self._executable.sections, *added)))
        machine.call("raise_least_version", Sized(LEAST_VERSION, 4)).check()
        return machine

    def _has_started(self, machine):
        return machine.read(self._mark, 1)[0] == _STARTED

    def escapes(self, attack, visits):
        """How many skips were tried, and where those are that started the application.

        Each address is tried on this many of its first visits, and of its last."""
        sound = self._machine("sound")
        limit = 2 * sound.call("boot").instructions
        assert self._has_started(sound)

        machine = self._machine(attack)
        skipper = Skipper(machine, "boot", ())
        assert not self._has_started(machine)
        steps = self._steps(skipper.trace, visits)
        suspects = [step for step, *_ in skipper.tries(steps, limit) if self._has_started(machine)]
        # The tries share the AVR's EEPROM, which one of them may have spoilt.
        escapes = [
            skipper.trace[step] for step in suspects if self._escapes_alone(attack, step, limit)
        ]
        return len(steps), sorted(set(map(self._executable.locate, escapes)))

    def _escapes_alone(self, attack, step, limit):
        machine = self._machine(attack)
        next(Skipper(machine, "boot", ()).tries([step], limit))
        return self._has_started(machine)

    def _steps(self, trace, visits):
        """The work on the curve is left out, since the campaigns on mk_verify cover it."""
        symbols = self._executable.symbols
        start, end = (symbols[name].address for name in ("mk_recommit_var", "mk_verify_message"))
        curve = range(trace.index(start), trace.index(end)) if end in trace else range(0)
        by_address = defaultdict(list)
        for step in (*range(curve.start), *range(curve.stop, len(trace))):
            if not trace[step] & UNSKIPPABLE:
                by_address[trace[step]].append(step)
        chosen = set()
        for address, steps in by_address.items():
            count = 1 if "keccak" in self._executable.locate(address) else visits
            chosen.update(steps[:count], steps[-count:])
        return chosen
