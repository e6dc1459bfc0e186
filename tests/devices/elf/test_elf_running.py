"""An ELF is called as a device that has been running, and in unfriendly surroundings."""

import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest

from pymukummer.encoding import elements
from pymukummer.errors import Exit
from pymukummer.operations import OPERATIONS
from pymukummer.targets.device import ProblemKind
from pymukummer.targets.devices.elf import ElfDevice
from pymukummer.targets.judge import Plan, validate

SOURCE = Path(__file__).with_name("running.c")
ADD = OPERATIONS["field_add"]
UNSET, RULE = ProblemKind.UNINITIALISED, ProblemKind.BROKEN_RULE


@pytest.fixture
def elf(compiled, cpu):
    return compiled(cpu, "-gdwarf-2", "-w", SOURCE)


def checked(device):
    return validate(device, Plan(["field_add"]))


@pytest.mark.parametrize("symbol", ["never_clears", "wears_out"])
def test_variables_last_from_call_to_call(elf, device, symbol):
    assert checked(device(elf, symbol)).exit_code is Exit.WRONG


def test_a_later_operation_may_not_spoil_an_earlier_one(elf, mapped):
    path = mapped("is_easily_spoilt")
    later = '[field_mul_small]\nsymbol = "spoils"\narguments = ["r", "a", "uint16 c"]'
    path.write_text(path.read_text() + later)
    (finding,) = validate(ElfDevice(elf, path, 1), Plan(["field_mul_small"])).findings
    assert "spoils left variables that make is_easily_spoilt wrong" in finding.example.notes[0]


def test_buffers_are_tried_at_each_alignment_that_the_map_allows(elf, device):
    for symbol, keys in ("needs_eight", {}), ("needs_like_offsets", {"misaligned": True}):
        (finding,) = checked(device(elf, symbol, **keys)).findings
        assert "depends on the alignment" in finding.example.notes[0]
        assert checked(device(elf, symbol, misaligned=False)).ok


def test_a_restart_and_a_clean_call_forget_earlier_calls(elf, device):
    subject, ones = device(elf, "never_clears"), (elements(1), elements(1))
    assert [subject.run(ADD, ones).outputs for _ in "12"] == [(elements(2),), (elements(3),)]
    assert subject.run_clean(ADD, ones).outputs == (elements(2),)
    assert subject.run(ADD, ones).outputs == (elements(4),)
    subject.restart()
    assert subject.run(ADD, ones).outputs == (elements(2),)


@pytest.mark.parametrize(
    ("symbol", "kind", "text"),
    [
        ("expects_paint", None, ""),
        ("expects_zero", UNSET, "depends on what the stack held"),
        ("expects_true", UNSET, "depends on what the stack held"),
        ("expects_no_ones", UNSET, "depends on what the stack held"),
        ("rarely_expects", UNSET, "depends on what the stack held"),
        ("expects_blank_output", UNSET, "depends on what its outputs"),
        ("expects_junk_register", UNSET, "depends on a register"),
        ("expects_no_carry", UNSET, "depends on the CPU's flags"),
        ("uses_a_dead_local", RULE, "below the stack pointer"),
        ("doubles_wrongly", None, ""),
        ("forgets_a_page", None, ""),
        ("reads_past_the_end", ProblemKind.STRAY_READ, r'"a".*, from offset 16 .* at peek\+0x'),
        (
            "reads_before_the_start",
            ProblemKind.STRAY_READ,
            r'"b", from offset -1 .* at peek\+0x',
        ),
        ("reads_far_away", ProblemKind.STRAY_READ, "outside its buffers and its stack"),
        ("mends_its_input", ProblemKind.WRITES_INPUT, r'"a".*, to offset 0 .* at flip\+0x'),
        ("mends_its_overrun", ProblemKind.STRAY_WRITE, r'"r", to offset 16 .* at flip\+0x'),
        ("leaves_interrupts_off", ProblemKind.CLOBBER, "the flag that enables interrupts"),
    ],
)
def test_what_works_by_luck_fails_with_its_cause(elf, device, symbol, kind, text):
    validation = checked(device(elf, symbol))
    assert validation.exit_code is Exit.WRONG
    if kind:
        (finding,) = validation.findings
        (problem,) = finding.example.reply.problems
        assert problem.kind is kind and re.search(text, problem.text)


@pytest.mark.parametrize("symbol", ["needs_its_constructor", "copies_junk", "has_a_large_frame"])
def test_sound_code_passes(elf, device, symbol):
    assert checked(device(elf, symbol)).ok


