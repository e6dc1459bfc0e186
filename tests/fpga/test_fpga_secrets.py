"""Neither a reset nor the end of an operation leaves anything of a secret in the core."""

import ctypes
import subprocess

import pytest

from pymukummer import dh
from pymukummer.encoding import integer, le
from pymukummer.operations import OPERATIONS
from pymukummer.params import N
from pymukummer.targets.devices.harness import frames
from pymukummer.targets.fpga.host import connect, pins
from pymukummer.targets.fpga.interface import RESET_CYCLES, SECOND_SLOT
from pymukummer.targets.fpga.microcode.programs import programs
from pymukummer.targets.fpga.tools import export, verilog

from support import need

SCALARMULT, REDUCE, HADAMARD = (OPERATIONS[x] for x in ("scalarmult", "field_reduce", "hadamard"))
SCALAR = le(integer(bytes(range(100, 132))) % N, 32)
PIPELINE_CYCLES = 8  # after a wipe, until the last of the arithmetic has drained


@pytest.fixture
def core():
    need("verilator", "g++", "make")
    with pins.simulated(verilog.core("xc7"), expose_registers=True) as simulated:
        yield simulated


def snapshot(core):
    return {x: ctypes.string_at(x.address, x.word_size * x.words) for x in core.registers}


def restore(state):
    for register, content in state.items():
        ctypes.memmove(register.address, content, len(content))


def settled(core):
    """Every register but those that only count time, or show where the program stopped."""
    core.set(data=0, address=0, slot=0, opcode=0)
    core.tick(PIPELINE_CYCLES)
    timekeepers = "sequencer_counter", "sequencer_rom_read0_data"
    return {x.name: v for x, v in snapshot(core).items() if not x.name.endswith(timekeepers)}


def leftovers(core):
    """What operations that are started without inputs can read."""
    core.start(HADAMARD, check=False)
    core.wait()
    return core.read(HADAMARD, 0) + core.read(HADAMARD, 1)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["scalarmult", "ladder"])
def test_a_reset_in_any_phase_leaves_the_core_as_new(core, name):
    core.reset()
    new = settled(core)
    core.write(0b11, SCALAR + dh.BASE_POINT)
    core.start(OPERATIONS[name], check=True)
    # Each cycle at both ends, and between them each cycle of a ladder step and of a squaring.
    length = len(programs()[name].unrolled())
    now = 0
    for cycle in [*range(80), *range(80, length - 40, 121), *range(length - 40, length + 30)]:
        core.tick(cycle - now)
        now, state = cycle, snapshot(core)
        core.reset()
        assert not core["busy"] and not core["valid"] and settled(core) == new, cycle
        restore(state)
    core.tick()
    assert core["valid"]  # so the run that was interrupted was a real one


@pytest.mark.parametrize("reset_cycles", [1, 5, RESET_CYCLES, 21])
@pytest.mark.parametrize("delay", [None, 0, 5, 5000])
def test_no_operation_reads_the_scalar_after_a_reset_of_any_length(core, reset_cycles, delay):
    core.write(0b11, SCALAR + dh.BASE_POINT)
    if delay is not None:
        core.start(SCALARMULT, check=True)
        core.tick(delay)
    core.reset(reset_cycles)
    assert core.wait() == max(RESET_CYCLES - reset_cycles, 0)
    core.start(REDUCE, check=False)
    core.wait()
    assert core["valid"] and not any(core.read(REDUCE, 0) + core.read(REDUCE, 1))


def test_a_write_straight_after_a_reset_is_kept(core):
    core.reset()
    assert core.pair(REDUCE, le(5), le(6))[:2] == (le(5), le(6))


def test_completion_leaves_only_the_result(core):
    """Two scalars with one result leave the same in every register."""
    states = []
    for scalar in (SCALAR, le(N - integer(SCALAR), 32)):
        core.write(0b11, scalar + dh.BASE_POINT)
        core.start(SCALARMULT, check=True)
        core.wait()
        states.append(settled(core))
        assert core.read(SCALARMULT, 0) == dh.scalarmult(SCALAR, dh.BASE_POINT)
    assert states[0] == states[1] and not any(leftovers(core))


@pytest.mark.parametrize("name", ["sign", "field_mul"])
def test_an_unknown_opcode_and_a_withheld_result_leave_nothing(core, name):
    core.write(0b01, SCALAR + dh.BASE_POINT)
    core.start(OPERATIONS[name], check=True)
    core.wait()
    stores = [v for k, v in settled(core).items() if "_bank" in k or k.endswith(("slot0", "slot1"))]
    assert not core["valid"] and len(stores) >= 14 and not any(b"".join(stores))


WAYS_IN = """
module bench;
    reg clk = 0, rst = 0, rx = 1, tck = 0, tms = 0, tdi = 0;
    reg [287:0] captured;
    wire tdo, active;
    integer i;
    always #1 clk = !clk;
    mukummer_device device (.clk(clk), .rst(rst), .rx(rx), .tck(tck), .tms(tms), .tdi(tdi),
                            .tdo(tdo), .active(active));
    task send(input [7:0] value);
        for (i = 0; i < 10; i = i + 1) begin rx = {1'b1, value, 1'b0} >> i; #8; end
    endtask
    task step(input mode);
        begin tms = mode; #4 tck = 1; #4 tck = 0; end
    endtask
    task scan(input is_instruction, input [287:0] value);
        begin
            step(0); step(1); if (is_instruction) step(1); step(0); step(0);
            for (i = 0; i < (is_instruction ? 4 : 288); i = i + 1) begin
                #1 {captured[i], tdi} = {tdo, value[i]};
                step(i == (is_instruction ? 3 : 287));
            end
            step(1); repeat (8) step(0);
        end
    endtask
    initial begin
        SCRIPT
        $finish;
    end
endmodule
"""


def through_the_ways_in(folder, script):
    need("iverilog", "vvp")
    files = {"bench.v": WAYS_IN.replace("SCRIPT", script), "device.v": connect.device_verilog()}
    command = ["iverilog", "-o", folder / "bench", *export.save(files, folder)]
    subprocess.run(command, check=True, timeout=100)
    return subprocess.check_output(["vvp", folder / "bench"], text=True, timeout=300).split()


def test_the_tap_echoes_no_data_after_a_reset(tmp_path):
    echo = 'scan(0, 77); $display("%0d", captured[127:0]);'
    script = f"scan(1, 2); scan(0, 77); {echo} rst = 1; #32 rst = 0; {echo}"
    assert through_the_ways_in(tmp_path, script)[:2] == ["77", "0"]


def test_a_short_request_loads_nothing_of_an_earlier_one(tmp_path):
    script = ""
    for i, (code, body) in enumerate([(1, b""), (SECOND_SLOT, le(77)), (SECOND_SLOT, b"")]):
        script += "".join(f"send({byte});" for byte in frames.request(i, code, 0, body))
        script += '#40 wait (!active); $display("%0d", device.core_scalars_slot1);'
    assert through_the_ways_in(tmp_path, script)[:3] == ["0", "77", "0"]
