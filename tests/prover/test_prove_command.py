import json
import os
import shlex
import subprocess
import sys

import pytest
from click.testing import CliRunner
from manual.walking import walk

from pymukummer.cli import main

from support import cli, manual, need


def prove(*arguments):
    done = CliRunner().invoke(main, ["prove", *map(str, arguments)], catch_exceptions=False)
    assert "internal error" not in done.output
    return done


def replay_command(output):
    (line,) = [line for line in output.splitlines() if line.strip().startswith("replay: ")]
    _, program, command, *arguments = shlex.split(line)
    assert (program, command) == ("pymukummer", "prove")
    return arguments


def test_a_proof_exits_0_and_says_what_it_leaves_out(compiled, mapped):
    others = (
        'lazy = true\n[shake128]\nsymbol = "add"\narguments = ["digest", "message", "int length"]'
    )
    done = prove("--elf", compiled("faults.c"), "--map", mapped("field_add", "add", top=others))
    assert done.exit_code == 0
    assert "the output is below 2^127 + 2^8" in done.output
    assert "Nothing is claimed of shake128." in done.output


def test_a_refutation_exits_1_and_its_command_replays_it(compiled, mapped):
    done = prove("--elf", compiled("faults.c"), "--map", mapped("field_add", "wrong_once"))
    assert done.exit_code == 1
    again = prove(*replay_command(done.output))
    assert again.exit_code == 1
    assert "REFUTED    field_add" in again.output
    mapped("field_add", "add")  # as if it had been mended
    assert prove(*replay_command(done.output)).exit_code == 0


def test_a_leak_replays_with_both_secrets(compiled, mapped):
    table = mapped("field_add", "branches")
    done = prove("--elf", compiled("leaks.c", "m4", "-O1"), "--map", table)
    arguments = replay_command(done.output)
    assert (done.exit_code, prove(*arguments).exit_code) == (1, 1)
    assert prove(*arguments[:-2]).exit_code == 0
    assert "the two runs part at branches+0x" in done.output


def test_undecided_exits_4_with_the_place(compiled, mapped):
    done = prove("--elf", compiled("faults.c"), "--map", mapped("field_add", "fences"))
    assert done.exit_code == 4
    assert "the proof stopped at fences+0x" in done.output
    assert "faults.c:" in done.output


def test_every_run_gives_the_same_verdict_and_input(compiled, mapped, tmp_path):
    options = "--elf", compiled("faults.c"), "--map", mapped("field_add", "wrong_once")
    for seed in "12":
        cli("prove", *options, "--json", tmp_path / seed, env=os.environ | {"PYTHONHASHSEED": seed})
    first, second = (json.loads((tmp_path / seed).read_text()) for seed in "12")
    assert first == second
    assert [verdict["outcome"] for verdict in first["verdicts"]] == ["refuted", "proved", "proved"]


@pytest.mark.parametrize(
    "tables", ["", '[shake128]\nsymbol = "add"\narguments = ["digest", "message", "int length"]']
)
def test_a_map_with_nothing_to_prove_is_no_pass(compiled, tmp_path, tables):
    (tmp_path / "map.toml").write_text(f"version = 1\n{tables}")
    done = prove("--elf", compiled("faults.c"), "--map", tmp_path / "map.toml")
    assert done.exit_code == 2
    assert "nothing to prove" in done.output


def test_choosing_no_operation_is_no_pass(compiled, mapped):
    options = "--elf", compiled("faults.c"), "--map", mapped("field_add", "add")
    assert [prove(*options, "--ops", names).exit_code for names in ("", "field_mul")] == [4, 2]


def test_a_function_that_the_file_lacks_is_not_blamed_on_the_arithmetic(mapped, tmp_path):
    need("arm-none-eabi-gcc")
    source, target = tmp_path / "part.c", tmp_path / "part.o"
    source.write_text("void elsewhere(void); void add(void) { elsewhere(); }")
    command = ["arm-none-eabi-gcc", "-mcpu=cortex-m4", "-mthumb", "-c", source, "-o", target]
    subprocess.run(command, check=True, timeout=60)
    done = prove("--elf", target, "--map", mapped("field_add", "add"))
    assert done.exit_code == 4
    assert "elsewhere" in done.output


def test_a_missing_solver_gives_its_install_line():
    script = "import sys; sys.modules['z3'] = None; from pymukummer.cli import main; main()"
    command = [sys.executable, "-c", script, "prove", "--target", "m4"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert done.returncode == 2
    assert "pip install 'pymukummer[prove]'" in done.stderr


def test_the_manuals_first_proof_prints_what_it_shows(tmp_path):
    need("arm-none-eabi-gcc")
    walk(manual("evidence/proofs.md", "A first proof"), tmp_path)
