"""With its own map unedited, the starter lets no bug pass, and lets usual code pass."""

import re
import tomllib

import pytest

from pymukummer.errors import Exit
from pymukummer.kat import Case, grade
from pymukummer.operations import OPERATIONS
from pymukummer.targets.device import typical_inputs
from pymukummer.targets.devices.elf import ElfDevice
from pymukummer.targets.judge import Plan, validate

PASSES, FAILS, ASKS = Exit.PASSED, Exit.WRONG, Exit.INCOMPLETE
ADD = "BINARY(fe_add) { ADD(r, a, b); }"
SQR = "UNARY(fe_sqr) { MUL(r, a, a); }"
HALF_MUL = "BINARY(fe_mul) { MUL(r, a, b), HALVE(r); }"
NARROW = "BINARY(fe_{}) {{ u32 t[4]; narrow(t, a), {}(r, t, b); }}"
INTEGERS = (
    "BINARY({}) {{ int64_t c = 0;"
    " for (int i = 0; i < 4; i++, c >>= 32) r[i] = c += (int64_t)a[i] {} b[i]; }}"
)
WEAK = (
    "UNARY({}) {{ u64 c = a[3] >> 31; narrow(r, a);"
    " for (int i = 0; i < 4; i++, c >>= 32) r[i] = c += r[i]; }}"
)
RARELY = "r[0] ^= !a[0] && !a[3]"

FIELD = {
    "sound": (PASSES, ADD + SQR + "BINARY(fe_sub) { SUB(r, a, b); }"),
    "the output last": (PASSES, "void fe_sub(u32 *a, u32 *b, u32 *r) { SUB(r, a, b); }"),
    "a sub that adds": (FAILS, ADD + "BINARY(fe_sub) { ADD(r, a, b); }"),
    "a mul that squares": (FAILS, ADD + "BINARY(fe_mul) { MUL(r, a, a); }"),
    "a neg that copies": (FAILS, ADD + "UNARY(fe_neg) { MUL(r, a, one); }"),
    "a stub": (FAILS, ADD + "BINARY(fe_mul) {}"),
    "a hang": (FAILS, ADD + "BINARY(fe_mul) { for (;;); }"),
    "a reduction that copies": (FAILS, ADD + "UNARY(fe_freeze) { narrow(r, a), r[3] = a[3]; }"),
    "a read too far": (FAILS, "BINARY(fe_add) { ((volatile u32 *)a)[4], ADD(r, a, b); }"),
    "beside a right helper": (
        FAILS,
        "BINARY(fe_sub) { ADD(r, a, b); } BINARY(f) { SUB(r, a, b); }",
    ),
    "the second of two": (FAILS, ADD + f"BINARY(gf_add) {{ ADD(r, a, b), {RARELY}; }}"),
    "an unnamed second": (FAILS, ADD + f"BINARY(faster) {{ ADD(r, a, b), {RARELY}; }}"),
    "unnamed, often wrong": (
        ASKS,
        SQR + "BINARY(f) { u32 x = a[1] & b[1] & 1; ADD(r, a, b), *r ^= x; }",
    ),
    "beside sums of integers": (
        PASSES,
        ADD + INTEGERS.format("bigint_add", "+") + INTEGERS.format("mp_sub", "-"),
    ),
    "beside a weak reduction": (
        PASSES,
        "UNARY(fe_freeze) { MUL(r, a, one); }" + WEAK.format("tidy"),
    ),
    "a weak second reduction": (
        ASKS,
        "UNARY(fe_freeze) { MUL(r, a, one); }" + WEAK.format("fe_reduce"),
    ),
    "b - a": (ASKS, ADD + "BINARY(fe_sub) { SUB(r, b, a); }"),
    "b - a, as its caller expects": (
        PASSES,
        "__attribute__((noinline)) BINARY(fe_sub) { SUB(r, b, a); }"
        "UNARY(fe_neg) { fe_sub(r, a, zero); }",
    ),
    "ab/2 alone": (ASKS, HALF_MUL),
    "ab/2 beside a^2": (ASKS, HALF_MUL + SQR),
    "ab/2, inherited": (
        ASKS,
        f"__attribute__((noinline)) {HALF_MUL} UNARY(fe_sqr) {{ fe_mul(r, a, a); }}",
    ),
    "Montgomery form": (PASSES, HALF_MUL + "UNARY(fe_sqr) { MUL(r, a, a), HALVE(r); }"),
    "c + 1": (
        ASKS,
        "void fe_mul_small(u32 *r, u32 *a, uint16_t c) { u32 t[4] = {c + 1u}; MUL(r, a, t); }",
    ),
    "an overrun": (ASKS, "BINARY(fe_add) { ADD(r, a, b), r[4] = 0; }"),
    "an input destroyed": (ASKS, "BINARY(fe_add) { ADD(r, a, b); if (r != b) *(u32 *)b = 0; }"),
    "r += a": (ASKS, "BINARY(fe_add) { ADD(r, r, a); }"),
    "not in place": (ASKS, "BINARY(fe_add) { MUL(r, a, one), ADD(r, r, b); }"),
    "restricted": (
        PASSES,
        "void fe_add(u32 *restrict r, u32 *a, u32 *b) { MUL(r, a, one), ADD(r, r, b); }",
    ),
    "a wrong sign": (
        ASKS,
        "UNARY(hadamard) { u32 t[4][4]; ADD(t[0], a, a + 4), SUB(t[1], a, a + 4);"
        "ADD(t[2], a + 8, a + 12), SUB(t[3], a + 8, a + 12); ADD(r, t[0], t[2]);"
        "SUB(r + 4, t[0], t[2]), ADD(r + 8, t[1], t[3]), SUB(r + 12, t[3], t[1]); }",
    ),
    "one is lazy": (
        ASKS,
        SQR + "BINARY(fe_add) { ADD(r, a, b); if (!(r[0] | r[1] | r[2] | r[3]))"
        " r[0] = r[1] = r[2] = ~0u, r[3] = ~0u >> 1; }",
    ),
    "one needs reduced inputs": (ASKS, SQR + NARROW.format("add", "ADD")),
    "all need reduced inputs": (PASSES, NARROW.format("add", "ADD") + NARROW.format("mul", "MUL")),
}

