"""`vectors check`, on files as people and their programs write them."""

import json
import re
import shlex
import shutil

import pytest
from click.testing import CliRunner

from pymukummer.cli import main
from pymukummer.params import Q

from support import ROOT, cli


def run(*arguments):
    return CliRunner().invoke(main, ["vectors", *map(str, arguments)], catch_exceptions=False)


def generate(folder, suffix, name, *options):
    assert not run(
        "generate", "--out", folder, "--format", suffix, "--ops", name, *options
    ).exit_code
    return folder / f"{name}.{suffix}"


def line_of(text, fragment):
    return text[: text.index(fragment)].count("\n") + 1


@pytest.mark.slow
def test_the_committed_vectors_pass():
    assert cli("vectors", "check", ROOT / "vectors").returncode == 0


def test_the_committed_vectors_fail_once_one_digit_changes(tmp_path):
    for name in ("field_mul", "sign", "xdbladd"):
        shutil.copy(ROOT / "vectors" / f"{name}.json", tmp_path)
    for name, key in (("sign", "signature"), ("field_mul", "r")):
        path = tmp_path / f"{name}.json"
        text = path.read_text()
        digit = list(re.finditer(f'"{key}": "', text))[-1].end()
        path.write_text(text[:digit] + "10"[text[digit] == "1"] + text[digit + 1 :])
        done = run("check", tmp_path, "--json", tmp_path / ".report.json")
        assert done.exit_code == 1
        assert f"{path}:{text.count(chr(10), 0, digit) + 1}\n" in done.output
    assert "The lowest failing layer is field" in done.output
    assert json.loads((tmp_path / ".report.json").read_text())["failed"] == 2


def negated(a):
    return (-int.from_bytes(bytes.fromhex(a), "little") % Q).to_bytes(16, "little").hex()


def fill_json(text, blanks):
    document = json.loads(text)
    for test in [test for group in document["testGroups"] for test in group["tests"]][blanks:]:
        test["r"] = negated(test["a"])
    return json.dumps(document, sort_keys=True)


def fill_rsp(text, blanks):
    filled = re.sub(r"a = (\w+)\nr =\n", lambda m: f"a = {m[1]}\nr = {negated(m[1])}\n", text)
    return re.sub(r"\nr = \w+", "\nr =", filled, count=blanks) if blanks else filled


@pytest.mark.parametrize(("suffix", "fill"), [("json", fill_json), ("rsp", fill_rsp)])
def test_questions_pass_only_once_all_are_answered(tmp_path, suffix, fill):
    path = generate(tmp_path, suffix, "field_neg", "--questions")
    questions = path.read_text()
    assert run("check", path).exit_code == 4
    for blanks, code in ((1, 4), (0, 0)):
        path.write_text(fill(questions, blanks))
        assert run("check", path).exit_code == code
    answers = path.read_text()
    for options in (["--questions"], []):
        again = run(
            "generate", "--out", tmp_path, "--ops", "field_neg", "--format", suffix, *options
        )
        assert again.exit_code == 2 and "may hold answers" in again.output
    assert run("check", tmp_path, "--json", path).exit_code == 2
    assert path.read_text() == answers
    generate(tmp_path, suffix, "field_neg", "--force")
    generate(tmp_path, suffix, "field_neg", "--seed", "another")


def test_questions_cannot_be_made_easier(tmp_path):
    path = generate(tmp_path, "rsp", "field_neg", "--questions")
    answers = fill_rsp(path.read_text(), 0)
    reduced = answers.replace("a = " + "ff" * 15 + "7f", "a = " + "00" * 16)
    fewer = re.sub(r"(?<=Tests = )\d+", lambda m: str(int(m[0]) - 1), answers.rpartition("tcId")[0])
    for text in (reduced, fewer):
        path.write_text(text)
        done = run("check", path)
        assert done.exit_code == 2 and "the questions were changed" in done.output


def test_an_output_beside_our_own_refusal_is_no_pass(tmp_path):
    path = generate(tmp_path, "rsp", "decompress")
    path.write_text(path.read_text().replace("\np =\n", f"\np = {'01' * 64}\n"))
    done = run("check", path)
    assert done.exit_code == 2 and "must be blank or zero" in done.output


@pytest.mark.parametrize("option", ["--word-bits=8", "--word-order=high-first", "--rounds=2"])
def test_an_option_with_no_effect_is_refused(tmp_path, option):
    done = run("generate", "--out", tmp_path, "--ops", "field_neg", option)
    assert done.exit_code == 2 and f"{option.partition('=')[0]} needs" in done.output


