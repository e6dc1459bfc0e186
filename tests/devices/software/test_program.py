"""`validate --exec`, with programs that are right, wrong, and ill-mannered."""

import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

from pymukummer import testing
from pymukummer.errors import Exit, InputError, ToolError
from pymukummer.targets.devices.software import program

from support import ROOT, cli, manual, need

SCRIPT = """
import os, sys, time
q = 2**127 - 1
flush = True
{setup}
for count, line in enumerate(sys.stdin):
    name, *inputs = line.split()
    if name != "field_mul":
        print("unsupported", flush=flush)
        continue
    a, b = (int.from_bytes(bytes.fromhex(x), "little") for x in inputs)
    r = a * b % q
    {change}
    print("ok", r.to_bytes(16, "little").hex(), flush=flush)
"""


def command(change="pass", setup=""):
    return [sys.executable, "-I", "-S", "-c", SCRIPT.format(change=change, setup=setup)]


def check(change="pass", setup="", timeout=30, **options):
    return testing.validate(testing.program(command(change, setup), timeout=timeout, **options))


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(program, "_GRACE_SECONDS", 1.0)


def test_the_manuals_javascript_passes_until_it_loses_one_rare_carry(tmp_path):
    need("node")
    page = manual("reference/devices.md", "Checking any program")
    line = next(line for line in page.splitlines() if line.startswith("pymukummer validate"))
    done = cli(*shlex.split(line)[1:], cwd=ROOT)
    assert done.returncode == 0 and "PASSED" in done.stdout and "simulation" not in done.stdout

    # It folds the product once, and drops the carry if the low half is all ones.
    rare = "(a, b) => a * b - ((a * b) % 2n ** 64n == 2n ** 64n - 1n ? 2n ** 64n : 0n)"
    source = (ROOT / "examples/field.js").read_text().replace("(a, b) => a * b", rare)
    (tmp_path / "my field.js").write_text(source)
    done = cli("validate", "--exec", "node 'my field.js'", cwd=tmp_path)
    assert done.returncode == 1 and "--exec 'node '" in done.stdout.replace('"', "")


def test_lines_as_people_really_print_them():
    change = (
        "sys.stdout.write(f'\\r\\n ok  {r.to_bytes(16, \"little\").hex().upper()} \\r\\n');"
        " sys.stdout.flush(); continue"
    )
    assert check(change).ok


def test_stderr_is_passed_on():
    done = cli("validate", "--exec", shlex.join(command(setup="print('hi', file=sys.stderr)")))
    assert done.returncode == 0 and "hi" in done.stderr


def test_lazy_results_pass_only_if_declared():
    assert check("r += q", lazy=True).ok and check("r += q").exit_code == Exit.WRONG


def test_a_fault_in_the_first_answer_alone_is_seen():
    assert check("r ^= count == 0 or not seen; seen = 1", "seen = 0").exit_code == Exit.WRONG


def test_every_operation_can_be_a_line():
    source = """
import sys
from pymukummer.operations import OPERATIONS
for line in sys.stdin:
    name, *inputs = line.split()
    expected = OPERATIONS[name].expect(*(bytes.fromhex(x.strip("-")) for x in inputs))
    word = "refused" if expected.result == "invalid" else "ok"
    print(word, *(x.hex() for x in expected.outputs), flush=True)
"""
    device = testing.program([sys.executable, "-c", source])
    report = testing.validate(device, ["shake128", "xdbladd", "verify"], count=1)
    assert report.ok and not report.skipped, report


@pytest.mark.parametrize(
    ("change", "setup", "code", "cause"),
    [
        ("pass", "sys.exit(7)", Exit.LINK, "exited with status 7"),
        ("if count > 50: sys.exit()", "", Exit.LINK, "keep answering"),
        ("pass", "print('\\x1b[2Jv1.0 ready')", Exit.LINK, r"'\x1b[2Jv1.0 ready'"),
        ("pass", "while True: print('ok' * 999)", Exit.LINK, "to stderr"),
        ("print('ok', hex(r), flush=True); continue", "", Exit.LINK, "32 hex digits of r"),
        ("print('refused')", "", Exit.LINK, "more than one line"),
        ("pass", "flush = False", Exit.LINK, "must flush"),
        ("pass", "sys.stdin = sys.stdin.readlines()", Exit.LINK, "the end of its input"),
        ("pass", "time.sleep(999)", Exit.LINK, "stalled"),
        ("if a == b == 0: os.abort()", "", Exit.WRONG, "a signal"),
        ("if a == b == 1: time.sleep(999)", "", Exit.WRONG, "stalled"),
        ("if a == b == 1: time.sleep(1.3)", "", Exit.INCOMPLETE, "raise --timeout"),
        (
            "if a < 9: print('unsupported', flush=True); continue",
            "",
            Exit.INCOMPLETE,
            "unsupported",
        ),
        ("print('unsupported', flush=True); continue", "", Exit.INCOMPLETE, "INCOMPLETE"),
        ("print('refused', flush=True); continue", "", Exit.WRONG, "refuse"),
    ],
)
def test_what_goes_wrong_is_named(impatient, change, setup, code, cause):
    report = check(change, setup, timeout=1)
    assert (report.exit_code, cause in " ".join(str(report).split())) == (code, True), report


def test_a_command_that_cannot_start():
    with pytest.raises(ToolError, match="cannot run no-such-program"):
        testing.validate(testing.program("no-such-program --flag"))
    for text in ("", "unclosed 'quote"):
        with pytest.raises(InputError, match="command"):
            testing.validate(testing.program(text))


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, timeout=30).stdout
    return bool(state.strip()) and not state.strip().startswith(b"Z")


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_nothing_that_it_started_outlives_the_run(ending):
    stubborn = "sh -c 'trap \"\" TERM HUP; sleep 999 & echo $$ $! >&2; wait'"
    words = [sys.executable, "-m", "pymukummer", "validate", "--exec", stubborn]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        pids = process.stderr.readline().decode().split()
        assert len(pids) == 2 and all(map(is_running, pids))
        os.kill(process.pid, ending)
    deadline = time.monotonic() + 20
    while any(map(is_running, pids)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(is_running, pids))


@pytest.mark.parametrize(
    ("ending", "complaint"), [("os._exit(3)", "exited with status 3"), ("os.abort()", "Aborted")]
)
def test_an_error_after_the_last_answer_is_no_pass(ending, complaint):
    report = check(setup=f"import atexit; atexit.register(lambda: {ending})")
    assert report.exit_code == Exit.INCOMPLETE and complaint in str(report) and report.passed


HEDGED_SIGNER = """
import os, sys
from pymukummer import sig
for line in sys.stdin:
    secret, message = (bytes.fromhex(word.strip("-")) for word in line.split()[1:])
    key = sig.keygen(secret)
    print("ok", sig.sign(sig.ExpandedKey(os.urandom(32) + key[32:]), message).hex(), flush=True)
"""


@pytest.mark.parametrize(("options", "exit_code"), [([], Exit.WRONG), (["--hedged"], Exit.PASSED)])
def test_a_hedged_signer_passes_only_if_it_is_declared(options, exit_code):
    signer = shlex.join([sys.executable, "-c", HEDGED_SIGNER])
    done = cli("validate", "--exec", signer, "--case", "sign:1", *options, cwd=ROOT)
    assert done.returncode == exit_code, done.stdout + done.stderr
