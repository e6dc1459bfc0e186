import re
import stat
from pathlib import Path

import pytest
from api.commands import run, snapshot

import pymukummer
from pymukummer import sig
from pymukummer.comb import prepared
from pymukummer.targets.tools import run as run_tool

from support import ROOT, cli, need

STORED = ROOT / "tests" / "data" / "version-1"
SECRET = bytes(range(32))
PUBLIC = sig.keygen(SECRET).public
SIGNATURE = sig.sign(sig.keygen(SECRET), b"abc")


pytestmark = pytest.mark.usefixtures("stored_keys")


def test_the_defaults_make_a_round_trip():
    run("keygen")
    assert stat.S_IMODE(Path("mukummer.key").stat().st_mode) == 0o600
    assert run("pubkey").stdout == Path("mukummer.pub").read_text()
    run("verify abc", code=1)
    run("sign abc --force")
    run("verify abc")
    Path("abc").write_bytes(b"abd")
    assert "not valid" in run("verify abc", code=1).stderr


@pytest.mark.parametrize(("option", "size"), [("", "large"), ("small", "small")])
def test_pubkey_writes_a_prepared_table(option, size):
    table = prepared.table(PUBLIC, size)
    assert run(f"pubkey -p signing.pub --format raw --prepared {option}").stdout_bytes == table
    words = re.findall(r"0x(\w{8}),", run(f"pubkey -s signing.key --prepared {option}").stdout)
    assert b"".join(bytes.fromhex(word)[::-1] for word in words) == table


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-p exchange.pub", "for key exchange"),
        ("-p zero.pub", "not a general point"),
        ("-p signing.pub --format hex", "c or raw"),
    ],
)
def test_what_cannot_be_prepared(options, cause):
    Path("zero.pub").write_text("00" * 32)
    assert cause in run(f"pubkey {options} -o key.h --prepared", code=2).stderr
    assert not Path("key.h").exists()


def test_a_stored_signature_verifies():
    run("verify abc -p signing.pub")
    run(f"verify abc -P {PUBLIC.hex().upper()}")


def test_pipes_are_signed_and_verified():
    done = cli("sign", "-", "-s", "signing.key", "--format", "raw", input=b"abc", text=False)
    assert done.stdout == SIGNATURE
    for message, code in (("abc", 0), ("abc\n", 1)):
        done = cli("verify", "-", "-p", "signing.pub", "-x", "abc.mksig", input=message)
        assert done.returncode == code


def test_one_pipe_cannot_hold_both_the_key_and_the_message():
    done = cli("sign", "-", "-s", "/dev/stdin", input=SECRET.hex())
    assert done.returncode == 2 and not done.stdout


@pytest.mark.parametrize("format", ["hex", "raw"])
def test_hex_and_raw_work_everywhere(format):
    run(f"keygen --from signing.key -s k -p p --format {format}")
    run(f"sign abc -s k -x s --format {format}")
    run("verify abc -p p -x s")
    assert Path("s").read_bytes() == (
        SIGNATURE if format == "raw" else b"%s\n" % SIGNATURE.hex().encode()
    )
    assert run("pubkey -p p").stdout == Path("signing.pub").read_text()


def test_c_arrays_compile_to_the_same_bytes():
    need("cc")
    run("pubkey -p signing.pub --format c -o key.h")
    run("sign abc -s signing.key --format c -x signature.h")
    Path("main.c").write_text("""#include <stdio.h>
        #include "key.h"
        #include "signature.h"
        int main(void) {
            for (int i = 0; i < 80; i++)
                printf("%02x", i < 32 ? mk_signing_public_key[i] : mk_signature[i - 32]);
        }""")
    run_tool(["cc", "-Wall", "-Wextra", "-Werror", "main.c"], 60)
    assert run_tool(["./a.out"], 60) == (PUBLIC + SIGNATURE).hex()


def test_both_parties_derive_one_key():
    run("keygen --dh -s peer.key")
    ours = run("dh -s exchange.key -p peer.pub --info x").stdout
    run("dh -s peer.key -p exchange.pub --info x -o shared")
    assert Path("shared").read_text() == ours and len(ours) == 65
    assert stat.S_IMODE(Path("shared").stat().st_mode) == 0o600
    assert run("dh -s peer.key -p exchange.pub --info y").stdout != ours
    assert len(run("dh -s peer.key -p exchange.pub --point --format raw").stdout_bytes) == 48
    Path("bad").write_text("01" * 48)
    assert "not on the Kummer surface" in run("dh -s peer.key -p bad", code=1).stderr


