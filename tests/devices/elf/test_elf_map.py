"""Mistakes in a map name their key and their remedy. A starter is a map."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pymukummer.errors import InputError
from pymukummer.operations import OPERATIONS
from pymukummer.targets.devices.elf import ElfDevice
from pymukummer.targets.devices.elf.arguments import parse
from pymukummer.targets.devices.elf.mapfile import read_map
from pymukummer.targets.sim.machine import Machine

from support import ROOT, manual

GOOD = 'version = 1\n[field_add]\nsymbol = "fe_add"\narguments = ["r", "a", "b"]\n'
VERIFY = 'version = 1\n[verify]\nsymbol = "fe_add"\narguments = ["public", "signature", "message"'


@pytest.fixture(scope="module")
def machine(compiled):
    return Machine(compiled("m0"))


def edited(old, new):
    assert old in GOOD
    return GOOD.replace(old, new)


def with_argument(text):
    return edited('"b"', f'"b", "{text}"')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "version: .* version = 1"),
        (edited("= 1", "= 2"), "version: "),
        (edited("= 1", "= true"), "version: "),
        (edited("]\ns", "\ns"), "not valid TOML: .*line 2"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("a = " + "9" * 5000, "not valid TOML"),
        (edited("field_add", "feild_add"), "feild_add: unknown key; did you mean field_add"),
        ("version = 1\nfield_add = []", "field_add: write it as a table"),
        ("version = 1\nfield_add = 1", "field_add: write it as a table"),
        (edited("[field_add]", ""), "symbol: unknown key; move it under"),
        (GOOD + "lazy = true", "field_add.lazy: unknown key; move it to the top"),
        (GOOD + "colour = 1", "field_add.colour: unknown key; use one of symbol"),
        ('lazy = "yes"\n' + GOOD, "lazy: give true or false"),
        ("max_message = -1\n" + GOOD, "max_message: give a number"),
        ('setup = "prepare"\n' + GOOD, "setup: give a list"),
        (edited("fe_add", "fe_ad"), "field_add.symbol: .* did you mean 'fe_add'"),
        (edited("fe_add", "in_data"), "symbol: 'in_data' is not marked as a function"),
        (edited('"fe_add"', "0x70000000"), "symbol: the ELF has no code at that address"),
        (edited('symbol = "fe_add"', ""), "symbol: give the function's name"),
        (edited('["r", "a", "b"]', '"r, a, b"'), "arguments: give a list of strings"),
        (edited('"b"', '"a"'), "arguments: no argument passes b"),
        (edited('"b"', '"-> b"'), "arguments: no argument passes b"),
        (edited('"r"', '"r[0:8]"'), "arguments: they must receive the output r"),
        (edited('"r"', '"r[0:17]"'), r"within r\[0:16\]"),
        (edited('"r"', '"r -> a"'), "a result belongs on the right"),
        (with_argument("r"), "each byte of it once"),
        (with_argument("x"), "arguments: 'x': field_add has no such field; it has r, a, b"),
        (with_argument(""), "it is empty"),
        (with_argument("7"), "as in uint32 7"),
        (with_argument("long 7"), "the types are"),
        (with_argument("uint8 256"), "256 does not fit 8 unsigned bits"),
        (with_argument("uint64 a"), "an integer in field_add is a number$"),
        (with_argument("scratch[70000]"), "70,000 does not fit"),
        (with_argument("&nowhere"), "no symbol 'nowhere'"),
        (GOOD + "ok = 0", 'field_add.ok: it needs one status: either returns = "int"'),
        (GOOD + 'returns = "int"', "field_add.ok: give the status that means success"),
        (GOOD + 'returns = "uint8"\nok = -1', "field_add.ok: .* fits its type"),
        (GOOD + 'returns = "uint8"\nok = "nonnegative"', "field_add.ok: .* signed type"),
        (GOOD + 'returns = "float"', "field_add.returns: the types are"),
        (GOOD + 'aliased = ["r"]', "field_add.aliased: give true, false, or a list from a, b"),
        (GOOD + "misaligned = 1", "field_add.misaligned: give true, false"),
        (GOOD + "elements_below = 127", "field_add.elements_below: give one of q"),
        ("hedged = 1\n" + GOOD, "hedged: give true or false"),
        (GOOD + 'unconfirmed = "why"', "field_add.unconfirmed: give a list"),
        (GOOD + 'public = ["status"]', "field_add.public: this function has no status"),
        (GOOD + 'public = ["gone"]', "field_add.public: the ELF has no symbol"),
        (VERIFY + "]", "verify.arguments: no argument passes length"),
        (VERIFY + ', "int length"]', "verify.ok: it needs one status"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_mistake_is_explained(compiled, tmp_path, text, message):
    (tmp_path / "map.toml").write_text(text)
    with pytest.raises(InputError, match=f"map.toml: .*{message}"):
        read_map(tmp_path / "map.toml", compiled("m0"))


SIGN = edited("field_add", "sign").replace(
    '"r", "a", "b"', '"signature", "secret", "message", "int length"'
)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (GOOD + 'aliased = true\nmisaligned = true\nelements_below = "q"\nlimbs = [64, 64]', None),
        ("hedged = true\nmax_message = 9\n" + SIGN + "aliased = false", None),
        ("hedged = true\n" + GOOD, "hedged"),
        ("max_message = 9\n" + GOOD, "max_message"),
        ("lazy = true\n" + SIGN, "lazy"),
        ("montgomery = 2\n" + SIGN, "montgomery"),
        ("montgomery = 2\n" + GOOD + "montgomery = 4", "montgomery"),
        (SIGN + "limbs = [64, 64]", "sign.limbs"),
        (SIGN + 'elements_below = "q"', "sign.elements_below"),
        (SIGN + "aliased = true", "sign.aliased"),
        (GOOD + 'plain = ["a"]', "field_add.plain"),
        (edited('"r", "a"', '"a -> r"') + 'aliased = ["b"]', "field_add.aliased"),
    ],
    ids=lambda text: str(text)[-20:],
)
def test_no_key_is_ignored_in_silence(compiled, tmp_path, text, key):
    (tmp_path / "map.toml").write_text(text)
    device = ElfDevice(compiled("m0"), tmp_path / "map.toml", timeout=1)
    assert re.findall(r"key (\S+) has no effect", " ".join(device.remarks())) == [key][: bool(key)]
    assert device.identity.hedged == ("hedged" in text)


@pytest.mark.parametrize(
    ("name", "within", "beyond"),
    [("bigint_red", [(2**127 - 1) ** 2], [2**254]), ("bigint_mul", [1, 2**127 - 1], [1, 2**127])],
)
def test_a_bound_covers_the_integers_of_the_field(compiled, device, name, within, beyond):
    operation = OPERATIONS[name]
    fields = [part.name for part in (*operation.outputs, *operation.inputs)]
    subject = device(compiled("m0"), "prepare", fields, name, top="", elements_below="2^127")
    for numbers, is_declined in (within, False), (beyond, True):
        inputs = tuple(x.to_bytes(operation.inputs[0].size, "little") for x in numbers)
        assert subject.run(operation, inputs).declined == is_declined


def test_a_narrow_length_needs_the_users_word(compiled, device):
    def doubts(kind, top=""):
        arguments = ["digest", "message", f"{kind} length"]
        subject = device(compiled("m0"), "prepare", arguments, "shake128", top=top)
        subject.run(OPERATIONS["shake128"], (b"",))
        return " ".join(subject.conclude().doubts)

    assert "max_message = 255" in doubts("uint8") and "max_message = 65535" in doubts("uint16")
    assert doubts("uint8", "max_message = 255") == doubts("int") == ""


def test_random_bytes_are_fresh_in_each_call(compiled, device):
    subject = device(compiled("m0"), "fe_add", ["r", "random[16]", "b", "a"])
    zeros = OPERATIONS["field_add"], (bytes(16), bytes(16))
    first, second = subject.run(*zeros), subject.run(*zeros)
    assert first.outputs != second.outputs and not first.problems + second.problems


def test_a_stored_map_with_the_newest_keys_opens(compiled):
    stored = read_map(ROOT / "tests/data/version-3/several.toml", compiled("m0"))
    assert [f.entry.name for f in stored.all_functions("field_add")] == ["fe_add", "hidden"]
    assert (len(list(stored.doubts())), len(list(stored.doubts(["sign"])))) == (2, 1)
    signer = stored.functions["sign"]
    assert stored.hedged and signer.public_status and signer.public_results[0].name == "fe_mulconst"


def test_a_map_saved_on_windows_reads_the_same(compiled, tmp_path):
    (tmp_path / "map.toml").write_text(GOOD, encoding="utf-8-sig", newline="\r\n")
    assert list(read_map(tmp_path / "map.toml", compiled("m0")).functions) == ["field_add"]


WORDS = "signature message length status uint8 int64 hex scratch [ ] : 0 9 007 - + || -> & ٣"


@given(st.lists(st.sampled_from([*WORDS.split(), " "]), max_size=7).map("".join))
def test_no_argument_gives_any_other_error(machine, text):
    try:
        assert parse(text, OPERATIONS["sign"], machine)
    except InputError as error:
        assert str(error)


def test_static_namesakes_are_told_apart_by_address(compiled, mapped, tmp_path):
    (tmp_path / "other.c").write_text("__attribute__((used)) static void hidden(void) {}\n")
    elf = compiled("m0", tmp_path / "other.c")
    with pytest.raises(InputError, match="several functions are named 'hidden'") as refusal:
        ElfDevice(elf, mapped("hidden"), timeout=1)
    first = int(re.search(r"give (0x\w+) or", str(refusal.value))[1], 0)
    reply = ElfDevice(elf, mapped(first), timeout=1).run(OPERATIONS["field_add"], (b"\1" * 16,) * 2)
    assert reply.outputs == (b"\2" * 16,)


def test_the_maps_in_the_manual_are_valid(compiled, tmp_path):
    pages = manual("reference/maps.md")
    texts = re.findall(r"```toml\n(.*?)```", pages, re.S)
    assert texts
    for text in texts:
        (tmp_path / "map.toml").write_text(re.sub('symbol = ".*"', 'symbol = "fe_add"', text))
        assert read_map(tmp_path / "map.toml", compiled("m0")).functions