VERIFY = "{} {}(const u8 *k, const u8 *m, {} n, const u8 *s) {{ return {}; }}"
CALL = "mk_verify(k, m, n, s)"
SCHEME = {
    "int, 0 if valid": (PASSES, VERIFY.format("int", "verify", "size_t", CALL)),
    "bool, true if valid": (PASSES, VERIFY.format("_Bool", "verify", "size_t", f"!{CALL}")),
    "bool, true if forged": (FAILS, VERIFY.format("_Bool", "verify", "size_t", CALL)),
    "u8, 1 if forged": (ASKS, VERIFY.format("u8", "verify", "size_t", CALL)),
    "true either way": (ASKS, VERIFY.format("int", "verify", "size_t", f"{CALL} ? -1 : 1")),
    "accepts all": (FAILS, VERIFY.format("int", "verify", "size_t", f"{CALL} > 9")),
    "a stub": (FAILS, VERIFY.format("int", "boot_verify", "size_t", f"n > 1u << 30 && {CALL}")),
    "a narrow length": (ASKS, VERIFY.format("int", "verify", "u8", CALL)),
    "a wrong length": (
        ASKS,
        "int crypto_sign(u8 *sm, uint64_t *size, const u8 *m, uint64_t n, const mk_key *key) {"
        " *size = n + 47; for (size_t i = 0; i < n; i++) sm[48 + i] = m[i];"
        " return mk_sign(sm, key, m, n); }",
    ),
}


EVERY_RUN = (
    "sound",
    "a sub that adds",
    "the second of two",
    "b - a",
    "ab/2 beside a^2",
    "bool, true if forged",
)


