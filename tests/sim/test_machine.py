"""Machine against functions whose cost and faults are known."""

import re
import subprocess
from pathlib import Path

import pytest

from pymukummer.errors import InputError
from pymukummer.targets.cpus import CPUS
from pymukummer.targets.sim.coverage import Coverage
from pymukummer.targets.sim.machine import Machine, MisbehavedError, Share, Sized, Touch

from support import need

SUBJECTS = Path(__file__).parent / "subjects"
THUMB_2 = ("m3", "m4", "m7", "m33")
CORTEX_M = ("m0", *THUMB_2)
CHIPS = {"avr": "atmega2560"}
FLAGS = {"m7": ["-g"]}  # only gcc's notes tell it from an M4


def link(name, elf, *flags, chip=None):
    chain = CPUS[name].toolchain
    need(chain.gcc[0])
    own = "thumb2" if name in THUMB_2 else name
    sources = ["common.c", f"{own}.S", *(["cortex_m.S"] if name in CORTEX_M else [])]
    select = [flag.format(chip=chip or CHIPS.get(name)) for flag in chain.select]
    bare = "-nostdlib" if chain.runtime else "-nostartfiles"
    command = [
        chain.gcc[0],
        *select,
        *flags,
        bare,
        "-ffreestanding",
        "-O1",
        "-etimed",
        *sources,
        "-o",
        elf,
    ]
    subprocess.run(command, check=True, cwd=SUBJECTS)
    return elf


@pytest.fixture(scope="module")
def elves(tmp_path_factory):
    folder = tmp_path_factory.mktemp("subjects")
    return {cpu: link(cpu, folder / f"{cpu}.elf", *FLAGS.get(cpu, ())) for cpu in CPUS}


@pytest.fixture(params=CPUS)
def machine(request, elves):
    machine = Machine(elves[request.param])
    assert machine.cpu.name == request.param
    return machine


def by_cpu(machine, other=None, **values):
    return values.get(machine.cpu.name, other)


def test_cycles_are_those_of_the_manual_and_the_profile_divides_them(machine):
    call = machine.call("timed", profile=True).check()
    total, leaf = by_cpu(machine, (17, 4), avr=(32, 12), m0=(37, 8), m4=(42, 10), rv32=(12, 4))
    assert (call.values[1], call.cycles) == (9, total)
    assert call.profile == {"timed": Share(total - leaf, 1), "leaf": Share(leaf, 2)}
    assert (call.cycles == call.instructions) == (machine.cpu.emulator.cycles is None)


def test_a_smaller_atmega_has_shorter_calls(tmp_path):
    call = Machine(link("avr", tmp_path / "small.elf", chip="atmega328p")).call("timed").check()
    assert (call.cycles, call.stack) == (32 - 5, 4)


def test_stack_depth_is_exact(machine):
    assert machine.call("frame").check().stack == by_cpu(machine, 300, avr=303)


def test_arguments_of_every_width_reach_registers_and_stack(machine):
    a, b, c, d, e = 0x81, 0x1122334455667788, 0xA0B1, 0xC2D3E4F5, 0xF1E2D3C4B5A69788
    out = machine.allocate(1, misaligned=True)
    sized = map(Sized, (a, b, c, d, e, 0x42), (1, 8, 2, 4, 8, 1))
    assert machine.call("mix", *sized, out).check().values[8] == a ^ b ^ c ^ d ^ e
    assert (machine.read(out, 1), out % 2) == (b"\x42", 1)
    sized = map(Sized, (b, e, d << 9, a, e >> 3, 5, 8, b << 2), (8, 8, 8, 1, 8, 1, 1, 8))
    assert machine.call("spill", *sized).values[8] == b ^ e ^ d << 9 ^ a ^ e >> 3 ^ 13 ^ b << 2
    assert machine.call("widen", Sized(-2, 1)).value == 256**machine.word - 2


def test_variables_start_initialised_and_last_until_a_reset(machine):
    assert [machine.call("count").value for _ in range(2)] == [8, 9]
    machine.reset()
    assert machine.read(machine.symbol("counter").address, 2) == b"\7\0"


def test_clobbered_registers_are_named(machine):
    call = machine.call("clobber")
    assert call.clobbered == by_cpu(machine, ("r7", "r9"), avr=("r1", "r7"), rv32=("gp", "s1"))
    with pytest.raises(MisbehavedError, match="clobber: did not preserve "):
        call.check()


