"""The core on its bus: under another project's bus master, the exported testbench, and our C."""

import subprocess
from pathlib import Path

import pytest

from pymukummer.errors import Exit
from pymukummer.operations import OPERATIONS, Draw
from pymukummer.targets import routes
from pymukummer.targets.fpga.host import bus
from pymukummer.targets.fpga.tools import export, headers, testbench, verilog
from pymukummer.targets.judge import Plan, validate
from pymukummer.targets.toolchain.build import build

from support import cli, need


def with_a_fault_in_slot_1(design):
    right = "assign files_products1_bank1_write0_data ="
    assert right in design
    return design.replace(right, f"{right} 32'd4 ^")


@pytest.mark.slow
def test_another_projects_master_with_stalls_on_every_channel(tmp_path, monkeypatch):
    need("iverilog", "vvp")
    from cocotb_tools.check_results import get_results
    from cocotb_tools.runner import get_runner

    files = {"axi.v": verilog.axi(3), "core.v": verilog.core("xc7"), "axi.h": headers.c_header()}
    *sources, header = export.save(files, tmp_path)
    monkeypatch.syspath_prepend(Path(__file__).parent)
    runner = get_runner("icarus")
    runner.build(sources=sources, hdl_toplevel="mukummer_axi", build_dir=tmp_path)
    results = runner.test("axi_bench", "mukummer_axi", extra_env={"MUKUMMER_HEADER": str(header)})
    assert get_results(results) == (5, 0)


@pytest.mark.slow
def test_the_exported_testbench_passes_and_can_fail(tmp_path):
    """Icarus would take minutes over the scalarmult, which Verilator's tests cover."""
    need("iverilog", "vvp")
    bench, core = testbench.testbench(1), verilog.core("xc7")
    for slow in ("scalarmult", "field_invert"):
        bench = bench.replace(f'check_pair("{slow}"', f'if (0) check_pair("{slow}"')
    for text, verdict in ((core, "PASSED"), (with_a_fault_in_slot_1(core), "FAILED")):
        paths = export.save({"tb.v": bench, "axi.v": verilog.axi(1), "core.v": text}, tmp_path)
        subprocess.run(["iverilog", "-o", tmp_path / "tb", *paths], check=True, timeout=100)
        done = subprocess.run(
            ["vvp", tmp_path / "tb"], capture_output=True, text=True, timeout=500, check=False
        )
        assert verdict in done.stdout and (done.returncode == 0) == (verdict == "PASSED")


def test_the_library_signs_verifies_and_exchanges_on_the_core():
    need("verilator", "g++", "make")
    with routes.FpgaBus().open() as device:
        for name in ("keygen", "sign", "verify", "dh_exchange"):
            operation = OPERATIONS[name]
            inputs = operation.typical_inputs(Draw("bus", name))
            reply = device.run(operation, inputs)
            assert reply.outputs == operation.expect(*inputs).outputs
            assert "cycles in the core" in reply.remarks[0]
            assert ("with the keygen before it" in reply.remarks[0]) == (name == "sign")


@pytest.mark.slow
def test_the_library_passes_validation_on_the_core():
    need("verilator", "g++", "make")
    done = cli("validate", "fpga", "--bus", "--ops", "keygen,dh_exchange", "--count", 0)
    assert done.returncode == 0 and "Verilator" in done.stdout, done.stdout + done.stderr


@pytest.mark.slow
def test_a_fault_in_one_slot_is_a_refusal_and_never_a_wrong_signature():
    need("verilator", "g++", "make")
    with bus.simulated(with_a_fault_in_slot_1(bus.design()), 60) as device:
        for name in ("keygen", "sign", "verify", "dh_exchange", "scalarmult", "base_scalarmult"):
            operation = OPERATIONS[name]
            reply = device.run(operation, operation.typical_inputs(Draw("fault", name)))
            assert reply.outputs is None and not reply.crashed and reply.cycles, name
        assert validate(device, Plan(["keygen"], count=0)).exit_code == Exit.WRONG


@pytest.mark.slow
@pytest.mark.parametrize("target", ["avr", "m0"])
def test_the_driver_compiles_for_a_microcontroller(target):
    image = build(target, flags=["-DMK_FPGA", "-DMK_FPGA_BASE=0x4000", "-Werror"])
    assert b"mk_fpga_ladder" in image.elf.read_bytes()
