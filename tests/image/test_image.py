"""Signed images, from Python and at the command line."""

import io
import random
import struct
from pathlib import Path

import pytest
from click.testing import CliRunner
from Crypto.Hash import TurboSHAKE128
from image.hex_records import END, at, linear, record, segment
from intelhex import IntelHex

from pymukummer import InputError, InvalidSignature, SigningKey, image, manifest, sig
from pymukummer.cli import main

from support import ROOT

SECRET = bytes(range(32))
KEY, MODEL_KEY = SigningKey(SECRET), sig.keygen(SECRET)
PUBLIC = KEY.public_key()
PROGRAM = random.Random(0).randbytes(200)
UICR = 0x1000_10C0


def expected_manifest(data, address, version, product=0):
    """Built from the manual's table, with the model's signature."""
    head = b"mkimage\1" + struct.pack("<4I", address, len(data), version, product)
    head += MODEL_KEY.public[:8] + TurboSHAKE128.new(data=data).read(32)
    return head + sig.sign(MODEL_KEY, head)


def as_hex(*pieces):
    return ("".join(at(*piece) for piece in pieces) + END).encode()


def memory(text):
    loaded = IntelHex(io.StringIO(text.decode()))
    return {start: loaded.gets(start, end - start) for start, end in loaded.segments()}


def run(command):
    return CliRunner().invoke(main, ["image", *command.split()], catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    KEY.save("mukummer.key")
    PUBLIC.save("mukummer.pub")
    Path("app.bin").write_bytes(PROGRAM)
    Path("app.hex").write_bytes(as_hex((0x4000, PROGRAM)))


def test_the_digest_is_that_of_rfc_9861():
    assert manifest.digest(b"").hex().startswith("1e415f1c5983aff2169217277d17bb53")


def test_a_bin_is_the_image_and_then_its_manifest():
    done = run("sign app.bin --version 7 --product 0x21 --address 0x4000 -o signed.bin")
    assert done.exit_code == 0
    assert Path("signed.bin").read_bytes() == PROGRAM + expected_manifest(PROGRAM, 0x4000, 7, 33)
    for command in "verify signed.bin --min-version 7 --product 33", "info signed.bin":
        done = run(command)
        assert done.exit_code == 0
        assert "0x4000:0x40c8 (200 bytes)\nVersion:  7\nProduct:  33\n" in done.stdout


def test_the_stored_example_still_verifies():
    stored = ROOT / "tests/data/version-3"
    for name in "signed.bin", "signed.hex":
        found = image.verify(stored / name, PUBLIC, min_version=7, product=33, address=0x4000)
        assert bytes(found.manifest) == expected_manifest(b"firmware", 0x4000, 7, 33)


@pytest.mark.parametrize("source", ["app.hex", "app.bin --address 0x4000"])
def test_the_suffix_chooses_the_format(source):
    whole = PROGRAM + expected_manifest(PROGRAM, 0x4000, 1)
    assert [run(f"sign {source} --version 1 -o o.{x}").exit_code for x in ("hex", "bin")] == [0, 0]
    assert memory(Path("o.hex").read_bytes()) == {0x4000: whole}
    assert Path("o.bin").read_bytes() == whole
    assert "only from an ELF" in run(f"sign {source} --version 1 -o o.elf").stderr
    assert not Path("o.elf").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--min-version 8", "too old: its version is 7, and the least accepted is 8"),
        ("--product 1", "for product 0, not 1"),
        ("--address 0", "for the address 0x4000, not 0x0"),
        (f"-P {sig.keygen(bytes(32)).public.hex()}", "signed by another key"),
    ],
)
def test_each_refusal_names_its_cause(options, cause):
    run("sign app.hex --version 7 -o signed.hex")
    done = run(f"verify signed.hex {options}")
    assert (done.exit_code, cause in done.stderr, done.stdout) == (1, True, "")