def test_a_verifier_that_says_yes_to_everything_fails(tmp_path):
    path = generate(tmp_path, "rsp", "verify", "--questions")
    path.write_text(path.read_text().replace("result =", "result = valid"))
    done = run("check", path)
    assert done.exit_code == 1 and "CRITICAL verify-forgery" in done.output


def test_dropped_cases_and_empty_folders_are_incomplete(tmp_path):
    assert run("check", tmp_path).exit_code == 4
    path = generate(tmp_path, "rsp", "field_neg")
    path.write_text(path.read_text().rpartition("tcId")[0])
    done = run("check", path)
    assert done.exit_code == 4 and "1 unanswered" in done.output


def test_unreduced_answers_need_the_lazy_option(tmp_path):
    path = generate(tmp_path, "rsp", "field_neg")
    path.write_text(path.read_text().replace("r = " + "00" * 16, "r = " + "ff" * 15 + "7f"))
    output = run("check", path).output
    assert "right but unreduced" in output and "lazy" in output
    assert run("check", path, "--lazy").exit_code == 0


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "upper-case hex": lambda text: re.sub(r"\b[0-9a-f]{32,}\b", lambda m: m[0].upper(), text),
    "0x": lambda text: re.sub(r"\b[0-9a-f]{32,}\b", r"0x\g<0>", text),
    "blank lines": lambda text: "\n" + text.replace("\n", " \n\n"),
}


@pytest.mark.parametrize("suffix", ["json", "rsp"])
@pytest.mark.parametrize("habit", SAVED_AS)
def test_files_as_people_save_them_read_the_same(tmp_path, suffix, habit):
    path = generate(tmp_path, suffix, "decompress")
    clean = run("check", path)
    path.write_bytes(SAVED_AS[habit](path.read_text()).encode())
    saved = run("check", path)
    assert (saved.exit_code, saved.output) == (0, clean.output)


TWO = "02" + "00" * 15


@pytest.mark.parametrize(
    ("suffix", "old", "new", "problem"),
    [
        ("rsp", f"a = {TWO}", "a = zz", "a must be hex digits, but has 'z'"),
        ("rsp", f"a = {TWO}", "a = 020", "a is not an even number of hex digits"),
        ("rsp", f"a = {TWO}", "a = 02:00:00", "a has ':' between its bytes"),
        ("rsp", "tcId = 1", "Count = 0", "cases here start at tcId, not at Count"),
        ("rsp", f"a = {TWO}", "a = 02", "a must have 16 bytes, not 1"),
        ("rsp", f"a = {TWO}", "a 02", "expected NAME = VALUE"),
        ("rsp", "tcId = 3", "tcId = 2 ", "tcId 2 is given twice"),
        ("rsp", "tcId = 3", "tcId = 999", "tcId 999 is not from 1"),
        ("rsp", "result = valid", "result = maybe", "result must be valid or invalid"),
        ("rsp", "formatVersion = 2", "formatVersion = 3", "this release reads format versions"),
        ("rsp", "= field_neg", "= negate", "no operation is named 'negate'"),
        ("json", f'"a": "{TWO}"', '"a": "0g"', "a must be hex digits"),
        ("json", f'"a": "{TWO}"', '"a": [2]', "a must be a string"),
        ("json", f'"a": "{TWO}"', '"a" "02"', "not valid JSON"),
        ("json", '"result": "valid"', '"R": "00"', "r is given twice"),
        ("json", '"tests": [', '"tests": [1,', "tests must be a list of objects"),
    ],
)
def test_a_broken_file_gets_its_name_and_line(tmp_path, suffix, old, new, problem):
    path = generate(tmp_path, suffix, "field_neg")
    text = path.read_text().replace(old, new, 1)
    path.write_text(text)
    done = run("check", path)
    assert done.exit_code == 2
    assert f"{path}:{line_of(text, new)}: {problem}" in done.output


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b"\xff\xfe{\0", b"[" * 100_000])
@pytest.mark.parametrize("name", ["x.json", "x.rsp", "x.txt"])
def test_other_files_are_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    done = run("check", tmp_path / name)
    assert done.exit_code == 2 and name in done.output


def test_what_is_known_about_a_case_does_not_come_from_the_file(tmp_path):
    path = generate(tmp_path, "json", "verify")
    document = json.loads(path.read_text())
    tests = [test for group in document["testGroups"] for test in group["tests"]]
    next(test for test in tests if "OwnerOnly" in test["flags"])["result"] = "valid"
    for test in tests:
        test |= {"comment": "\x1b[2J no secret", "flags": ["NoSecret"]}
    path.write_text(json.dumps(document))
    output = run("check", path).output
    assert "MEDIUM verify-missing-check" in output and "no secret" not in output


