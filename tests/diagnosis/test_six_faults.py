"""One image with six faults of different kinds, through the command and into every report."""

import json
import shlex
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from reports.pages import Page

from pymukummer.targets.toolchain.build import FIRMWARE, build

from support import cli, need

HERE = Path(__file__).parent
FINDINGS = {
    "verify-degenerate-key": "critical",
    "field_mul-wrong": "high",
    "empty-message": "high",
    "unreduced-output": "high",
    "aliased-buffers": "medium",
    "clobbered-registers": "medium",
}


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    need("arm-none-eabi-gcc")
    folder = build("m0", profile="fast").elf.parent
    objects = [*sorted(folder.glob("library/**/*.o")), *folder.glob("boards/*/runtime.c.o")]
    elf = tmp_path_factory.mktemp("six") / "six.elf"
    compiler = "arm-none-eabi-gcc", "-mcpu=cortex-m0", "-mthumb", "-O1", "-nostdlib", "-everify"
    sources = f"-I{FIRMWARE / 'library'}", HERE / "six_faults.c", *objects, "-lgcc"
    subprocess.run([*compiler, *sources, "-o", elf], check=True, timeout=120)
    return "validate", "--elf", elf, "--map", HERE / "six_faults.toml"


@pytest.fixture(scope="module")
def reports(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    done = cli(*command, *(f"--{form}={folder / form}" for form in ("json", "junit", "html")))
    assert done.returncode == 1, done.stderr
    return {"terminal": done.stdout} | {path.name: path.read_text() for path in folder.iterdir()}


def test_there_are_six_findings_with_the_forgery_first(reports):
    findings = json.loads(reports["json"])["findings"]
    assert [(finding["id"], finding["severity"]) for finding in findings] == [*FINDINGS.items()]
    assert findings[-1]["cases"] > 200
    assert findings[1]["cause"].endswith("single carry, lost at bit 64")


def test_they_fit_two_screens(reports):
    assert len(reports["terminal"].splitlines()) <= 2 * 30


def test_every_report_has_them_in_the_same_order(reports):
    for text in reports["terminal"], Page(reports["html"]).text:
        places = [text.index(f"{severity.upper()} {id_}") for id_, severity in FINDINGS.items()]
        assert places == sorted(places)
    junit = ElementTree.fromstring(reports["junit"])
    failed = junit.findall(".//testcase[@classname='pymukummer.findings'][failure]")
    assert [test.get("name") for test in failed] == [*FINDINGS]


@pytest.mark.parametrize("place", [0, 4])
def test_a_finding_can_be_replayed_and_traced(reports, place):
    finding = json.loads(reports["json"])["findings"][place]
    again = cli(*shlex.split(finding["replay"])[1:])
    assert again.returncode == 1 and f"{finding['id']} (1 case)" in again.stdout
    traced = cli(*shlex.split(finding["trace"])[1:])
    assert traced.returncode == 0 and traced.stdout


def test_known_findings_pass_only_if_all_are_accepted(command, tmp_path):
    known = *command, "--ops=field_add,field_sub", "--accept=clobbered-registers"
    assert cli(*known).returncode == 1
    done = cli(*known, "--accept=aliased-buffers,mended", f"--junit={tmp_path / 'junit'}")
    assert done.returncode == 0
    assert "Accepted: aliased-buffers, clobbered-registers." in done.stdout
    assert "Accepted, but not found: mended." in done.stdout
    assert ElementTree.parse(tmp_path / "junit").find(".//failure") is None
