"""Verilog as people write it: data files, time scales, macros, and ports of other shapes."""

import tomllib
from pathlib import Path

import pytest

from pymukummer import testing
from pymukummer.errors import Exit, InputError
from pymukummer.operations import OPERATIONS
from pymukummer.targets import routes
from pymukummer.targets.device import Reply
from pymukummer.targets.devices.verilog import design, simulators
from pymukummer.targets.devices.verilog.design import Port
from pymukummer.targets.devices.verilog.starter import starter

from support import need

HERE = Path(__file__).parent
BOTH = ["icarus", pytest.param("verilator", marks=pytest.mark.slow)]
NEGATED = "(a == 0 || &a ? 127'd0 : ~a)"
SHAPES = """
`define NAMED(name) module name
`ifdef NEVER
module ghost (input a); endmodule
`endif
module leaf (input a, output b); assign b = a; endmodule
typedef struct packed { logic [2:0] tag; logic [1:0][7:0] data; } word;
`NAMED(top) (input word w, input [7:4] k, input [31:0] up [4], output [31:0] down [3:0], output o);
    leaf inner (k[4], o);
    assign down[0] = up[0], down[1] = up[1], down[2] = up[2], down[3] = up[3];
endmodule
"""
SHAPED_PORTS = [
    ("w", "input", 19),
    ("k", "input", 4),
    ("up", "input", 128),
    ("down", "output", 128),
]


@pytest.fixture(autouse=True)
def installed():
    need("iverilog", "vvp", "verilator", "g++", "make")


def check(folder, source, table="", operation="field_neg", simulator="icarus"):
    (folder / "m.sv").write_text(source)
    (folder / "map.toml").write_text(f'version = 1\n[{operation}]\nmodule = "m"\n{table}\n')
    files = [folder / "m.sv", HERE / "modules.v"]
    return testing.validate(testing.verilog(files, folder / "map.toml", simulator=simulator))


@pytest.mark.parametrize("simulator", ["icarus", "verilator"])
def test_the_simulator_says_what_the_modules_and_ports_are(tmp_path, simulator):
    (source := tmp_path / "shapes.sv").write_text(SHAPES)
    modules = simulators.chosen(simulator, [source], tmp_path).modules
    assert {name: module.is_top for name, module in modules.items()} == {"top": True, "leaf": False}
    assert [port[:3] for port in modules["top"].ports[:4]] == SHAPED_PORTS
    assert [len(port.indices) for port in modules["top"].ports] == [0, 0, 4, 4, 0]


def test_the_tree_of_a_later_verilator_is_read():
    """Verilator 5.052 wrote this tree for SHAPES. Only its variables and types are kept."""
    modules = design.from_json((HERE / "shapes.tree.json").read_text())
    assert [port[:3] for port in modules["top"].ports[:4]] == SHAPED_PORTS
    assert modules["top"].ports[3] == Port("down", "output", 128, (3, 0))
    assert modules["top"].is_top and not modules["leaf"].is_top


@pytest.mark.parametrize("simulator", BOTH)
def test_a_data_file_is_found_beside_the_source_or_else_named(tmp_path, simulator):
    source = f"""module m (input [126:0] a, output [126:0] r);
        reg [126:0] rom [0:0]; initial $readmemh("ones.mem", rom); assign r = {NEGATED} & rom[0];
    endmodule"""
    with pytest.raises(InputError, match=r"not here or beside any source.*ones\.mem"):
        check(tmp_path, source, simulator=simulator)
    (tmp_path / "ones.mem").write_text(f"{2**127 - 1:x}\n")
    assert check(tmp_path, source, simulator=simulator).ok


def test_the_simulators_own_warning_is_shown(tmp_path):
    (tmp_path / "short.mem").write_text("0\n")
    source = """module m (input [126:0] a, output [126:0] r);
        reg [126:0] rom [0:1]; initial $readmemh("short.mem", rom); assign r = rom[1]; endmodule"""
    report = check(tmp_path, source)
    assert report.exit_code == Exit.WRONG and "Not enough words" in " ".join(str(report).split())


