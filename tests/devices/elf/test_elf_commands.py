"""`validate --elf` and `bench --elf`, as a user runs them."""

import json
import re
import shlex
import subprocess

import pytest
from click.testing import CliRunner

from pymukummer.cli import main
from pymukummer.targets.sim.machine import Machine
from pymukummer.targets.toolchain.executable import read_executable

from support import cli, need


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_from_a_bare_elf_to_a_verdict(compiled, cpu, tmp_path):
    kept = (f"-Wl,-u,{symbol}" for symbol in ("fe_add", "fe_mulconst", "leaks"))
    elf = compiled(cpu, "-ffunction-sections", "-Wl,--gc-sections", *kept)
    starter = tmp_path / "subject.map.toml"
    first = run("validate", "--elf", elf, "--json", "report.json")
    assert first.exit_code == 4
    assert "fe_add  <- field_add\n" in first.stdout
    assert json.loads((tmp_path / "report.json").read_text())["verdict"] == "incomplete"

    edited = starter.read_text() + "# a note\n"
    starter.write_text(edited)
    again = run("bench", "--elf", elf)
    assert (again.exit_code, starter.read_text()) == (4, edited)
    assert "exists already" in again.stderr

    done = cli("validate", "--elf", elf, "--map", starter, "--json", "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    assert done.returncode == 0
    assert report["device"]["operations"] == ["field_add", "field_mul_small"]


def test_a_linkers_marks_are_not_listed_as_functions(compiled):
    elf = compiled("m0", "-ffunction-sections", "-Wl,--gc-sections", "-Wl,-e,fe_add")
    listing = run("validate", "--elf", elf).stdout
    assert "fold  (static)" in listing and "_end" not in listing


def test_every_report_says_simulated_and_a_failure_replays(compiled, mapped, cpu, tmp_path):
    reports = "--json", "r.json", "--junit", "r.xml", "--html", "r.html"
    done = run("validate", "--elf", compiled(cpu), "--map", mapped("overruns"), *reports)
    assert done.exit_code == 1
    assert "FAILED in simulation" in done.stdout
    assert "FAILED in simulation" in (tmp_path / "r.html").read_text()
    assert 'name="Simulated" value="yes' in (tmp_path / "r.xml").read_text()
    report = json.loads((tmp_path / "r.json").read_text())
    assert report["device"]["simulated"]
    replayed = run(*shlex.split(report["failures"][7]["replay"])[1:])
    assert replayed.exit_code == 1
    assert report["failures"][7]["notes"][0] in replayed.stdout


def test_a_map_of_nothing_checks_nothing(compiled, tmp_path):
    (tmp_path / "map.toml").write_text("version = 1\n")
    for command in ("validate", "bench"):
        assert run(command, "--elf", compiled("m0"), "--map", "map.toml").exit_code == 4


def test_bench_gives_costs_a_profile_and_the_branch_that_leaks(compiled, mapped, cpu, tmp_path):
    elf = compiled(cpu)
    options = "--functions", "--timing", "--json", "b.json"
    done = run("bench", "--elf", elf, "--map", mapped("leaks"), *options)
    report = json.loads((tmp_path / "b.json").read_text())
    cost, shares = report["operations"]["field_add"], report["functions"]["field_add"]
    assert report["simulated"]
    assert report["flash"] == read_executable(elf).flash_bytes
    assert cost["cycles"] == sum(share["cycles"] for share in shares.values())
    assert 0 < cost["stack"] < 100
    assert shares["fe_add"]["calls"] == 1
    assert done.exit_code == 1
    assert re.match(r"(is_zero|leaks)\+0x", report["timing"][0]["branch"])
    assert run("bench", "--elf", elf, "--map", mapped("overruns")).exit_code == 1


def test_bench_measures_code_that_clobbers_a_register_and_says_so(compiled, mapped):
    done = run("bench", "--elf", compiled("m0"), "--map", mapped("clobbers"), "--timing")
    assert re.search(r"field_add +[0-9]", done.stdout)
    assert re.search(r"A fault, .* overwrote r9 at clobbers\+0x", done.stdout)


def test_bench_counts_any_function_by_its_symbol(compiled, mapped, cpu, tmp_path):
    elf, ones = compiled(cpu, "-gdwarf-2"), "hex " + "01" * 16
    calls = [
        f"fe_add(sum[16], {ones}, {ones})",
        "reports(r[16], sum, sum, size[4], status[1], hex abcd)",
        "crowded(uint8 200, uint64 0, r, int8 -3, int64 0, uint32 0, sum, uint64 9, 0, uint64 0)",
        "fe_mulconst",
    ]
    options = [word for call in calls for word in ("--symbol", call)]
    done = run(
        "bench", "--elf", elf, *options, "--functions", "--json", "b.json", "--html", "b.html"
    )
    counted = json.loads((tmp_path / "b.json").read_text())["symbols"]
    machine = Machine(elf)
    direct = machine.call("fe_add", *(machine.allocate(b"\1" * 16) for _ in "rab"))
    assert (done.exit_code, len(counted)) == (0, len(calls))
    assert (counted[0]["cycles"], counted[0]["stack"]) == (direct.cycles, direct.stack)
    assert (
        "fe_mulconst" in (tmp_path / "b.html").read_text()
        and "No answer was checked" in done.stdout
    )

    for call, code, cause in [
        ("fe_ad", 2, "did you mean 'fe_add'"),
        ("fe_add(r, a, b)", 2, "'r' is not a number"),
        ("fe_add(uint8 300)", 2, "does not fit"),
        ("poke(0xFF00)", 4, "poke stopped"),
    ]:
        done = run("bench", "--elf", elf, "--symbol", call)
        assert done.exit_code == code and cause in " ".join(done.stderr.split())


def test_ops_needs_only_its_own_symbols(compiled, mapped):
    path = mapped("fe_add")
    path.write_text(path.read_text() + '[field_sub]\nsymbol = "gone"\narguments = ["r", "a", "b"]')
    for command in "validate", "bench":
        device = command, "--elf", compiled("m0"), "--map", path
        assert run(*device, "--ops", "field_add").exit_code == 0
        for done in run(*device), run(*device, "--ops", "field_sub"):
            assert done.exit_code == 2 and "no symbol 'gone'" in done.stderr


@pytest.mark.parametrize("cpu", ["m33", "rv32"])
def test_without_a_model_of_cycles_instructions_are_counted_and_called_so(
    compiled, mapped, cpu, tmp_path
):
    device = "--elf", compiled(cpu), "--map", mapped("leaks")
    done = run("bench", *device, "--functions", "--timing", "--json", "b.json", "--html", "b.html")
    report = json.loads((tmp_path / "b.json").read_text())
    shares = report["functions"]["field_add"].values()
    assert report["operations"]["field_add"]["instructions"] == sum(
        s["instructions"] for s in shares
    )
    assert (done.exit_code, report["unit"], report["published"]) == (1, "instructions", [])
    for text in done.stdout, (tmp_path / "b.html").read_text(), json.dumps(report):
        assert len(re.findall("(?i)cycles", text)) == text.count("instructions, not cycles") == 1

    assert run("validate", *device, "--json", "v.json").exit_code == 0
    assert (
        json.loads((tmp_path / "v.json").read_text())["operations"]["field_add"]["cycles"] is None
    )


def test_a_stripped_file_is_called_by_address(compiled, mapped, cpu):
    stripped, address = (
        compiled(cpu, "-s"),
        read_executable(compiled(cpu)).symbols["fe_add"].address,
    )
    listed = run("validate", "--elf", stripped)
    named = run("validate", "--elf", stripped, "--map", mapped("fe_add"))
    assert (listed.exit_code, named.exit_code) == (4, 2)
    assert "is stripped" in listed.stdout
    assert "is stripped" in named.stderr
    assert run("validate", "--elf", stripped, "--map", mapped(address)).exit_code == 0


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        ("m0 -S", "not a readable ELF"),
        ("host", "not ATmega, Cortex-M0, Cortex-M3"),
        ("avr -mmcu=atxmega128a1", "only ATmega chips"),
    ],
)
def test_the_wrong_file_is_refused(compiled, mapped, tmp_path, build, cause):
    for with_map in [], ["--map", mapped("fe_add")]:
        done = run("validate", "--elf", compiled(*build.split()), *with_map)
        assert done.exit_code == 2
        assert cause in done.stderr
    assert not (tmp_path / "subject.map.toml").exists()


def test_symbol_names_stay_text(compiled, mapped, tmp_path):
    need("arm-none-eabi-objcopy")
    elf = compiled("m0", "-ffunction-sections", "-Wl,--gc-sections", "-Wl,-e,overruns")
    name = "<script>\x1b[2J[red]"
    rename = ["arm-none-eabi-objcopy", f"--redefine-sym=poke={name}", elf, "odd.elf"]
    subprocess.run(rename, check=True, timeout=60)
    listed = run("validate", "--elf", "odd.elf")
    failed = run("validate", "--elf", "odd.elf", "--map", mapped("overruns"), "--html", "r.html")
    for done in listed, failed:
        assert r"<script>\x1b[2J[red]" in done.stdout
    assert "<script>" not in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize(
    "words", ["m0 --map m", "m0 --elf f", "--elf f --gdb h:1 --map m", "--elf f --profile fast"]
)
def test_options_that_do_not_go_together(words):
    done = run("validate", *words.split())
    assert done.exit_code == 2
    assert "Usage:" in done.stderr
