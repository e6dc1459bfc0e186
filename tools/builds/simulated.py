"""The library's entry points on a simulated microcontroller."""

from functools import cache

from pymukummer import dh, sig
from pymukummer.encoding import le
from pymukummer.operations import OPERATIONS, Role
from pymukummer.params import N
from pymukummer.schemes import MUKUMMER, QDSA
from pymukummer.schemes.qdsa import protocol as qdsa_protocol
from pymukummer.targets.cpus import cpu_named
from pymukummer.targets.devices.elf.sealed import is_hedged
from pymukummer.targets.sim.machine import Machine
from pymukummer.targets.toolchain.boards import CPUS
from pymukummer.targets.toolchain.build import build
from tools import checkout

COMPILERS = {target: cpu_named(target).toolchain.gcc[0] for target in CPUS}
BUILDS = [
    (target, profile, compiler)
    for target, compiler in (*((cpu, "gcc") for cpu in CPUS), ("m0", "clang"))
    for profile in ("small", "fast")
]
MESSAGE = bytes(range(32))
STATE_SIZE = 1152  # enough for any of the states of the functions that work in pieces
PEER = dh.dh_exchange(bytes(range(2, 34)), dh.BASE_POINT)
QDSA_PEER = qdsa_protocol.dh_keygen(bytes(range(2, 34)))
SECRET_FUNCTIONS = ("keygen", "sign", "dh_keygen", "dh_exchange", "scalarmult")
QDSA_FUNCTIONS = ("qdsa_keygen", "qdsa_sign", "qdsa_dh_keygen", "qdsa_dh_exchange")
# As key-exchange secrets, the first is refused and the second has 249 leading zeros.
SECRETS = [le(m, 32) for m in (N, 1, 2**256 - 1, 3**160)]


def image(target, compiler="gcc", **options):
    checkout.need(COMPILERS[target], compiler)
    return build(target, compiler=compiler, **options)


@cache
def _inputs_and_output(function, secret):
    """The arguments after the output buffer, and the model's answer. None is a refusal."""
    prefix = "qdsa_" if function.startswith("qdsa_") else ""
    operation, signing = OPERATIONS[function], OPERATIONS[f"{prefix}sign"]
    key = signing.scheme.stored_key(secret)
    (signature,) = signing.expect(secret, MESSAGE).outputs
    match function.removeprefix(prefix):
        case "keygen":
            return [secret], key
        case "sign":
            return [key, MESSAGE, len(MESSAGE)], signature
        case "verify":
            return [key.public, MESSAGE, len(MESSAGE), signature], b""
    inputs = [secret] if function.endswith("dh_keygen") else [secret, QDSA_PEER if prefix else PEER]
    return inputs, next(iter(operation.expect(*inputs).outputs), None)


class Chip:
    def __init__(self, firmware, qdsa=False):
        self.machine = Machine(firmware.library_of(QDSA if qdsa else MUKUMMER))

    def run(self, function, secret, seed=0):
        """One call, on misaligned buffers, with its answer checked against the model."""
        machine = self.machine
        machine.reset()
        if state := machine.executable.symbols.get("bench_random_state"):
            machine.write(state.address, bytes([seed]))
        inputs, expected = _inputs_and_output(function, secret)
        output = machine.allocate(MUKUMMER.STORED_KEY_SIZE, misaligned=True)
        arguments = [
            x if isinstance(x, int) else machine.allocate(x, misaligned=True) for x in inputs
        ]
        if not function.endswith("verify"):
            arguments.insert(0, output)
        call = machine.call(f"mk_{function}", *arguments).check()
        assert call.value == (expected is None)
        expected = bytes(OPERATIONS[function].output_size) if expected is None else expected
        given = machine.read(output, len(expected))
        if OPERATIONS[function].role is Role.SIGN and is_hedged(machine.executable.symbols):
            assert OPERATIONS[function].scheme.verify(inputs[0].public, MESSAGE, given)
        else:
            assert given == expected
        return call


def leaks(firmware, functions=SECRET_FUNCTIONS, secrets=SECRETS):
    chip, found = Chip(firmware, qdsa="qdsa" in functions[0]), set()
    for function in functions:
        traces, stacks = set(), set()
        for seed, secret in enumerate(secrets):
            call = chip.run(function, secret, seed)
            traces.add((call.digest, call.cycles))
            if call.value == 0:  # the result itself is no secret
                stack = chip.machine.read(call.stack_pointer - call.stack, call.stack)
                stacks.add((stack, call.registers))
        found |= {f"{function}: trace"} if len(traces) > 1 else set()
        found |= {f"{function}: stack"} if len(stacks) > 1 else set()
    return found


def sign_in_pieces(machine, secret):
    """The trace of each call, and all that it left on the stack and in registers."""
    key, message, seen = MUKUMMER.stored_key(secret), bytes(range(200)), []
    machine.reset()
    state, out = machine.allocate(STATE_SIZE), machine.allocate(48, misaligned=True)
    reading = "update", machine.allocate(message, misaligned=True), len(message)
    steps = ("init", machine.allocate(bytes(key))), reading, ("rewind",), reading, ("final", out)
    for step, *arguments in steps:
        call = machine.call(f"mk_sign_{step}", state, *arguments).check()
        stack = machine.read(call.stack_pointer - call.stack, call.stack)
        seen.append((step, call.digest, stack, call.registers))
    signature = machine.read(out, 48)
    assert sig.verify(key.public, message, signature)
    assert (signature == sig.sign(key, message)) != is_hedged(machine.executable.symbols)
    return seen
