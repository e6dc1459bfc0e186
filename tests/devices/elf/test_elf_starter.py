"""The starter map finds functions by what they do, whatever their names and prototypes."""

import random
import re
import tomllib

import pytest

from pymukummer.operations import OPERATIONS, Layer
from pymukummer.targets import tools
from pymukummer.targets.cpus import CPUS
from pymukummer.targets.devices.elf import ElfDevice
from pymukummer.targets.devices.elf.emulated import OUR_MAP
from pymukummer.targets.devices.elf.starter.naming import naming
from pymukummer.targets.judge import Plan, validate
from pymukummer.targets.toolchain.build import build
from pymukummer.targets.toolchain.executable import read_executable
from pymukummer.targets.toolchain.names import demangled
from pymukummer.targets.toolchain.prototypes import Prototype, read_prototypes

from support import ROOT, need


def only(*symbols):
    """Linker flags that keep just these functions, and what they call."""
    roots = (f"-Wl,-u,{symbol}" for symbol in symbols)
    return "-ffunction-sections", "-Wl,--gc-sections", *roots


@pytest.mark.slow
@pytest.mark.parametrize("cpu", ["avr", "m0"])
def test_our_library_with_random_names_and_no_debug_information(cpu, started, tmp_path):
    objcopy = CPUS[cpu].toolchain.gcc[0].replace("gcc", "objcopy")
    need(objcopy)
    library, elf, draw = build(cpu, profile="fast").library, tmp_path / "a.elf", random.Random(14)
    names = {
        name: f"f{draw.getrandbits(64):x}"
        for name in read_executable(library).symbols
        if " " not in name and "mk_key_sum" not in name
    }
    (tmp_path / "names").write_text("".join(f"{old} {new}\n" for old, new in names.items()))
    tools.run([objcopy, "-g", f"--redefine-syms={tmp_path / 'names'}", library, elf], 60)

    found, ours = started(elf), tomllib.loads(OUR_MAP.read_text("utf-8"))
    wanted = [
        name
        for name, operation in OPERATIONS.items()
        if operation.layer in (Layer.FIELD, Layer.PROTOCOL)
        if ours.get(name, {}).get("symbol") in names
    ]
    assert {"field_mul", "dh_exchange", "keygen", "sign", "verify"} <= set(wanted)
    for name in wanted:
        assert found[name]["symbol"] == names[ours[name]["symbol"]]
        assert found[name]["arguments"] == ours[name]["arguments"]
    assert [found[name]["ok"] for name in ("dh_exchange", "verify")] == [0, 0]
    field = [name for name in wanted if OPERATIONS[name].layer is Layer.FIELD]
    assert validate(ElfDevice(elf, tmp_path / "map.toml", 30), Plan(field)).ok


@pytest.mark.slow
@pytest.mark.parametrize(
    ("functions", "sign", "verify"),
    [
        (
            ("sign", "verify"),
            ["signature", "public", "message", "uint64 length", "expanded_secret"],
            ["public", "message", "uint64 length", "signature"],
        ),
        (
            ("crypto_sign", "crypto_sign_open"),
            [
                "-> signature || message",
                "-> uint64 length + 48",
                "message",
                "uint64 length",
                "secret",
            ],
            [
                "-> message",
                "-> uint64 length",
                "signature || message",
                "uint64 length + 48",
                "public",
            ],
        ),
    ],
)
def test_the_order_of_arguments_is_the_one_that_works(
    with_library, started, functions, sign, verify
):
    found = started(with_library("m4", "scheme.c", *only(*functions)))
    assert (found["sign"]["symbol"], found["verify"]["symbol"]) == functions
    assert (found["sign"]["arguments"], found["verify"]["arguments"]) == (sign, verify)
    assert found["verify"]["ok"] == (functions[1] == "verify")


@pytest.mark.slow
def test_negated_coordinates_and_a_count_less_one_are_found(with_library, started, tmp_path):
    elf = with_library("m4", "quirks.c", *only("step", "climb", "transform"))
    found = started(elf)
    by_hand = tomllib.loads((ROOT / "tests/data/version-2/quirks.toml").read_text())
    assert by_hand["xdbladd"] in found["xdbladd"]
    assert found["ladder"]["arguments"][3] == "uint16 bits - 1"
    validation = validate(ElfDevice(elf, tmp_path / "map.toml", 30), Plan(["xdbladd", "ladder"]))
    assert not validation.findings
    assert [doubt[:8] for doubt in validation.doubts] == ["[ladder]"]