@pytest.mark.parametrize("format", ["bin", "hex"])
def test_any_changed_byte_is_refused(format, rng):
    whole = PROGRAM + expected_manifest(PROGRAM, 0x4000, 7)

    def file_of(content):
        return (
            content if format == "bin" else as_hex((0x4000, content[:99]), (0x4063, content[99:]))
        )

    assert image.verify(file_of(whole), PUBLIC).data == PROGRAM
    for place in range(len(whole)):
        changed = bytearray(whole)
        changed[place] ^= 1 << rng.randrange(8)
        with pytest.raises(InvalidSignature):
            image.verify(file_of(changed), PUBLIC)


def test_a_moved_cut_or_extended_file_is_refused():
    tail = expected_manifest(PROGRAM, 0x4000, 7)
    moved = as_hex((0x5000, PROGRAM), (0x50C8, tail))
    for content in (
        *(moved, PROGRAM, tail, PROGRAM[1:] + tail, PROGRAM + tail[:-1]),
        *(PROGRAM + tail + b"\xff", PROGRAM + b"\0" + tail, b"\xff" + PROGRAM + tail),
    ):
        with pytest.raises(InvalidSignature):
            image.verify(content, PUBLIC)


def test_gaps_are_signed_and_written_as_erased():
    signed = image.sign(as_hex((0x100, b"ab"), (0x105, b"c")), KEY, version=1)
    data = b"ab\xff\xff\xffc"
    assert memory(signed.export()) == {0x100: data + expected_manifest(data, 0x100, 1)}


@pytest.mark.parametrize("reserved", [b"", bytes(112), b"\xff" * 112])
@pytest.mark.parametrize("place", [0x3F90, 0x3000, 0x7F00])
def test_the_manifest_may_have_an_address(place, reserved):
    source = as_hex((0x4000, PROGRAM), (place, reserved))
    text = image.sign(source, KEY, version=1, manifest_address=place).export()
    assert memory(text) == memory(
        as_hex((0x4000, PROGRAM), (place, expected_manifest(PROGRAM, 0x4000, 1)))
    )
    found = image.verify(text, PUBLIC)
    assert (found.manifest_address, found.unsigned) == (place, ())


def test_a_bin_is_padded_up_to_its_manifest():
    content = image.sign(PROGRAM, KEY, version=1, manifest_address=256).export()
    assert content == PROGRAM.ljust(256, b"\xff") + expected_manifest(PROGRAM, 0, 1)
    assert image.verify(content, PUBLIC).manifest_address == 256


def test_distant_regions_need_a_range_and_are_listed():
    entry = record(5, 0, bytes([0, 1, 0x8E, 0x21])).encode()
    Path("nrf.hex").write_bytes(entry + as_hex((0x4000, PROGRAM), (UICR, b"uicr")))
    refused = run("sign nrf.hex --version 1 -o o.hex")
    assert (refused.exit_code, "--range 0x4000:0x40c8" in refused.stderr) == (2, True)
    for command in "sign nrf.hex --version 1 --range 0:0x40000 -o o.hex", "verify o.hex":
        done = run(command)
        assert (done.exit_code, "Unsigned: 0x100010c0:0x100010c4" in done.stdout) == (0, True)
    whole = PROGRAM + expected_manifest(PROGRAM, 0x4000, 1)
    assert memory(Path("o.hex").read_bytes()) == {0x4000: whole, UICR: b"uicr"}
    assert entry in Path("o.hex").read_bytes()
    assert "without the unsigned" in run("sign nrf.hex --version 1 --range 0:99999 -o o.bin").stdout


def test_a_doubtful_address_matters_only_within_the_image():
    text = (segment(0x1000) + record(0, 0, b"code") + at(UICR, b"uicr") + END).encode()
    assert image.sign(text, KEY, version=1, within=range(0x40000)).data == b"code"
    with pytest.raises(InputError, match="both a segment and a linear address"):
        image.sign(text, KEY, version=1, within=range(UICR, 2**32))


