"""Sign a firmware image in Python, and have a simulated Cortex-M0 check it."""

import secrets

from pymukummer import SigningKey
from pymukummer.targets import remote

key = SigningKey.generate()
public = key.public_key().public_bytes_raw()

# The test harness has room for 8 KB. mk_verify itself takes any length, straight from flash.
image = secrets.token_bytes(8192)
signature = key.sign(image)

tampered = bytearray(image)
tampered[100] ^= 1

with remote.simulated("m0") as device:  # for a board: remote.on_port("/dev/ttyACM0")
    for name, received in (("the image", image), ("a tampered copy", bytes(tampered))):
        verdict = "accepted" if device.verify(public, received, signature) else "refused"
        print(f"{name}: {verdict} by the simulated M0")
