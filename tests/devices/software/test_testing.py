"""`pymukummer.testing`, as its page shows it, and against lazy implementations."""

import re
import subprocess
import sys

import pytest

from pymukummer import sig, testing
from pymukummer.errors import Exit, InputError
from pymukummer.params import Q
from pymukummer.targets import tools
from pymukummer.targets.toolchain.build import FIRMWARE, build

from support import ROOT, manual, need

EXAMPLES = re.findall(
    r"```python\n(.*?)```", manual("reference/devices.md", "Checking from Python and pytest"), re.S
)


def number(value):
    return int.from_bytes(value, "little")


def mul(a, b):
    return (number(a) * number(b) % Q).to_bytes(16, "little")


def loses_a_rare_carry(a, b):
    product = number(a) * number(b)
    folded = product % 2**128 + 2 * (product >> 128)
    if folded >> 64 & 0xFFFF_FFFF == 0 and folded >> 96:  # the carry out of a word of ones
        folded -= 2**96
    return (folded % Q).to_bytes(16, "little")


def run_pytest(folder, *options):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


@pytest.mark.slow
def test_the_manuals_tests_pass_under_xdist_and_fail_with_a_diagnosis(tmp_path):
    need("cc")
    source = re.search(r"```c\n(.*?)```", (FIRMWARE / "harness/kit/README.md").read_text(), re.S)[1]
    (tmp_path / "field.c").write_text("#include <stdint.h>\n" + source)
    tools.run(["cc", "-shared", "-fPIC", "-o", "libfield.so", "field.c"], 60, cwd=tmp_path)
    (tmp_path / "test_mine.py").write_text("\n".join(EXAMPLES))
    done = run_pytest(tmp_path, "-n", "2")
    assert f"{len(testing.cases('field_mul')) + 1} passed" in done.stdout, done.stdout

    (tmp_path / "test_mine.py").write_text(EXAMPLES[0].replace("(product %", "((product + 1) %"))
    done = run_pytest(tmp_path, "-x")
    assert done.returncode == 1 and "test_mul[field_mul:1]" in done.stdout
    assert "01000000000000000000000000000000" in done.stdout and "testing.py" not in done.stdout


def test_a_single_rare_lost_carry_fails_both_ways():
    assert testing.validate(testing.functions(field_mul=mul)).ok
    report = testing.validate(testing.functions(field_mul=loses_a_rare_carry))
    (finding,) = report.findings
    assert not report and (finding.severity, finding.operations) == ("high", ["field_mul"])
    assert finding.cases == report.failed > 0
    with pytest.raises(AssertionError):
        for case in testing.cases("field_mul"):
            case.check(loses_a_rare_carry(**case.inputs))
    device = testing.functions(field_mul=loses_a_rare_carry)
    assert testing.validate(device, accept=[finding.id]).ok
    assert testing.validate(device, ops="field_mul, ", accept=f"{finding.id}, ").ok


def test_inputs_go_by_name_or_else_in_order():
    assert testing.validate(testing.functions(field_mul=lambda x, y: mul(x, y))).ok
    verify = testing.functions(
        verify=lambda public, message, signature: sig.verify(public, message, signature)
    )
    assert testing.validate(verify, count=1).ok


def test_a_verifier_that_accepts_everything_is_critical():
    report = testing.validate(testing.functions(verify=lambda **_: True), count=1)
    assert report.exit_code == Exit.WRONG and report.findings[0].severity == "critical"


def test_a_declined_case_is_no_pass():
    cases = testing.cases("field_mul")
    unreduced = next(case for case in cases if number(case.inputs["a"]) >= Q)
    assert unreduced.check(None) is False and unreduced.check(mul(**unreduced.inputs)) is True
    with pytest.raises(AssertionError, match="refuse"):
        cases[0].check(None)


@pytest.mark.parametrize("answer", [0, "00" * 16, b"", bytes(15), bytes(17), (), (b"", b""), True])
def test_an_answer_of_the_wrong_shape_never_passes(answer):
    with pytest.raises(AssertionError):
        testing.cases("field_mul")[0].check(answer)
    assert not testing.validate(testing.functions(field_mul=lambda a, b: answer), count=0).ok


@pytest.mark.parametrize("answer", [0, 1, b"", ()])
def test_a_verifier_must_answer_with_a_bool(answer):
    with pytest.raises(AssertionError, match="True or False"):
        testing.cases("verify", count=0)[0].check(answer)


def test_an_exception_is_a_finding_that_says_where():
    report = testing.validate(
        testing.functions(field_mul=lambda a, b: 1 // number(a) * 0 or mul(a, b))
    )
    assert report.exit_code == Exit.WRONG and "ZeroDivisionError" in str(report)


def test_mistakes_in_the_call_are_errors():
    with pytest.raises(InputError, match="no operation is named 'field_mull'"):
        testing.functions(field_mull=mul)
    with pytest.raises(InputError, match="must take a, b"):
        testing.functions(field_mul=lambda a: a)
    with pytest.raises(TypeError, match="give a device"):
        testing.validate(mul)
    assert not testing.validate(testing.functions()).ok


def test_the_other_devices(tmp_path):
    need("arm-none-eabi-gcc")
    ours = ROOT / "examples/mukummer.toml"
    for device in testing.simulated("host"), testing.elf(build("m0", profile="fast").elf, ours):
        assert testing.validate(device, ["field_add"]).ok
    assert testing.validate(testing.port(tmp_path / "absent")).exit_code == Exit.LINK