def test_a_universal_hex_is_signed_for_one_board():
    def part(board, kind, data):
        start = linear(0) + record(0x0A, 0, board.to_bytes(2, "big") + b"\xc0\xde")
        return start + record(kind, 0, data) + record(0x0C, 0, b"\xff") + record(0x0B, 0, b"")

    text = (part(0x9900, 0, b"one") + part(0x9903, 0x0D, b"two") + END).encode()
    for board, data in (0x9900, b"one"), (0x9903, b"two"):
        signed = image.sign(text, KEY, version=1, board=board)
        assert memory(signed.export()) == {0: data + expected_manifest(data, 0, 1)}
    for board, complaint in (None, "0x9900 and 0x9903. Choose"), (1, "no program for the board"):
        with pytest.raises(InputError, match=complaint):
            image.sign(text, KEY, version=1, board=board)


def test_magic_bytes_and_other_images_within_an_image_mislead_nobody():
    inner = b"radio" + expected_manifest(b"radio", 0x4000, 9)
    source = as_hex((0x4000, b"mkimage\1" + inner + b"mkimage\1"), (0x4100, PROGRAM))
    for place in None, 0x3000:
        text = image.sign(source, KEY, version=2, manifest_address=place).export()
        assert image.verify(text, PUBLIC).manifest.version == 2


def test_of_two_images_in_a_file_one_is_chosen():
    first = image.sign(as_hex((0, b"one"), (0x400, b"two")), KEY, version=1, within=range(0x400))
    both = image.sign(first.export(), KEY, version=2, within=range(0x400, 0x800)).export()
    with pytest.raises(InputError, match=r"several images.*0x403, 0x3"):
        image.verify(both, PUBLIC)
    # A damaged image must not pass as unsigned bytes beside the other.
    damaged = memory(both) | {0: b"One" + memory(both)[0][3:]}
    with pytest.raises(InputError, match="several images"):
        image.verify(as_hex(*damaged.items()), PUBLIC)
    assert image.verify(both, PUBLIC, manifest_address=3).unsigned == (range(0x400, 0x473),)


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("app.hex --address 0", "begins at 0x4000, not at 0x0"),
        ("app.hex --manifest-address 0x40c0", "may be too large"),
        ("app.hex --range 0:0x4010", "give the manifest an address"),
        ("app.hex --range 0:16", "no bytes in 0x0:0x10"),
        ("app.hex --range 16", "START:END"),
        ("app.hex --manifest-address 0xffffffff", "does not fit"),
        ("app.hex --manifest-address 0", "a .bin has its manifest after the image"),
        ("app.bin --address 0xffffffff", "32 bits"),
        ("app.bin --address 08000000", "such as 7 or 0x8000"),
        ("app.bin --product 1.2", "not a whole number"),
        ("app.bin --board 0x9900", "only a Universal Hex"),
        ("empty", "empty: the file is empty"),
        ("text.hex", "not Intel HEX"),
        ("text.elf", "not a readable ELF"),
        ("app.s19", "S-record"),
        ("signed.bin", "already signed"),
        ("signed.hex", "already signed"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(command, complaint):
    files = {"empty": "", "text.hex": "<html>", "text.elf": "<html>", "app.s19": "S00600004844521B"}
    for name, text in files.items():
        Path(name).write_text(text)
    for name in "signed.bin", "signed.hex":
        image.sign(PROGRAM, KEY, version=1).save(name)
    done = run(f"sign {command} --version 1 -o out.bin")
    assert (done.exit_code, complaint in done.stderr) == (2, True), done.stderr
    assert not Path("out.bin").exists()


def test_only_an_image_by_the_same_key_is_replaced_unasked():
    assert [run(f"sign app.hex --version {n} -o o.hex").exit_code for n in (1, 2)] == [0, 0]
    assert image.info("o.hex").manifest.version == 2
    image.sign(PROGRAM, SigningKey(bytes(32)), version=1).save("theirs.bin")
    for out in "theirs.bin", "app.bin", "app.hex --force", "mukummer.key --force":
        before = Path(out.split()[0]).read_bytes()
        assert run(f"sign app.hex --version 1 -o {out}").exit_code == 2
        assert Path(out.split()[0]).read_bytes() == before


def test_an_unsigned_file_is_refused_and_has_no_info():
    assert [run(f"{command} app.hex").exit_code for command in ("verify", "info")] == [1, 2]
