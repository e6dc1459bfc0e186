"""`validate --elf` and `bench --elf`, as a user runs them."""

import json
import re
import shlex
import subprocess

import pytest
from click.testing import CliRunner

from pymukummer.cli import main
from pymukummer.targets.toolchain.executable import read_executable

from support import cli, need


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_from_a_bare_elf_to_a_verdict(compiled, cpu, tmp_path):
    elf, starter = compiled(cpu), tmp_path / "subject.map.toml"
    first = run("validate", "--elf", elf, "--json", "report.json")
    assert first.exit_code == 4
    assert re.search(r"fe_add  <- field_add\n.*hidden  \(static\)", first.stdout, re.S)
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
    listing = run("validate", "--elf", compiled("m0", "-Wl,--gc-sections", "-Wl,-e,fe_add")).stdout
    assert "fe_add" in listing and "_end" not in listing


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
    name = "<script>\x1b[2J[red]"
    rename = ["arm-none-eabi-objcopy", f"--redefine-sym=poke={name}", compiled("m0"), "odd.elf"]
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