@pytest.mark.parametrize(
    ("directive", "delay", "simulator"),
    [
        ("`resetall", 1, "icarus"),
        ("", 200, "icarus"),
        ("`timescale 1ms / 1us", 2, "icarus"),
        ("`timescale 1s / 1s", 1, "icarus"),
        pytest.param("`timescale 1ms / 1us", 2, "verilator", marks=pytest.mark.slow),
    ],
)
def test_a_delay_does_no_harm_in_any_time_scale(tmp_path, directive, delay, simulator):
    source = f"""{directive}
    module m (input clk, rst, go, input [126:0] a, output reg [126:0] r, output reg done);
        always @(posedge clk) begin
            done <= #{delay} go && !rst; if (go) r <= #{delay} {NEGATED}; end
    endmodule"""
    table = 'clock = "clk"\nreset = "rst"\nstart = "go"\ndone = "done"'
    assert (report := check(tmp_path, source, table, simulator=simulator)).ok, report


@pytest.mark.parametrize("simulator", ["icarus", "verilator"])
def test_ports_may_be_unpacked_arrays(tmp_path, simulator):
    source = """module m (input [63:0] x [2], input [127:0] y [1:0], output [31:0] z [3:0]);
        wire [126:0] r; product inner ({x[1], x[0]}, y[1], r);
        assign z[0] = r[31:0], z[1] = r[63:32], z[2] = r[95:64], z[3] = r[126:96] | y[0][0];
    endmodule"""
    table = 'ports = { a = "x", b = "y[1]", r = "z" }'
    assert (report := check(tmp_path, source, table, "field_mul", simulator)).ok, report


def test_operands_a_constant_and_a_result_may_share_ports(tmp_path):
    source = """module m (input [256:0] both, output [135:0] out);
        wire [126:0] r; product inner (both[127:0], both[255:128], r);
        assign out = {7'bx, both[256] ? r : 127'd0, 2'bz};
    endmodule"""
    table = 'ports = { a = "both[127:0]", b = "both[255:128]", r = "out[128:2]" }\n'
    assert check(tmp_path, source, table + 'constants = { "both[256]" = 1 }', "field_mul").ok
    for bits, complaint in ("254:127", "its own bits"), ("257:130", "from 0 to 256"):
        with pytest.raises(InputError, match=complaint):
            check(tmp_path, source, table.replace("255:128", bits), "field_mul")


def test_the_starter_divides_a_shared_port(tmp_path):
    (source := tmp_path / "m.v").write_text(
        "module mul (input [253:0] both, output [126:0] r); assign r = both; endmodule"
    )
    guess = tomllib.loads(starter([source], "icarus")[0])["field_mul"]
    assert guess["ports"] == {"a": "both[126:0]", "b": "both[253:127]", "r": "r"}


def test_a_refusal_that_the_ports_cannot_carry_earns_nothing(tmp_path):
    source = """module m (input [255:0] secret, input [380:0] point,
        output [380:0] shared, output ok); assign {shared, ok} = 0; endmodule"""
    (tmp_path / "m.sv").write_text(source)
    (tmp_path / "map.toml").write_text('version = 1\n[dh_exchange]\nmodule = "m"\nok = "ok"\n')
    with routes.Verilog([tmp_path / "m.sv"], tmp_path / "map.toml").open() as device:
        exchange = OPERATIONS["dh_exchange"]
        assert device.run(exchange, (bytes(32), bytes(48))) == Reply(None)
        assert "do not fit" in device.run(exchange, (bytes(32), b"\xff" * 48)).undecided


def test_utf16_is_refused_with_its_cause(tmp_path):
    (source := tmp_path / "m.v").write_text("module m; endmodule", "utf-16")
    with pytest.raises(InputError, match="UTF-16"):
        starter([source], None)
