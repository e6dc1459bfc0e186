"""A gateway agrees on a key with device.c, which runs on an emulated micro:bit.

Run it in this folder. It needs pymukummer, arm-none-eabi-gcc with newlib, and qemu-system-arm.
"""

import subprocess
import threading

from pymukummer import ExchangeKey, ExchangePublicKey

COMPILE = """
    arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb -Os -Wall -Wextra -ffunction-sections -fdata-sections
    -nostartfiles --specs=nano.specs -T../bootloader/microbit.ld
    -Wl,--gc-sections,--defsym=START=0,--defsym=SIZE=0x40000 -I../../src -o device.elf
    device.c ../bootloader/microbit.c ../../src/mukummer.c ../../src/mukummer_asm.S
"""
RUN = "qemu-system-arm -M microbit -display none -monitor none -serial stdio -kernel device.elf"
SECONDS = 60

# The gateway's public key is pinned in the device's firmware.
gateway = ExchangeKey.generate()
gateway.public_key().save("gateway_key.h", format="c", overwrite=True)
subprocess.run(COMPILE.split(), check=True)

with subprocess.Popen(RUN.split(), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as device:
    assert device.stdout
    deadline = threading.Timer(SECONDS, device.kill)
    deadline.start()
    try:
        point, check_value = (bytes.fromhex(device.stdout.readline().decode()) for _ in range(2))
    finally:
        deadline.cancel()
        device.kill()

# In the factory, over a link that nobody else can reach, the gateway pins the device's public key.
ExchangePublicKey.from_public_bytes(point).save("device.pub", overwrite=True)

# From then on it uses only the pinned key, and never one that arrives over the air. The derived key
# is the same each time, so give it to a cipher that you trust, with nonces that never repeat.
pinned = ExchangePublicKey.load("device.pub")
telemetry_key = gateway.derive_key(pinned, info=b"telemetry")
if gateway.derive_key(pinned, length=8, info=b"check value") != check_value:
    raise SystemExit("The device has derived other keys.")
print(f"The device and the gateway agree on a key of {len(telemetry_key)} bytes.")