@pytest.mark.parametrize("cpu", ["avr"])
def test_code_that_prints_returns(elf, device, capfd):
    assert checked(device(elf, "prints")).ok
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("cpu", ["avr", "m0", "m4", "rv32"])
def test_the_constructors_of_an_object_run(compiled, device, cpu, tmp_path):
    (tmp_path / "c.c").write_text(
        "volatile char order; char *const volatile where = (char *)&order;\n"
        "__attribute__((constructor)) static void sets(void) { *where = 7; }\n"
        "__attribute__((constructor)) static void stops(void) { for (;;); }\n"
        "void f(void) {}"
    )
    subject = device(compiled(cpu, "-c", source=tmp_path / "c.c"), "f")
    assert subject.machine.read(subject.machine.symbol("order").address, 1) == b"\7"
    assert re.search("constructor did not finish.* at stops", subject.conclude().remarks[0])


@pytest.mark.parametrize("cpu", ["avr", "m0", "m4"])
def test_a_branch_that_no_case_takes_is_listed_by_its_line(elf, device):
    validation = checked(device(elf, "has_a_back_door"))
    line = 1 + SOURCE.read_text().partition("/* the back door */")[0].count("\n")
    assert validation.ok
    assert {(b.function, b.place) for b in validation.untaken} == {
        ("has_a_back_door", f"running.c:{line}")
    }


def test_a_clobber_is_traced_to_the_instruction(compiled, device, cpu, tmp_path):
    (tmp_path / "outer.c").write_text(
        "void clobbers(void *, void *, void *);\n"
        "void outer(char *r, void *a, void *b) { clobbers(r, a, b); *(volatile char *)r; }"
    )
    subject = device(compiled(cpu, tmp_path / "outer.c"), "outer")
    (problem,) = subject.run(ADD, (bytes(16), bytes(16))).problems
    place = re.fullmatch(
        r"outer did not .* overwrote r[79] at clobbers\+\w+ \((\w+)\)", str(problem)
    )
    code, address = subject.machine.executable.sections, int(place[1], 0)
    word = next(s.data[address - s.address :][:2] for s in code if s.name == ".text")
    assert word == {"avr": b"\x73\x94", "m0": b"\xe9\x46"}[cpu]  # inc r7; mov r9, sp


def test_every_function_of_an_operation_is_checked(compiled, tmp_path):
    table = '[[field_add]]\nsymbol = "{}"\narguments = ["r", "a", "b"]\n'
    for second, code in ("hidden", Exit.PASSED), ("wrong", Exit.WRONG), ("overruns", Exit.WRONG):
        text = "version = 1\nlazy = true\n" + table.format("fe_add") + table.format(second)
        (tmp_path / "map.toml").write_text(text)
        validation = checked(ElfDevice(compiled("m0"), tmp_path / "map.toml", 1))
        assert validation.exit_code is code
        assert (second == "wrong") == ("wrong fails" in " ".join(validation.remarks))


def test_a_mutant_is_a_device_of_its_own(compiled, device):
    subject = device(compiled("m0"), "fe_add")
    code, entry = subject.machine.executable, subject.machine.symbol("fe_add").address

    def returning_at_once(section):
        at = entry - section.address
        data = section.data[:at] + b"\x70\x47" + section.data[at + 2 :]
        return replace(section, data=data) if section.name == ".text" else section

    mutant = subject.with_code(replace(code, sections=tuple(map(returning_at_once, code.sections))))
    assert (checked(mutant).ok, checked(subject).ok) == (False, True)


@pytest.mark.parametrize("cpu", ["avr", "m0", "m4", "rv32"])
def test_inner_calls_show_what_a_callee_got_and_gave(compiled, cpu, tmp_path):
    (tmp_path / "outer.c").write_text(
        "#include <stdint.h>\ntypedef uint8_t u8; typedef uint64_t u64;\n"
        "int64_t crowded(u8, u64, u8 *, int8_t, int64_t, uint32_t, const u8 *, u64, short, u64);\n"
        "void outer(u8 *r, const u8 *a) { for (int c = 0; c < 100; c++) crowded(200,"
        " 0x1122334455667788, r, -3, -0x100000000, 0xC0FFEE11, a, c, -300, c == 5 ? 0 : -1); }"
    )
    (tmp_path / "map.toml").write_text(
        'version = 1\n[field_neg]\nsymbol = "outer"\narguments = ["r", "a"]\n'
        '[field_mul_small]\nsymbol = "crowded"\nreturns = "int64"\nok = "nonzero"\narguments = ['
        '"uint8 200", "uint64 0x1122334455667788", "r", "int8 -3", "int64 -0x100000000",'
        '"uint32 0xC0FFEE11", "a", "uint64 c", "int16 -300", "int64 -1"]'
    )
    subject = ElfDevice(compiled(cpu, tmp_path / "outer.c"), tmp_path / "map.toml", 1)
    arguments = OPERATIONS["field_neg"], (elements(3),), OPERATIONS["field_mul_small"]
    # The call with c = 5 passes another constant, so it is not one that the map describes.
    expected = [
        ((elements(3), c.to_bytes(2, "little")), (elements(3 * c),)) for c in range(100) if c != 5
    ]
    assert list(subject.inner_calls(*arguments)) == expected
    assert list(islice(subject.inner_calls(*arguments), 2)) == expected[:2]
