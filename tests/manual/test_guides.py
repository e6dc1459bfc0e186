"""Each guide can be finished from its text alone."""

from manual.walking import walk

from support import manual, need


def test_exploring_the_mathematics(tmp_path):
    walk(manual("guide/mathematics.md"), tmp_path)


def test_shipping_signed_firmware(tmp_path):
    need("make", "arm-none-eabi-gcc", "qemu-system-arm")
    walk(manual("guide/firmware.md"), tmp_path)


def test_porting(tmp_path):
    walk(manual("guide/port.md"), tmp_path)
    assert (tmp_path / "field.c").read_text() != (tmp_path / "field.c.old").read_text()
