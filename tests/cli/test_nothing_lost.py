"""No output replaces an input, a secret key, or a log that the shell has opened."""

import json
import os
import select
import shutil
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

from pymukummer import sig
from pymukummer.cli import main
from pymukummer.errors import InputError

from support import ROOT

PROGRAM = [sys.executable, "-m", "pymukummer"]


def run(line):
    return CliRunner().invoke(main, line.split())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "f", "E", "M", "words", "mine.js":
        (tmp_path / name).write_text(f"the only copy of {name}")
    shutil.copy(ROOT / "vectors/field_neg.json", "answers.json")
    for options in "", "-s other", "-s hex --format hex", "-s raw.key --format raw", "-s x --dh":
        assert run(f"keygen {options}").exit_code == 0
    (tmp_path / "link").symlink_to("f")
    os.link("E", "twin")
    return tmp_path


@pytest.mark.parametrize(
    "line",
    [
        "costs --json mukummer.key",
        "costs --json hex",
        "costs --json raw.key",
        "compare --plot other",
        "compare --word-costs M --json M",
        "validate --elf E --map M --json M",
        "validate --html E --elf E --map M",
        "validate --elf E --map M --junit twin",
        "validate --exec ./mine.js --json mine.js",
        "validate host --json new --html ./new",
        "bench --elf E --map M --json ./M",
        "vectors check answers.json --json answers.json",
        "sign f -x f --force",
        "sign f -x link --force",
        "sign f -x mukummer.key --force",
        "sign f -x other --force",
        "sign f -x raw.key --force",
        "sign f -s hex -x hex --force",
        "pubkey -o mukummer.key --force",
        "pubkey -p mukummer.pub -o mukummer.pub --format hex --force",
        "dh -s x -p x.pub -o x --force",
        "keygen -s new -p other --force",
        "keygen -s new --from hex -p hex --force",
        "keygen -s words --passphrase-file words --force",
    ],
)
def test_it_is_refused_and_no_file_changes(folder, line):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    done = run(line)
    assert done.exit_code == 2
    assert any(
        cause in done.stderr for cause in ("inputs", "secret key", "same name", "not a report")
    )
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_file_that_no_option_names_is_guarded_too(folder):
    (folder / "out").mkdir()
    key = shutil.copy("other", folder / "out/field_neg.json")
    done = run("vectors generate --out out --ops field_neg --force")
    assert done.exit_code == 2 and key.read_bytes() == (folder / "other").read_bytes()


def test_what_was_asked_for_is_still_replaced(folder):
    old = (folder / "other").read_bytes()
    lines = (
        "keygen -s other --from other --passphrase-file words --force",
        "keygen --force",
        "pubkey --format hex -o hex.pub --force",
        *["sign f", "vectors check answers.json --json report.json"] * 2,
    )
    assert [run(line).exit_code for line in lines] == [0] * len(lines)
    assert (folder / "other").read_bytes() != old


def test_a_message_on_standard_input_is_an_input(folder):
    with (folder / "f").open() as message:
        done = subprocess.run([*PROGRAM, "sign", "-", "-x", "f", "-f"], stdin=message, timeout=60)
    assert done.returncode == 2 and (folder / "f").read_text() == "the only copy of f"


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "ci.log"])
def test_a_report_is_added_to_the_shells_log(folder, name):
    log = folder / "ci.log"
    log.write_text("earlier\n")
    with log.open("a") as appending:
        command = [*PROGRAM, "vectors", "check", "answers.json", "--json", name]
        assert subprocess.run(command, stdout=appending, timeout=60).returncode == 0
    text = log.read_text()
    assert text.startswith("earlier\n") and "0 failed" in text
    assert json.JSONDecoder().raw_decode(text, text.index("{\n"))[0]["failed"] == 0


def on_a_pipe_that_pauses(line):
    """The program reads "abc", then nothing for a while, then "def"."""
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    os.write(writing, b"abc")
    command = [*PROGRAM, *line.split()]
    with subprocess.Popen(command, stdin=reading, stdout=subprocess.PIPE, text=True) as process:
        deadline = time.monotonic() + 60
        while select.select([reading], [], [], 0)[0] and time.monotonic() < deadline:
            time.sleep(0.02)
        time.sleep(0.3)
        os.write(writing, b"def")
        os.close(writing)
        output = process.communicate(timeout=60)[0]
    os.close(reading)
    return process.returncode, output


def test_a_pause_in_a_pipe_is_not_its_end(folder):
    key = sig.keygen(bytes.fromhex((folder / "hex").read_text()))
    whole = sig.sign(key, b"abcdef").hex()
    assert on_a_pipe_that_pauses("sign - -s hex --format hex") == (0, whole + "\n")
    (folder / "prefix").write_text(sig.sign(key, b"abc").hex())
    assert on_a_pipe_that_pauses("verify - -p hex.pub -x prefix")[0] == 1


def test_an_export_of_the_fpga_core_spares_edited_pins(tmp_path):
    from pymukummer.targets.fpga.tools import export

    files = {"mukummer_core.v": "first", "ecp5/ulx3s.lpf": "our pins"}
    export.save(files, tmp_path)
    export.save(files | {"mukummer_core.v": "second"}, tmp_path)
    (tmp_path / "ecp5/ulx3s.lpf").write_text("my pins")
    with pytest.raises(InputError, match=r"would replace .*ulx3s\.lpf"):
        export.save(files, tmp_path)
    assert [(tmp_path / name).read_text() for name in files] == ["second", "my pins"]