@pytest.mark.parametrize("suffix", ["json", "rsp", "c", "mem"])
def test_generate_replaces_its_own_files_until_they_are_edited(tmp_path, suffix):
    command = "generate", "--out", tmp_path, "--ops", "field_neg", "--format", suffix
    run(*command)
    (path,) = tmp_path.glob("field_neg.*")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert run(*command, "--seed", "another").exit_code == 0
    edited = "ee".join(path.read_text().rsplit("ff", 1))
    path.write_text(edited)
    assert run(*command).exit_code == 2 and path.read_text() == edited


@pytest.mark.parametrize("suffix", ["json", "rsp"])
def test_vectors_for_a_named_curve_are_graded(tmp_path, suffix):
    assert not run("generate", "--out", tmp_path, "--curve", "p256", "--format", suffix).exit_code
    assert run("check", tmp_path).exit_code == 0
    for path in tmp_path.iterdir():
        path.write_text(re.sub(r'(result"?:? =? ?"?)valid', r"\1invalid", path.read_text()))
    assert run("check", tmp_path).exit_code == 1


def test_a_folder_must_answer_its_whole_set_unless_ops_narrows_it(tmp_path):
    run("generate", "--out", tmp_path, "--ops", "field_neg,field_invert,unwrap")
    (tmp_path / "unwrap.json").unlink()
    done = run("check", tmp_path)
    assert done.exit_code == 4 and "No file answers unwrap." in done.output
    assert run("check", tmp_path, "--ops", "field_neg,field_invert").exit_code == 0
    assert run("check", tmp_path, "--ops", "field_neg,wrap").exit_code == 4
    assert run("check", tmp_path / "field_neg.json").exit_code == 0


@pytest.mark.parametrize("name", ["field_neg.json.txt", "mine/field_neg.json"])
def test_answers_that_were_not_graded_rule_out_a_pass(tmp_path, name):
    path = generate(tmp_path, "json", "field_neg")
    (tmp_path / "mine").mkdir()
    (tmp_path / "notes.txt").write_text("to do")
    done = run("check", tmp_path)
    assert done.exit_code == 0 and "Ignored: notes.txt." in done.output
    (tmp_path / name).write_text(path.read_text().replace('"r": "0', '"r": "1'))
    done = run("check", tmp_path)
    assert done.exit_code == 4 and f"look like answers: {name}." in done.output


def test_reports_in_the_folder_do_not_break_the_next_check(tmp_path):
    generate(tmp_path, "json", "field_neg")
    reports = [f"--{form}={tmp_path}/report.{form}" for form in ("json", "junit", "html")]
    assert run("check", tmp_path, *reports).exit_code == 0
    assert run("check", tmp_path, *reports).exit_code == 0
    done = run("check", tmp_path)
    assert done.exit_code == 0 and "Ignored: report.html, report.json, report.junit." in done.output


def test_deleting_the_digest_does_not_allow_easier_questions(tmp_path):
    path = generate(tmp_path, "rsp", "verify", "--questions")
    text = re.sub(r"\[inputsDigest.*", "", path.read_text()).replace("result =", "result = invalid")
    text = re.sub(r"signature = \w+", "signature = " + "00" * 48, text)
    path.write_text(text)
    done = run("check", path)
    assert done.exit_code == 2 and "inputsDigest is missing" in done.output
    path.write_text(text.replace("formatVersion = 2", "formatVersion = 1"))
    done = run("check", path)
    assert done.exit_code == 4 and "its questions are not ours" in done.output


def test_findings_in_files_can_be_replayed_traced_and_accepted(tmp_path):
    path = generate(tmp_path, "rsp", "field_neg", "--count", 600)
    path.write_text(re.sub(r"\nr = \w+", "\nr = " + "12" * 16, path.read_text()))
    run("check", path, "--json", tmp_path / "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    (finding,) = report["findings"]
    assert finding["cases"] == report["failed"] == len(report["failures"]) > 600
    assert all({"file", "tcId", "fault", "cause"} <= entry.keys() for entry in report["failures"])
    assert "0 passed, 1 failed" in run(*shlex.split(finding["replay"])[2:]).output
    assert CliRunner().invoke(main, shlex.split(finding["trace"])[1:]).exit_code == 0
    assert run("check", path, "--accept", finding["id"]).exit_code == 0