def test_an_encrypted_key_needs_its_passphrase():
    Path("right").write_bytes("\ufeffopen sesame\r\n".encode())
    Path("wrong").write_text("open barley\n")
    run("keygen --from signing.key -s k --passphrase-file right")
    assert SECRET.hex() not in Path("k").read_text()
    assert pymukummer.SigningKey.load("k", "open sesame").private_bytes_raw() == SECRET
    assert "passphrase is wrong" in run("sign abc -s k --passphrase-file wrong", code=2).stderr
    done = cli("sign", "-", "-s", "k", input="open sesame\nabc", start_new_session=True)
    assert done.returncode == 2 and "no terminal" in done.stderr and not done.stdout


@pytest.mark.parametrize(
    "command",
    [
        "keygen -s signing.key -p new",
        "keygen -s new -p signing.pub",
        "keygen -s new -p ./new",
        "keygen -s signing.key -p nowhere/new --force",
        "keygen -s signing.key --format raw --passphrase-file abc --force",
        "keygen --secret-key=",
        "keygen -s -",
        "keygen --dh --from signing.key -s new",
        "pubkey -s exchange.key -p signing.pub",
        "dh -s exchange.key -p exchange.pub --point --info x",
        "pubkey -s signing.key -o exchange.key",
        "sign abc -s signing.key -x signing.key",
        "sign abc -s signing.key -x abc",
        "sign missing -s signing.key",
        "dh -s exchange.key -p exchange.pub -o signing.key",
    ],
)
def test_nothing_is_lost_or_left_behind(command):
    before = snapshot()
    run(command, code=2)
    assert snapshot() == before


def test_a_dash_is_a_standard_stream_and_a_file_named_so_is_a_file():
    assert run("pubkey -s signing.key -o -").stdout == Path("signing.pub").read_text()
    Path("-").write_text("abd")
    run("verify ./- -p signing.pub -x abc.mksig", code=1, input="abc")


def test_force_replaces_a_key_with_one_of_the_right_mode():
    Path("signing.key").chmod(0o644)
    run("keygen -s signing.key --force")
    assert stat.S_IMODE(Path("signing.key").stat().st_mode) == 0o600
    run("verify abc -p signing.pub", code=1)


@pytest.mark.parametrize("original", [(STORED / "signing.key").read_text(), SECRET.hex() + "\n"])
@pytest.mark.parametrize(
    "habit",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.upper(),
        lambda text: "# The release key, café\n" + text.replace("\n", " # cafe\n"),
        lambda text: "\n\n" + text.replace("\n", "  \n\n"),
        lambda text: re.sub("[0-9a-f]{64}", r"0x\g<0>", text).rstrip(),
    ],
)
def test_keys_as_people_save_them_read_the_same(original, habit):
    Path("k").write_bytes(habit(original).encode())
    assert run("sign abc -s k -x - --format raw").stdout_bytes == SIGNATURE


@pytest.mark.parametrize(
    ("name", "old", "new", "problem"),
    [
        ("signing.pub", "", "", "this is the signing public key, but the signing secret key is"),
        ("exchange.key", "", "", "this is the exchange secret key"),
        ("signing.key", "version 1", "version 2", "upgrade pymukummer"),
        ("signing.key", "1e1f", "1e1e", "damaged"),
        ("signing.key", "1e1f", "1e", "must have 64 hex digits, not 62"),
        ("signing.key", "1e1f", "1e1g", "not a hex digit"),
        ("signing.key", "secret:", "secret", ":3: expected a new NAME: VALUE"),
        ("encrypted.key", "cost: 15", "cost: 40", "cost must be from 1 to 20"),
        ("abc", "abc", SECRET.hex()[:32], "must have 64 hex digits, not 32"),
        ("abc", "abc", SECRET.hex(":"), "has ':' between its bytes"),
        ("abc", "abc", SECRET.hex("-").upper(), "has '-' between its bytes"),
        ("abc", "abc", ", ".join(f"{x:#04x}" for x in SECRET), "has ',' between its bytes"),
        ("signing.key", SECRET.hex(), SECRET.hex(":"), "has ':' between its bytes"),
        ("abc", "abc", "", "found 0 other bytes"),
        ("abc", "abc", " " * 60_000 + "x", "found 60,001 other bytes"),
        ("abc", "abc", "x" * 70_000, "larger than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_key_is_named_but_not_quoted(name, old, new, problem):
    Path("k").write_text(Path(name).read_text().replace(old, new))
    error = run("sign abc -s k", code=2).stderr
    assert problem in error and "Error: k:" in error
    assert SECRET.hex()[:16] not in error


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_a_key_saved_as_utf_16_is_named(encoding):
    # The last has the size of a raw key.
    for text in Path("signing.key").read_text(), SECRET.hex() + "\r\n", SECRET.hex()[:16]:
        Path("k").write_text(text, encoding)
        assert "UTF-16" in run("sign abc -s k", code=2).stderr
