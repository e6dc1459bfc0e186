"""`validate --verilog`: each handshake, each way to fail, the map and its starter."""

import json
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from pymukummer import testing
from pymukummer.cli import main
from pymukummer.cli._reports import is_report
from pymukummer.errors import InputError

from support import ROOT, cli, need

MODULES = Path(__file__).with_name("modules.v")
TABLES = {
    "product": "",
    "pipeline": 'clock = "clk"\nlatency = 3\nhold = false',
    "sequential": 'clock = "clk"\nreset = "!rst_n"\nstart = "start"\ndone = "!busy"\n'
    "constants = { mode = 2 }\nmax_cycles = 50",
    "stream": 'clock = "clk"\nreset = "rst"\nin_valid = "in_valid"\nin_ready = "in_ready"\n'
    'out_valid = "out_valid"\nout_ready = "out_ready"',
    "patient": 'clock = "clk"\nreset = "rst"\nstart = "start"\ndone = "done"',
}
TABLES |= {"queue": TABLES["stream"], "sticky": TABLES["patient"]}


@pytest.fixture(autouse=True)
def simulators():
    need("iverilog", "vvp", "verilator", "g++", "make")


def written(folder, table, operation="field_mul", top=""):
    path = folder / "map.toml"
    path.write_text(f"version = 1\n{top}\n[{operation}]\n{table}\n")
    return path


def mapped(folder, module, fault=0):
    return written(
        folder, f'module = "{module}"\nparameters = {{ FAULT = {fault} }}\n{TABLES[module]}'
    )


def report(folder, module, fault=0, simulator="icarus"):
    path = mapped(folder, module, fault)
    return testing.validate(testing.verilog(MODULES, path, simulator=simulator))


def words(found):
    return " ".join(str(found).split())


@pytest.mark.parametrize(
    ("module", "simulator"),
    [
        *((module, "icarus") for module in list(TABLES)[:4]),
        pytest.param("stream", "verilator", marks=pytest.mark.slow),
    ],
)
def test_a_right_module_passes_and_one_rare_lost_carry_fails(tmp_path, module, simulator):
    right, wrong = (report(tmp_path, module, fault, simulator) for fault in (0, 1))
    assert right.ok and right.passed > 200 and not right.declined, right
    assert wrong.exit_code == 1 and 0 < wrong.failed < wrong.passed / 5, wrong
    cycles = {"pipeline": 3, "sequential": 5, "stream": 2}.get(module)
    assert f"took {cycles} cycles" in words(right) if cycles else "cycle" not in words(right)


@pytest.mark.parametrize(
    ("module", "fault", "simulator", "complaint"),
    [
        ("pipeline", 2, "icarus", "wrong"),  # it reads an input after it has gone
        ("stream", 2, "icarus", "wrong"),
        ("sequential", 3, "icarus", "r holds X"),
        pytest.param("sequential", 3, "verilator", "r holds X", marks=pytest.mark.slow),
        ("sequential", 10, "icarus", "it ignores its reset"),
        ("stream", 11, "icarus", "when inputs came while a result waited"),
        ("patient", 12, "icarus", "cycles into an operation, its answer was wrong"),
        ("sticky", 14, "icarus", "it carried on with that operation"),
        ("queue", 13, "icarus", "in_ready must be inactive if it has no room"),
        ("sequential", 4, "icarus", "field_mul-undefined"),
        ("sequential", 7, "icarus", "busy is X: is it reset?"),
        ("sequential", 5, "icarus", "never finished: busy was still 1 after 50 cycles"),
        ("sequential", 6, "icarus", "ended the simulation"),
        ("stream", 9, "icarus", "did not wait for out_ready"),
    ],
)
def test_each_way_to_fail_is_named(tmp_path, module, fault, simulator, complaint):
    found = report(tmp_path, module, fault, simulator)
    assert found.exit_code == 1 and complaint in words(found), found


@pytest.mark.parametrize("module", ["patient", "queue", "sticky"])
def test_a_right_module_survives_resets_and_a_full_queue(tmp_path, module):
    assert (found := report(tmp_path, module)).ok, found


def test_cycles_that_depend_on_the_input_are_pointed_out(tmp_path):
    path, out = mapped(tmp_path, "sequential", 8), tmp_path / "report.json"
    done = cli("validate", "--verilog", MODULES, "--map", path, "--json", out)
    assert done.returncode == 0 and "depend on its input" in words(done.stdout)
    assert '"cycles": {"min": 5, "max": 6}' in json.dumps(json.loads(out.read_text()))


@pytest.mark.parametrize("simulator", ["icarus", pytest.param("verilator", marks=pytest.mark.slow)])
def test_the_waveform_holds_the_failing_case(tmp_path, simulator):
    path, waveform = mapped(tmp_path, "pipeline", 1), tmp_path / "wrong case.vcd"
    options = "--map", path, "--waveform", waveform, "--simulator", simulator
    done = cli("validate", "--verilog", MODULES, *options)
    assert done.returncode == 1, done.stderr
    changes = [x.split()[0] for x in waveform.read_text().splitlines() if x.startswith("b")]
    assert " low " in waveform.read_text() and any(x.endswith("1" * 32) for x in changes)
    assert is_report(waveform)  # So the next run may replace it.


def test_a_right_module_writes_no_waveform(tmp_path):
    options = "--map", mapped(tmp_path, "product"), "--waveform", tmp_path / "none.vcd"
    assert cli("validate", "--verilog", MODULES, *options).returncode == 0
    assert not (tmp_path / "none.vcd").exists()


