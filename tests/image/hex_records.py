"""Intel HEX, written one record at a time."""

END = ":00000001FF\n"


def record(kind, address, data):
    body = bytes([len(data), *address.to_bytes(2, "big"), kind, *data])
    return f":{body.hex().upper()}{-sum(body) % 256:02X}\n"


def linear(upper):
    return record(4, 0, upper.to_bytes(2, "big"))


def segment(paragraph):
    return record(2, 0, paragraph.to_bytes(2, "big"))


def at(address, data):
    return linear(address >> 16) + record(0, address & 0xFFFF, data)