WIDE = (*CORTEX_M, "rv32")
ODD = 0x3F00_0001
STOPS = [
    (CPUS, "forever", [], "no return within the cycle limit at forever"),
    (CPUS, "give_up", [], "a jump to itself .* at give_up"),
    (CPUS, "recurse", [5000], "a stack overflow at recurse"),
    (CPUS, "wait", [], "a (SLEEP|WFI) with no interrupt to wake it at wait"),
    (["avr"], "store", [0xFFF0], r"a write outside RAM \(0xfff.\) at store"),
    (["avr"], "jump", [0x7000], r"a jump outside the code \(0xe000\) at jump"),
    (["avr"], "invalid", [], "an invalid opcode at invalid"),
    (WIDE, "store", [0x5000_0000], r"a write outside RAM \(0x50000000\) at store"),
    (WIDE, "jump", [0x70_0001], "a jump outside the code .*at jump"),
    (WIDE, "jump", [0xFFFF_FFF9], "a jump outside the code .*at jump"),
    (WIDE, "breakpoint", [], "a breakpoint instruction .* at breakpoint"),
    (WIDE, "trap", [], "a deliberate trap .* at trap"),
    (WIDE, "system_call", [], "call .(SVC|ECALL). with no handler at system_call"),
    (CORTEX_M, "store", [0x8000], r"a write outside RAM \(0x8000\) at store"),
    (CORTEX_M, "jump", [0x8000], "without the Thumb bit"),
    (CORTEX_M, "semihosting", [], "a semihosting call"),
    (["m0", "rv32"], "store", [ODD], "an unaligned access at store"),
    (["rv32"], "load_half", [ODD + 1], "an unaligned access at load_half"),
    (THUMB_2, "load_two", [ODD], "an unaligned access to several words .* at load_two"),
    (THUMB_2, "load_many", [ODD + 1], "an unaligned access to several words .* at load_many"),
    (["m0", "rv32"], "invalid", [], "an instruction that an? (Cortex-M0|RV32IMAC core) lacks at"),
    (["m0"], "with_cbz", [], "an instruction that a Cortex-M0 lacks at with_cbz"),
    (["m0"], "with_it", [], "an instruction that a Cortex-M0 lacks at with_it"),
    (["m3"], "use_dsp", [], "an instruction that a Cortex-M3 lacks at use_dsp"),
    (["m3"], "use_s15", [], "a floating-point unit or coprocessor that the core lacks at use_s15"),
    (["m4"], "use_doubles", [], "an instruction that a Cortex-M4 lacks at use_doubles"),
]


@pytest.mark.parametrize("cpu", CPUS)
def test_a_stop_is_named_by_its_cause_and_the_machine_carries_on(elves, cpu):
    machine = Machine(elves[cpu])
    healthy = machine.call("timed")
    for cpus, function, arguments, cause in STOPS * 2:
        if cpu in cpus:
            assert re.search(cause, machine.call(function, *arguments, limit=200_000).crash)
            assert machine.call(function, *arguments, limit=200_000, quick=True).crash
            assert machine.call("timed") == healthy


@pytest.mark.parametrize(
    ("cpus", "function", "arguments"),
    [
        (CORTEX_M, "pause", []),
        (CORTEX_M, "give_way", []),
        (THUMB_2, "store", [ODD]),
        (["rv32"], "load_half", [ODD]),
        (["m4", "m7", "m33"], "use_dsp", []),
        (["m4", "m7", "m33"], "use_s15", []),
        (["m7"], "use_doubles", []),
    ],
)
def test_what_a_core_allows_is_no_stop(elves, cpus, function, arguments):
    for cpu in cpus:
        assert Machine(elves[cpu]).call(function, *arguments).problems == ()


def test_the_upper_float_registers_must_be_preserved(elves):
    assert Machine(elves["m4"]).call("use_s16").clobbered == ("s16",)


def test_an_instruction_whose_condition_fails_is_no_branch(elves):
    even, odd = (Machine(elves["m4"]).call("choose", n) for n in (0, 1))
    assert (even.value, odd.value) == (2, 257)
    assert (even.digest, even.cycles, even.instructions) == (odd.digest, odd.cycles, 6)


