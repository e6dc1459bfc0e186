"""Code that stores its values in its own way passes with a map that says so, and only then."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pymukummer.encoding import elements, integers
from pymukummer.errors import Exit, InputError
from pymukummer.operations import OPERATIONS
from pymukummer.params import Q
from pymukummer.targets.cpus import CPUS
from pymukummer.targets.devices.elf import ElfDevice
from pymukummer.targets.devices.maps.representation import read_representation
from pymukummer.targets.judge import Plan, validate

from support import ROOT

MAPS = ROOT / "tests" / "data" / "version-2"


def failing(elf, map_file):
    """The share of each operation's cases that fail."""
    device = ElfDevice(elf, map_file, timeout=30)
    validation = validate(device, Plan(list(device.identity.operations)))
    assert validation.exit_code in (Exit.PASSED, Exit.WRONG)
    return {t.operation.name: t.failed / t.cases for t in validation.tallies if t.failed}


@pytest.fixture
def edited(tmp_path):
    def edit(name, old, new):
        text = (MAPS / name).read_text()
        assert old in text
        (tmp_path / name).write_text(text.replace(old, new))
        return tmp_path / name

    return edit


@pytest.mark.slow
@pytest.mark.parametrize("cpu", [*CPUS, "m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16"])
def test_montgomery_limbs_pass_on_every_cpu_and_one_rare_lost_carry_fails(compiled, cpu):
    sound, faulty = (
        compiled(*cpu.split(), *flags, source="montgomery.c") for flags in ([], ["-DLOSE_A_CARRY"])
    )
    assert failing(sound, MAPS / "montgomery.toml") == {}
    assert 0 < failing(faulty, MAPS / "montgomery.toml")["field_mul"] < 0.2


@pytest.mark.parametrize(("old", "new"), [("2^130", "2^128"), ("26, 26]", "25, 26]")])
def test_a_wrong_representation_fails(compiled, edited, old, new):
    elf = compiled("m4", source="montgomery.c")
    assert failing(elf, edited("montgomery.toml", old, new))["field_mul"] > 0.5


@pytest.mark.slow
def test_signs_order_and_an_offset(with_library, edited):
    elf = with_library("m0", "quirks.c")
    assert failing(elf, MAPS / "quirks.toml") == {}
    by_key = '"int bits", "scalar"]\noffset = { bits = -1 }'
    assert failing(elf, edited("quirks.toml", '"int bits - 1", "scalar"]', by_key)) == {}
    for old, new, name in [
        ("[1, 3, 2, -4]", "[1, 2, 3, -4]", "hadamard"),
        ("q = [-1", "q = [1", "xdbladd"),
        ("bits - 1", "bits - 2", "ladder"),
    ]:
        assert list(failing(elf, edited("quirks.toml", old, new))) == [name]


@given(
    st.lists(
        st.sampled_from([0, Q - 1, Q, 2**128 - 1]) | st.integers(0, 2**128 - 1),
        min_size=4,
        max_size=4,
    ),
    st.permutations([1, -2, 3, -4]),
    st.sampled_from([{}, {"limbs": [43, 43, 43], "limb_type": "int64"}, {"limbs": [13] * 10}]),
)
def test_a_value_comes_back_and_is_reduced_only_if_it_was(values, order, limbs):
    table = {"coordinates": {"p": order}, "montgomery": 12345}
    stored = read_representation(OPERATIONS["wrap"], limbs, table).elements["p"]
    back = integers(stored.decode(stored.encode(elements(*values))))
    assert [(x % Q, x < Q) for x in back] == [(x % Q, x < Q) for x in values]


def test_a_montgomery_factor_leaves_the_wire_and_aimed_carries_alone():
    def sent(name, *inputs, **table):
        top = {"montgomery": "2^128"}
        return read_representation(OPERATIONS[name], top, table).encode(inputs)

    one, three = elements(1), elements(1, 1, 1)
    assert sent("field_mul", one, one) == (one, one)
    assert sent("scalarmult", bytes(32), three) == (bytes(32), three)
    assert sent("unwrap", three) == (elements(2, 2, 2),)
    assert sent("field_mul", one, one, plain=["b"]) == (elements(2), one)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"coordinates": [1, 2, 3, 4]}, "ladder.coordinates: give it by field, for wrapped or"),
        (
            {"coordinates": {"next": [1, 2, 3, -3]}},
            r"coordinates.next: give each of \[1, 2, 3, 4\]",
        ),
        ({"coordinates": {"next": ["x", 2, 3, 4]}}, "coordinates.next: give each"),
        ({"offset": {"next": 1}}, "ladder.offset: give it by field, for scalar or bits"),
        ({"offset": {"bits": "-1"}}, "ladder.offset: give numbers"),
        ({"montgomery": 0}, "ladder.montgomery: give R"),
        ({"montgomery": True}, "ladder.montgomery: give R"),
        ({"limbs": [26] * 4}, "ladder.limbs: give the bits"),
        ({"limbs": [26] * 5, "limb_type": "uint16"}, "limb_type: it cannot hold 26 bits"),
        ({"limbs": [26] * 5, "limb_type": "float"}, "limb_type: the types are"),
        ({"limb_type": "uint32"}, "limb_type: it needs limbs"),
        ({"plain": ["bits"]}, "ladder.plain: give a list from wrapped, multiple, next"),
    ],
)
def test_a_mistake_is_explained(table, message):
    with pytest.raises(InputError, match=message):
        read_representation(OPERATIONS["ladder"], {}, table)
