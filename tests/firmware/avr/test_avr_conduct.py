"""What each routine costs, and that neither secrets nor interrupts disturb it."""

import ctypes
import random
from pathlib import Path

import pytest

from pymukummer.targets import sim, tools
from pymukummer.targets.sim.machine import Machine
from pymukummer.targets.toolchain.build import build

from support import need

RAM, RAM_END, BUFFER = 0x200, 0x2200, 256
R, A, B = (RAM + 0x1000 + i * BUFFER for i in range(3))
SECRET_INDEX = object()

ARGUMENTS = {
    "mk_fe_mul": (R, A, B),
    "mk_fe_sqr": (R, A),
    "mk_fe_add": (R, A, B),
    "mk_fe_sub": (R, A, B),
    "mk_fe_neg": (R, A),
    "mk_fe_mul_small": (R, A, 2499),
    "mk_fe_freeze": (R, A),
    "mk_hadamard": (R, A),
    "mk_fe_sqr_times": (R, A, 40),
    "mk_comb_add": (R,),
    "mk_ladder_steps": (R, A, B, 10),
    "mk_keccak_permute": (R, 0, 24),
    "mk_lookup": (R, 0, 0, 32, SECRET_INDEX),  # an address in flash takes two pairs of registers
}


@pytest.fixture(scope="module")
def machine():
    need("avr-gcc")
    return Machine(build("avr", profile="fast").elf)


@pytest.fixture(scope="module")
def watch(tmp_path_factory):
    need("cc")
    library = tmp_path_factory.mktemp("watch") / "watch.so"
    source, headers = Path(__file__).with_name("watch.c"), Path(sim.__file__).with_name("native")
    options = ["-O2", "-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", f"-I{headers}"]
    tools.run(["cc", *options, source, "-lsimavr", "-o", library], 120)
    function = ctypes.CDLL(str(library)).watch
    function.restype = ctypes.c_uint64
    return function


def faults(watch, machine, routine, arguments):
    flash, entry = machine.executable.flash_image(0), machine.symbol(routine).address
    rng, digests, found = random.Random(routine), set(), set()
    size = 3 * BUFFER
    for secrets in [bytes(size), b"\xff" * size, *(rng.randbytes(size) for _ in range(6))]:
        values = [secrets[0] % 32 if a is SECRET_INDEX else a for a in arguments]
        machine.write(R, secrets)
        machine.call(routine, *values).check()

        data = bytearray(RAM_END)
        data[R : R + size] = secrets
        for i, value in enumerate(values):
            data[24 - 2 * i : 26 - 2 * i] = value.to_bytes(2, "little")
        digest = watch(flash, len(flash), entry, (ctypes.c_char * RAM_END).from_buffer(data))
        digests.add(digest)
        if not digest or data[R : R + size] != machine.read(R, size):
            found.add("interrupts")
    return found | ({"addresses"} if len(digests) > 1 else set())


@pytest.mark.parametrize("routine", ARGUMENTS)
def test_addresses_are_public_and_interrupts_harmless(watch, machine, routine):
    assert not faults(watch, machine, routine, ARGUMENTS[routine])


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ("addresses", "ld r30, X $ ldi r31, 0x10 $ ld r0, Z"),
        ("addresses", "ld r30, X $ ldi r31, 0 $ lpm r0, Z+"),
        ("interrupts", "in r30, 0x3d $ in r31, 0x3e $ st -Z, r1 $ ld r0, Z $ st X, r0"),
    ],
)
def test_planted_faults_are_found(watch, tmp_path, fault, code):
    need("avr-gcc")
    source, elf = tmp_path / "planted.S", tmp_path / "planted.elf"
    source.write_text(f".global planted\nplanted: movw r26, r24 $ {code} $ ret\n")
    tools.run(["avr-gcc", "-mmcu=atmega2560", "-nostdlib", source, "-o", elf], 60)
    assert faults(watch, Machine(elf), "planted", [R]) == {fault}