@pytest.mark.parametrize(
    ("family", "flags", "name"),
    [
        ("m0", "-mcpu=cortex-m0plus", "m0"),
        ("m0", "-mcpu=cortex-m23", "m33"),
        ("m4", "-mfloat-abi=hard -mfpu=fpv4-sp-d16", "m4"),
        ("m7", "-mfloat-abi=hard", "m7"),
        ("rv32", "-march=rv32imac", "rv32"),
        ("m4", "-mcpu=cortex-a7", None),
        ("m33", "-mcpu=cortex-m55", None),
        ("rv32", "-march=rv32imc_zbb", None),
        ("rv32", "-march=rv32imafc -mabi=ilp32f", None),
        ("rv32", "-march=rv64imc -mabi=lp64", None),
    ],
)
def test_an_elf_runs_on_the_cpu_that_it_names_or_not_at_all(tmp_path, family, flags, name):
    elf = link(family, tmp_path / "a.elf", *flags.split())
    if name:
        assert Machine(elf).cpu.name == name
    else:
        with pytest.raises(InputError, match=r"built for (ARM|RISC-V) .*, not ATmega, Cortex-M0"):
            Machine(elf)


def test_touches_show_what_a_function_read_and_wrote(machine):
    machine.call("timed")  # the emulator has translated code before any watching
    to = machine.scratch.start
    source = to + 8
    for length, crashes in (3, False), (5, True):
        touches = bytearray([0] * 12 + [Touch.FORBIDDEN] * 4)
        call = machine.call("copy_twice", to, source, length, touches=touches)
        assert ("beyond a buffer" in str(call.crash)) == crashes
        assert touches[8:11] == bytes([Touch.READ_FIRST] * 3)
        assert crashes or list(touches[:8]) == [Touch.WRITTEN] * 3 + [0] * 5


def test_a_quick_call_counts_as_an_exact_one_does(machine):
    to = machine.allocate(16)
    for function, *arguments in (
        ("timed",),
        ("recurse", 9),
        ("copy_twice", to, to + 8, 5),
    ):
        figures = []
        for quick in False, True:
            coverage = Coverage()
            call = machine.call(function, *arguments, quick=quick, coverage=coverage).check()
            ways = call.new_ways, list(coverage.one_way())
            figures.append((call.registers, call.cycles, call.instructions, call.stack, ways))
        assert figures[0] == figures[1]


def test_coverage_has_the_branches_that_went_one_way(machine):
    coverage = Coverage()
    assert [machine.call("branch", 0, coverage=coverage).new_ways for _ in "12"] == [1, 0]
    assert [address for address, _ in coverage.one_way()] == [machine.symbol("branch").address + 2]
    coverage.begin_epoch()
    assert [machine.call("branch", n, coverage=coverage).new_ways for n in (0, 1)] == [1, 1]
    assert not list(coverage.one_way())


def test_traces_part_at_the_branch(machine):
    even, odd, also_odd = (machine.call("branch", n, trace=True) for n in (0, 1, 3))
    assert even.digest != odd.digest == also_odd.digest
    assert machine.divergence(odd, also_odd) is None
    assert machine.divergence(even, odd).startswith("branch+0x2 ")


def test_mistakes_in_a_call_are_refused(machine):
    with pytest.raises(InputError, match="no symbol 'timid'; did you mean 'timed'"):
        machine.call("timid")
    with pytest.raises(InputError, match="256 does not fit"):
        machine.call("widen", Sized(256, 1))
    with pytest.raises(InputError, match="no room"):
        machine.allocate(1 << 20)
    with pytest.raises(InputError, match="no 4 bytes of memory"):
        machine.read(0x7000_0000, 4)


def test_files_that_are_no_program_for_these_cpus_are_refused(elves, tmp_path):
    whole = elves["m0"].read_bytes()
    path = tmp_path / "wrong.elf"
    for content, cause in [
        (b"", "not a readable ELF"),
        (whole[:200], "not a readable ELF"),
        (whole[:16] + b"\1" + whole[17:], "link it first"),
        (whole[:18] + b"\3" + whole[19:], "built for x86"),
    ]:
        path.write_bytes(content)
        with pytest.raises(InputError, match=cause):
            Machine(path)