@pytest.mark.slow
def test_ports_may_be_listed_shared_lazy_and_negated(tmp_path):
    table = 'module = "transform"\nports = { v = ["x", "y", "z", "t"], r = "out" }\n'
    signs = "coordinates = { r = [1, 2, 3, -4] }"
    for top, more, is_ok in (
        ("lazy = true", signs, True),
        ("lazy = true", "", False),
        ("", signs, False),
    ):
        path = written(tmp_path, table + more, "hadamard", top)
        assert testing.validate(testing.verilog(MODULES, path)).ok == is_ok


@pytest.mark.slow
def test_a_port_may_hold_its_first_byte_highest(tmp_path):
    swap = ", ".join(f"{{0}}[{8 * i} +: 8]" for i in range(16))
    (source := tmp_path / "swapped.v").write_text(
        "module swapped (input [127:0] a, b, output [127:0] r); wire [127:0] c; assign c[127] = 0;"
        f" product inner ({{{swap.format('a')}}}, {{{swap.format('b')}}}, c[126:0]);"
        f" assign r = {{{swap.format('c')}}}; endmodule"
    )
    path = written(tmp_path, 'module = "swapped"\nbig_endian = true')
    assert testing.validate(testing.verilog([source, MODULES], path)).ok


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ('module = "nothing"', "module: give one of .*pipeline"),
        ('module = "product"\nports = { a = "r" }', "ports.a: give an input"),
        ('module = "product"\nports = { b = "a" }', "uses this input twice"),
        ('module = "product"\nports = { c = "a" }', "name the ports of a, b, r"),
        ('module = "product"\nparameters = { "A); $finish; //" = 1 }', "whole numbers by name"),
        ('module = "product"\nlatency = 2', "latency: it needs clock too"),
        ('module = "pipeline"', "clk: nothing drives this input"),
        (
            'module = "pipeline"\nclock = "a"',
            "clock: it takes an input of one bit: give one of clk",
        ),
        ('module = "pipeline"\nclock = "clk"', "just one of latency, done and out_valid"),
        ('module = "pipeline"\nclock = "clk"\nlatency = 1', "comes after 3 cycles, and not 1"),
        ('module = "pipeline"\nclok = "clk"', "did you mean clock"),
        (f'module = "sequential"\n{TABLES["sequential"]}\nports = {{ a = "mode" }}', "has 2 bits"),
    ],
)
def test_a_bad_map_says_what_to_change(tmp_path, table, complaint):
    with pytest.raises(InputError, match=complaint):
        testing.validate(testing.verilog(MODULES, written(tmp_path, table)))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("", "no Verilog module"), ("module product (input a; endmodule", "syntax error")],
)
def test_bad_verilog_is_a_usage_error(tmp_path, text, complaint):
    (source := tmp_path / "bad.v").write_text(text)
    done = cli("validate", "--verilog", source, "--map", mapped(tmp_path, "product"))
    assert done.returncode == 2 and complaint in done.stderr


def test_a_simulation_that_hangs_is_ended(tmp_path):
    (source := tmp_path / "loop.v").write_text(
        "module loop (input [127:0] a, output reg [127:0] r);"
        " always @(a) while (a != 0) r = r + 1; endmodule"
    )
    options = "--map", written(tmp_path, 'module = "loop"', "field_neg"), "--timeout", 0.5
    done = cli("validate", "--verilog", source, *options, "--case", "field_neg:5")
    assert done.returncode == 4 and "it hangs" in words(done.stdout)


@pytest.mark.parametrize("simulator", ["icarus", pytest.param("verilator", marks=pytest.mark.slow)])
def test_the_starter_guesses_each_handshake(tmp_path, simulator):
    product = MODULES.read_text().partition("module pipeline")[0]
    for module in ("pipeline", "sequential", "stream"):
        own = MODULES.read_text().partition(f"module {module}")[2].partition("endmodule")[0]
        (tmp_path / f"{module}.v").write_text(f"{product}module {module}{own}endmodule\n")
        done = cli("validate", "--verilog", f"{module}.v", "--simulator", simulator, cwd=tmp_path)
        guess = tomllib.loads((tmp_path / f"{module}.map.toml").read_text())["field_mul"]
        controls = {k: v for k, v in tomllib.loads(TABLES[module]).items() if type(v) is str}
        assert done.returncode == 4 and guess["module"] == module
        assert {k: v for k, v in guess.items() if type(v) is str and k != "module"} == controls
        assert guess["ports"] == {"a": "a", "b": "b", "r": "r"}


@pytest.mark.slow
def test_the_manuals_example_as_people_save_it(tmp_path):
    (folder := tmp_path / "my designs").mkdir()
    text = (ROOT / "examples/mul.v").read_text()
    (folder / "mul.v").write_text("\ufeff" + text, "utf-8", newline="\r\n")
    assert cli("validate", "--verilog", "mul.v", cwd=folder).returncode == 4
    path = folder / "mul.map.toml"
    command = "validate", "--verilog", "mul.v", "--map", path.name
    assert "lazy" in cli(*command, cwd=folder).stdout
    path.write_text(path.read_text().replace("lazy = false", "lazy = true"))
    done = cli(*command, cwd=folder)
    assert done.returncode == 0 and "128 cycles" in done.stdout, done.stdout + done.stderr


def test_a_map_of_the_first_version_opens():
    path = ROOT / "tests/data/version-2/verilog.map.toml"
    assert testing.validate(testing.verilog(ROOT / "examples/mul.v", path), count=0).ok


@pytest.mark.parametrize(
    "options",
    ["avr --verilog FILE", "fpga --verilog FILE", "avr --simulator icarus", "avr --waveform w.vcd"],
)
def test_options_that_do_not_go_together(options):
    words = [str(MODULES) if word == "FILE" else word for word in options.split()]
    assert CliRunner().invoke(main, ["validate", *words], catch_exceptions=False).exit_code == 2
