"""The framing, against literal bytes and under fuzzing, at both ends."""

import itertools
import subprocess
import zlib
from pathlib import Path

import pytest
import serial
from hypothesis import given, settings
from hypothesis import strategies as st

from pymukummer.targets.devices.harness import frames
from pymukummer.targets.toolchain.build import FIRMWARE
from tools.generate import harness as generate

from support import manual, need

HELLO = bytes.fromhex("02 01 08 05 01 aa 7c 88 93 35 00")
TWO_TIMES_THREE = bytes.fromhex(
    "0214042507020101010101010101010101010101020301010101010101010101010101010688e590dfa500"
)
SIX = bytes.fromhex("05721d0714030807010101020601010101010101010101010101010620a0a6ee8000")
ACK = bytes.fromhex("03 65 01 02 eb 00")


def test_the_literal_frames_of_the_protocol_page():
    assert frames.crc8(b"123456789") == 0xC3
    assert frames.request(1, 0x01, 0, b"") == HELLO
    assert frames.request(7, 0x14, 0, b"\2" + bytes(15) + b"\3" + bytes(15)) == TWO_TIMES_THREE
    answer = bytes.fromhex("00 08070000 0000 06") + bytes(15)
    assert frames.parse(SIX[:-1]) == frames.ReplyFrame(7, 0x14, answer)
    assert frames.parse(ACK[:-1]) == frames.Ack(0)
    page = manual("reference/protocol.md")
    assert all(text in page for text in (HELLO.hex(" "), TWO_TIMES_THREE.hex(), SIX.hex()))


def test_generated_files_are_fresh():
    for path, content in generate.files().items():
        assert path.read_text() == content, "run make generate-harness"


def test_the_firmware_answers_literal_frames(good):
    with serial.Serial(good, timeout=20) as port:

        def answer(request):
            port.write(request)
            reply = port.read_until(b"\0")
            assert port.read_until(b"\0") == ACK
            return frames.parse(reply[:-1]).answer

        def error(request):
            port.write(request)
            return frames.parse(port.read_until(b"\0")[:-1]).error

        assert answer(TWO_TIMES_THREE) == b"\x13"  # no hello yet
        assert answer(b"\0\0" + HELLO)[:5] == bytes.fromhex("00 01 1f 0100")
        assert answer(TWO_TIMES_THREE) == bytes(7) + b"\6" + bytes(15)
        assert answer(frames.request(8, 0x7F, 0, b"")) == b"\x11"
        assert answer(frames.request(9, 0x14, 0, bytes(31))) == b"\x12"
        assert answer(frames.request(10, 0x14, 0x12, bytes(32))) == b"\x12"  # output past the end
        appends = [answer(frames.request((11 + i) % 256, 0x02, 0, bytes(128))) for i in range(514)]
        assert appends == [b"\0"] * 513 + [b"\x12"]  # The buffer holds 65,537 bytes and 160 more.
        assert error(HELLO[:-2] + b"\x36\0") == 2
        assert error(HELLO[1:]) == error(frames.request(20, 0x20, 0, bytes(129))) == 4
        wrong_check = bytes.fromhex("01 00 05 01 aa 7c 88 94")
        assert error(frames.stuff(wrong_check + bytes([frames.crc8(wrong_check)])) + b"\0") == 2


def test_no_error_of_one_or_two_bits_gives_a_reply():
    value, size = int.from_bytes(SIX[:-1]), len(SIX) - 1
    for i, j in itertools.combinations_with_replacement(range(8 * size), 2):
        damaged = (value ^ (1 << i | 1 << j)).to_bytes(size)
        assert not any(map(frames.parse, damaged.split(b"\0")))


@given(st.binary(max_size=253))
def test_stuffing_removes_zeros_and_is_undone(frame):
    encoded = frames.stuff(frame)
    assert 0 not in encoded and frames.unstuff(encoded) == frame


@settings(max_examples=300)
@given(st.binary(max_size=300), st.sampled_from(b"re"))
def test_fuzzed_bytes_are_never_a_reply(data, kind):
    assert not isinstance(frames.parse(data), frames.ReplyFrame)
    # These get past the encoding, the length and the CRC-8.
    frame = bytes([kind, len(data[:249])]) + data[:249]
    parsed = frames.parse(frames.stuff(frame + bytes([frames.crc8(frame)])))
    assert parsed == (frames.Ack(data[0]) if kind == ord("e") and len(data) == 1 else None)


@given(st.integers(0, 255), st.integers(0, 255), st.binary(min_size=1, max_size=200))
def test_any_reply_is_read_back(sequence, code, answer):
    frame = bytes([ord("r"), len(answer) + 6, sequence, code]) + answer
    frame += zlib.crc32(frame).to_bytes(4, "little")
    encoded = frames.stuff(frame + bytes([frames.crc8(frame)]))
    assert frames.parse(encoded) == frames.ReplyFrame(sequence, code, answer)


@pytest.mark.slow
@pytest.mark.parametrize("planted", [False, True])
def test_fuzzing_the_c_parser_under_the_sanitizers(planted, tmp_path):
    need("gcc")
    harness = FIRMWARE / "harness"
    commands = (harness / "commands.c").read_text()
    if planted:  # the fuzzer must find an append that is not bounded
        commands = commands.replace("length > MAX_INPUT - start", "length > MAX_INPUT")
    (tmp_path / "commands.c").write_text(commands)
    sources = Path(__file__).with_name("fuzz.c"), harness / "framing.c", harness / "dispatch.c"
    flags = "-std=c99 -O1 -Wall -Wextra -Werror -fsanitize=address,undefined -fno-sanitize-recover"
    flags += " -DHARNESS_MAX_MESSAGE=512"  # A run of random frames can fill this much.
    compile_ = ["gcc", *flags.split(), f"-I{harness}", *sources, "commands.c", "-o", "fuzz"]
    subprocess.run(compile_, cwd=tmp_path, check=True, timeout=120)
    done = subprocess.run(
        [tmp_path / "fuzz", "100000"], capture_output=True, text=True, timeout=120
    )
    if planted:
        assert "global-buffer-overflow" in done.stderr
    else:
        assert done.returncode == 0, done.stderr
        assert int(done.stdout) > 1000  # operations that ran