@pytest.mark.slow
def test_our_own_code_passes_with_its_starter_unedited(started, tmp_path):
    need("arm-none-eabi-gcc")
    elf = build("m0").library
    assert {"field_mul", "dh_exchange", "keygen", "sign", "verify"} <= started(elf).keys()
    validation = validate(ElfDevice(elf, tmp_path / "map.toml", 30), Plan())
    assert (validation.findings, validation.doubts, validation.unchecked) == ([], [], {})


def test_dwarf_gives_prototypes_that_trial_alone_would_not_find(compiled, started, tmp_path):
    (tmp_path / "odd.c").write_text(
        "#include <stdint.h>\ntypedef const uint8_t fe[16];\n"
        "void fe_mulconst(uint8_t *r, fe a, uint16_t c);\n"
        "void scale(void *unused, uint64_t c, fe a, uint8_t *r)"
        "{ (void)unused; fe_mulconst(r, a, c); }"
    )
    elf = compiled("rv32", "-g", "-flto", tmp_path / "odd.c", *only("scale"))
    scale = read_executable(elf).symbols["scale"]
    assert read_prototypes(elf)[scale.address] == Prototype((None, "uint64", None, None), None)
    assert started(elf)["field_mul_small"]["arguments"] == ["size_t 0", "uint64 c", "a", "r"]


@pytest.mark.parametrize(
    ("symbol", "name", "operation"),
    [
        ("fe1271_mul", "fe1271_mul", "field_mul"),
        ("gf127_square_asm", "gf127_square_asm", "field_sqr"),
        ("fpMulConst", "fpMulConst", "field_mul_small"),
        ("_Z6fe_addPhPKhS1_", "fe_add", "field_add"),
        ("_ZL6fe_add2FeS_", "fe_add", "field_add"),
        ("_ZN2fp3addEPhPKhS2_", "fp::add", "field_add"),
        ("_ZNK6kummer5FieldILi127EE3mulERKS1_", "kummer::Field::mul", "field_mul"),
        ("_ZN6kummerL4signB5cxx11Ev", "kummer::sign", "sign"),
        ("_ZN6kummer5field6fe_mul17h7de11996033df1d8E", "kummer::field::fe_mul", "field_mul"),
        ("_ZN6kummer6verify17h7de11996033df1d8E.llvm.123", "kummer::verify", "verify"),
        ("_RNvNtCs7qp2U7fqm6G_6kummer5field6fe_sqr", "kummer::field::fe_sqr", "field_sqr"),
        ("_RNvCs1_6kummer4signCs2_3app", "kummer::sign", "sign"),
        ("kummer.field.mul", "kummer.field.mul", "field_mul"),
        ("kummer__field__negate", "kummer__field__negate", "field_neg"),
        ("xDBLADD", "xDBLADD", "xdbladd"),
        ("crypto_sign_open", "crypto_sign_open", "verify"),
        ("assign", "assign", None),
        ("fe_mul.isra.0", "fe_mul.isra.0", None),
        ("_Z", "_Z", None),
    ],
)
def test_names(symbol, name, operation):
    assert demangled(symbol) == name
    assert (naming(symbol) and naming(symbol).operation) is OPERATIONS.get(operation)


def test_a_mangled_or_hostile_name_still_makes_a_map(compiled, started, tmp_path):
    need("arm-none-eabi-objcopy")
    elf, renamed = compiled("m0", *only("fe_add")), tmp_path / "renamed.elf"
    for symbol, written in [
        ("_ZN6kummer5field6fe_add17h7de11996033df1d8E", "kummer::field::fe_add"),
        ('"\n[sign]\n#', read_executable(elf).symbols["fe_add"].address),
    ]:
        tools.run(["arm-none-eabi-objcopy", f"--redefine-sym=fe_add={symbol}", elf, renamed], 60)
        assert started(renamed)["field_add"]["symbol"] == written
        assert validate(ElfDevice(renamed, tmp_path / "map.toml", 30), Plan(["field_add"])).ok


@pytest.mark.slow
def test_qdsa_is_told_from_mukummer_by_trying_it(with_library, started, tmp_path):
    elf = with_library("m4", "riot.c", *only("sign", "verify"))
    found = started(elf)
    by_hand = tomllib.loads((ROOT / "examples" / "riot-qdsa.toml").read_text("utf-8"))
    assert found["qdsa_sign"] == by_hand["qdsa_sign"]
    assert found["qdsa_verify"]["arguments"][3:] == by_hand["qdsa_verify"]["arguments"][3:]
    assert (found["qdsa_verify"]["symbol"], found["qdsa_verify"]["ok"]) == ("verify", 0)
    assert not re.search(r"\[(sign|verify)\]  #", (tmp_path / "map.toml").read_text("utf-8"))
