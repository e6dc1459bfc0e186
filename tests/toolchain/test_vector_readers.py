"""The C headers and memory images, read back by a compiler and by a Verilog simulator."""

import re
import subprocess

import pytest

from pymukummer import kat
from pymukummer.errors import ToolError
from pymukummer.kat.formats import Style, write_folder
from pymukummer.kat.suite import suite
from pymukummer.operations import OPERATIONS, Result
from pymukummer.targets.tools import run

from support import cli, need

STRICT = "-std=c99", "-Wall", "-Wextra", "-Werror"
NAMES = "field_mul", "decompress", "shake128"


def write(folder, style, names=NAMES):
    write_folder(folder, [suite(OPERATIONS[name], longest=512) for name in names], style)


def rows(name):
    """tcId, result and every part, as the readers below print them."""
    operation = OPERATIONS[name]
    zeros = tuple(bytes(part.size) for part in operation.outputs)
    return [
        [case.tc_id, list(Result).index(case.expected.result)]
        + [value.hex() for value in case.inputs + (case.expected.outputs or zeros)]
        for case in kat.cases(operation, longest=512)
    ]


def test_the_headers_compile_and_hold_the_cases(tmp_path):
    need("cc")
    write(tmp_path, Style("c"))
    loops = ""
    for name in NAMES:
        parts = OPERATIONS[name].inputs + OPERATIONS[name].outputs
        shows = "".join(f"show(c->{p.name}, {p.size or 'c->message_length'});" for p in parts)
        loops += f"""for (int i = 0; i < MK_{name.upper()}_CASES; i++) {{
            const mk_{name}_case *c = mk_{name}_cases[i];
            printf("%d,%d", (int)c->tc_id, c->result); {shows} puts(""); }}"""
    (tmp_path / "main.c").write_text(
        "".join(f'#include "{name}.h"\n' for name in NAMES)
        + f"""#include <stdio.h>
        static void show(const uint8_t *p, int n) {{
            printf(","); while (n--) printf("%02x", *p++);
        }}
        int main(void) {{ {loops} return 0; }}"""
    )
    run(["cc", *STRICT, "-pedantic", "main.c", "-o", "main"], 120, cwd=tmp_path)
    expected = [",".join(map(str, row)) for name in NAMES for row in rows(name)]
    assert run([tmp_path / "main"], 60).splitlines() == expected


@pytest.mark.parametrize("name", ["field_mul", "verify", "qdsa_verify", "comb_add"])
def test_a_header_takes_no_ram_on_avr(tmp_path, name):
    need("avr-gcc")
    write(tmp_path, Style("c"), [name])
    (tmp_path / "main.c").write_text(f"""#include "{name}.h"
        int main(void) {{
            mk_{name}_case c;
            memcpy_P(&c, pgm_read_ptr(&mk_{name}_cases[PINB]), sizeof c);
            return c.result;
        }}""")
    command = ["avr-gcc", *STRICT, "-mmcu=atmega2560", "-Os", "main.c"]
    parts = int(re.search(r"_PARTS (\d+)", (tmp_path / f"{name}.h").read_text())[1])
    if parts > 1:
        with pytest.raises(ToolError, match="define MK_VECTORS_PART as 1 to"):
            run(command, 120, cwd=tmp_path)
    for part in range(1, parts + 1):
        run([*command, f"-DMK_VECTORS_PART={part}"], 120, cwd=tmp_path)
        text, data, bss = map(int, run(["avr-size", tmp_path / "a.out"], 60).split()[6:9])
        assert 10_000 < text < 2**16 and data == bss == 0


@pytest.mark.parametrize(
    ("name", "bits", "order"),
    [
        ("field_mul", 8, "low-first"),
        ("field_mul", 32, "high-first"),
        ("decompress", 64, "low-first"),
        ("field_mul", 256, "high-first"),
        ("shake128", 128, "high-first"),
    ],
)
def test_verilog_loads_the_memory_files(tmp_path, name, bits, order):
    need("iverilog")
    write(tmp_path, Style("mem", word_bits=bits, word_order=order), [name])
    text = (tmp_path / f"{name}.mem").read_text()
    tests, stride = (int(re.search(rf"{k}: (\d+)", text)[1]) for k in ("numberOfTests", "PerTest"))
    fields = re.findall(r"field (\w+): offset (\d+), words (\d+)", text)
    step = "j" if order == "high-first" else "{words} - 1 - j"
    reads = "".join(
        f"""value = 0;
        for (j = 0; j < {words}; j = j + 1)
            value = value << {bits} | memory[{stride} * i + {offset} + {step.format(words=words)}];
        $write("%0h ", value);"""
        for _, offset, words in fields
    )
    (tmp_path / "bench.v").write_text(f"""module bench;
        reg [{bits - 1}:0] memory [0:{tests * stride - 1}];
        reg [4095:0] value;
        integer i, j;
        initial begin
            $readmemh("{name}.mem", memory);
            for (i = 0; i < {tests}; i = i + 1) begin {reads} $display; end
        end
        endmodule""")
    subprocess.run(["iverilog", "bench.v"], cwd=tmp_path, check=True, timeout=60)
    loaded = [line.split() for line in run(["vvp", "a.out"], 120, cwd=tmp_path).splitlines()]
    expected = []
    for _, result, *values in rows(name):
        length = [len(values[0]) // 2] if name == "shake128" else []
        numbers = [int.from_bytes(bytes.fromhex(value), "little") for value in values]
        expected.append([f"{n:x}" for n in (result, *length, *numbers)])
    assert loaded == expected


@pytest.mark.parametrize("format_name", ["json", "rsp", "c", "mem"])
def test_every_format_states_its_facts_and_streams(format_name):
    vectors = suite(OPERATIONS["field_neg"], "my-seed", 1000)
    chunks = Style(format_name).text(vectors, vectors.cases())
    start = "".join(next(chunks) for _ in range(400))
    assert "1000" not in re.findall(r"\d+", start) and next(chunks)
    for fact in (
        r"byteOrder\W+little-endian",
        r"seed\W+my-seed",
        r"formatVersion\W+2",
        r"set\W+field_neg",
    ):
        assert re.search(fact, start)


def test_longer_messages_are_written_on_request(tmp_path):
    for format_name in ("c", "mem", "rsp"):
        options = "--ops", "shake128,field_neg", "--max-message", 65537, "--format", format_name
        assert cli("vectors", "generate", "--out", tmp_path, *options).returncode == 0
    assert "uint32_t message_length" in (tmp_path / "shake128.h").read_text()
    assert "field message: offset 2, words 16385" in (tmp_path / "shake128.mem").read_text()
    text = (tmp_path / "shake128.rsp").read_text()
    assert "a message of 65,537 bytes" in text and "[set = field_neg shake128]" in text
