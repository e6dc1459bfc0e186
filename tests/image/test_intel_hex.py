"""Signatures over the bytes that an Intel HEX file puts in flash."""

import io
import random
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from image.hex_records import END, at, linear, record, segment
from intelhex import IntelHex

from pymukummer import InputError, read_intel_hex, sig
from pymukummer.cli import main
from pymukummer.flash import intel_hex
from pymukummer.flash.contents import Contents
from pymukummer.targets import tools

from support import cli, need

SECRET = bytes(range(32))

# Out of order, with a gap, and across a 64 KB boundary.
TEXT = record(4, 0, b"\0\1") + record(0, 2, b"cd") + record(4, 0, b"\0\0")
TEXT += record(0, 0xFFFE, b"ab") + END
IMAGE = b"ab\xff\xffcd"


def run(command):
    return CliRunner().invoke(main, command.split(), catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mukummer.key").write_text(SECRET.hex())
    Path("mukummer.pub").write_text(sig.keygen(SECRET).public.hex())
    Path("fw.hex").write_text(TEXT)


@pytest.mark.parametrize(
    "text",
    [TEXT, TEXT.lower(), TEXT.rstrip(), "\ufeff" + TEXT]
    + [f"; made by a tool\n// today\n{TEXT}# the end\n", TEXT + "\x1a", TEXT + "\0" * 99]
    + [TEXT + record(0x0E, 0, b"source"), TEXT.replace(END, record(1, 0x1234, b""))]
    + [TEXT.replace(END, more + END) for more in (at(0xFFFE, b"ab"), at(0x500000, b""))]
    + [record(kind, 0, bytes(4)) + TEXT for kind in (3, 5)]
    + [f"\n{TEXT}".replace("\n", end) for end in ("\r\n", "\r", " \n\t\n")],
)
def test_a_file_as_people_save_it(text):
    assert read_intel_hex(io.BytesIO(text.encode())) == (0xFFFE, IMAGE)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "not Intel HEX"),
        ("\x7fELF", "not Intel HEX"),
        (END, "no bytes"),
        (TEXT.removesuffix(END), "cut short"),
        (TEXT + TEXT, "goes on after its end, on line 6"),
        (TEXT.replace("6364", "6365"), "line 2 has the wrong checksum"),
        (TEXT.replace("6364", "63"), "length of line 2"),
        (TEXT.replace(":020002", "020002"), "line 2 does not begin with a colon"),
        (record(7, 0, b"") + TEXT, "line 1 has the record type 0x07"),
        (linear(0xFFFF) + record(0, 0xFFFF, b"ab") + END, "32 bits"),
        (segment(0x1000) + at(0x20000, b"a") + END, "at 0x20000, and objcopy at 0x30000"),
        (segment(0x1000) + record(0, 0xFFFF, b"ab") + END, "past the end of its segment"),
        (TEXT.replace("6364", "63é4"), "line 2 has a character"),
        (record(0, 0, b"ab") + record(0, 1, b"c") + END, "overlap at 0x1"),
        (
            TEXT.replace(END, record(4, 0, b"\0\x82") + record(0, 0, b"x") + END),
            "0x820000:0x820001",
        ),
        pytest.param("x" * 2**21, "far too long", id="no lines"),
    ],
)
def test_a_damaged_file_is_refused(text, complaint):
    with pytest.raises(InputError, match=complaint):
        read_intel_hex(io.BytesIO(text.encode()))


def test_sizes_have_limits(monkeypatch):
    monkeypatch.setattr(intel_hex, "MAX_RUNS", 1)
    with pytest.raises(InputError, match="at most 1 separate regions"):
        intel_hex.parse([TEXT.encode()])
    monkeypatch.setattr(intel_hex, "MAX_TEXT_SIZE", 10)
    with pytest.raises(InputError, match="at most 10 bytes"):
        intel_hex.parse([TEXT.encode()])


def test_utf16_is_named():
    with pytest.raises(InputError, match="UTF-16"):
        read_intel_hex(io.BytesIO(TEXT.encode("utf-16")))


def test_chunks_may_end_anywhere():
    text = TEXT.replace("6364", "6365").replace("\n", "\r\n").encode()
    with pytest.raises(InputError, match="line 2 has"):
        intel_hex.parse(bytes([byte]) for byte in text)


@given(st.lists(st.tuples(st.integers(0xFF00, 0x10100), st.integers(1, 70)), min_size=1))
def test_pieces_in_any_order_agree_with_another_reader(spans):
    flash = random.Random(0).randbytes(0x300)
    pieces = [(start, flash[start - 0xFF00 :][:size]) for start, size in spans]
    expected = {start + i: byte for start, data in pieces for i, byte in enumerate(data)}
    contents = intel_hex.parse([("".join(at(*p) for p in pieces) + END).encode()]).contents
    assert contents == Contents.of(pieces)
    written = b"".join(intel_hex.encode(contents.regions)).decode()
    assert IntelHex(io.StringIO(written)).todict() == expected


# Up to 1 MB objcopy writes segment addresses, and beyond that linear ones.
@pytest.mark.parametrize("address", [0x1_8000, 0xF_8000, 0x0800_4000])
def test_it_agrees_with_objcopy(address):
    need("objcopy")
    data = random.Random(0).randbytes(100 * 1024)
    Path("fw.bin").write_bytes(data)
    options = f"-I binary -O ihex --change-addresses {address} fw.bin big.hex"
    tools.run(["objcopy", *options.split()], 60)
    with Path("big.hex").open("rb") as file:
        assert read_intel_hex(file) == (address, data)


def test_the_signature_is_the_models_of_the_bytes_in_flash():
    done = run("sign fw.hex --intel-hex --format raw")
    assert "6 bytes, from 0xfffe to 0x10003" in done.stderr
    assert Path("fw.hex.mksig").read_bytes() == sig.sign(sig.keygen(SECRET), IMAGE)
    Path("fw.hex").write_text(TEXT.lower())
    assert run("verify fw.hex --intel-hex").exit_code == 0
    as_text = run("verify fw.hex")
    assert (as_text.exit_code, "add --intel-hex" in as_text.stderr) == (1, True)


@pytest.mark.parametrize("name", ["fw.hex", "-"])
def test_unasked_the_text_is_signed_with_a_note(name):
    done = cli("sign", name, "-x", "-", "--format", "hex", input=TEXT)
    assert done.stdout.strip() == sig.sign(sig.keygen(SECRET), TEXT.encode()).hex()
    assert "add --intel-hex" in done.stderr and "image sign" in done.stderr


@pytest.mark.parametrize(
    "content", [b"\x7fELF\1\1", f"; note\n{TEXT}".encode(), TEXT.encode("utf-16")]
)
def test_any_firmware_file_is_pointed_to_image_sign(content):
    Path("fw").write_bytes(content)
    done = run("sign fw")
    assert (done.exit_code, "image sign" in done.stderr) == (0, True)
    assert "image verify" in run("verify fw").stderr


def test_other_files_get_no_note_and_bad_ones_no_signature():
    Path("fw.hex").write_text(":-) 0123456789\n")
    assert run("sign fw.hex --intel-hex").exit_code == 2
    assert not Path("fw.hex.mksig").exists()
    assert "Intel" not in run("sign fw.hex").stderr