def tiered(names):
    return [n if n in EVERY_RUN else pytest.param(n, marks=pytest.mark.slow) for n in names]


def verdict(elf, started, tmp_path, **plan):
    started(elf)
    return validate(ElfDevice(elf, tmp_path / "map.toml", 1), Plan(**plan))


@pytest.fixture
def field(compiled, tmp_path):
    def build(source):
        (tmp_path / "subject.c").write_text(source + "\nint main(void) { return 0; }")
        subject = f'-DSUBJECT="{tmp_path / "subject.c"}"'
        return compiled("m4", "-g", "-w", subject, source="hidden.c")

    return build


@pytest.mark.parametrize("name", tiered(FIELD))
def test_a_field(field, started, tmp_path, name):
    code, source = FIELD[name]
    assert verdict(field(source), started, tmp_path).exit_code is code


def test_deleting_the_question_is_the_users_word(field, started, tmp_path):
    elf, path = field(FIELD["b - a"][1]), tmp_path / "map.toml"
    (doubt,) = verdict(elf, started, tmp_path).doubts
    assert "[field_sub] is unconfirmed: It takes its operands the other way round" in doubt
    assert validate(ElfDevice(elf, path, 1), Plan(["field_add"])).ok
    path.write_text(re.sub(r"(?ms)^unconfirmed = \[.*?^\]", "", path.read_text("utf-8")), "utf-8")
    assert validate(ElfDevice(elf, path, 1), Plan()).ok


@pytest.mark.parametrize("name", tiered(SCHEME))
def test_a_scheme(with_library, started, tmp_path, name):
    code, source = SCHEME[name]
    (tmp_path / "subject.c").write_text(f'#include "mukummer.h"\ntypedef uint8_t u8;\n{source}')
    entry = re.match(r"\w+ (\w+)", source)[1]
    flags = "-g", "-w", "-Wl,--gc-sections", f"-Wl,-e,{entry}"
    started(elf := with_library("m0", tmp_path / "subject.c", *flags))
    device = ElfDevice(elf, tmp_path / "map.toml", 30)
    # A whole suite would only repeat what one honest case and one altered one show.
    operation = OPERATIONS[entry.rpartition("_")[2]]
    *others, message = typical_inputs(operation, 32)
    is_right = True
    for inputs in (*others, message), (*others, message[::-1]):
        case = Case(operation, 1, "", (), inputs, operation.expect(*inputs))
        is_right &= not grade(case, device.run(operation, inputs).outputs)
    assert (FAILS if not is_right else ASKS if device.conclude().doubts else PASSES) is code


@pytest.mark.slow
def test_limbs_and_their_radix_are_found(compiled, started, tmp_path):
    elf = compiled("m4", source="montgomery.c")
    assert verdict(elf, started, tmp_path).ok
    product = tomllib.loads((tmp_path / "map.toml").read_text("utf-8"))["field_mul"]
    assert (product["limbs"], product["montgomery"]) == ([26] * 5, "2^130")
    faulty = compiled("m4", "-DLOSE_A_CARRY", source="montgomery.c")
    assert verdict(faulty, started, tmp_path).exit_code is FAILS


def test_a_mixed_radix_with_signed_limbs_is_found(compiled, started, tmp_path):
    elf = compiled("m4", source="limbs.c")
    assert verdict(elf, started, tmp_path).ok
    found = tomllib.loads((tmp_path / "map.toml").read_text("utf-8"))
    for name in "field_add", "field_sub", "field_mul":
        assert (found[name]["limbs"], found[name]["limb_type"]) == ([26, 25, 26, 25, 25], "int32")
    assert found["field_reduce"]["plain"] == ["r"]


def test_what_there_was_no_time_for_is_not_passed(field, started, tmp_path):
    elf = field(FIELD["sound"][1])
    assert "Time ran out" in started(elf, seconds=-1)["unconfirmed"][0]
    assert not validate(ElfDevice(elf, tmp_path / "map.toml", 1), Plan()).ok
