"""The tables in docs/evidence/side-channels.md: campaigns of skipped instructions on our firmware.

    python -m tools.campaigns.glitches [CPU PROFILE BUILD OPERATION SAMPLE]

With no arguments it runs every row, which takes about half an hour.
"""

import sys

from pymukummer.targets.bench.library import libraries
from pymukummer.targets.glitches import Campaign, Outcome, subjects
from pymukummer.targets.toolchain.build import build

# The last figure is the sample from loops. The rare instructions are always skipped too.
ROWS = [
    ("avr", "fast", "plain", "sign", 19500),
    ("avr", "small", "plain", "sign", 2000),
    ("m0", "fast", "plain", "sign", 19500),
    ("m0", "small", "plain", "sign", 2000),
    ("m0", "fast", "plain", "verify", 2000),
    ("m0", "fast", "plain", "qdsa_sign", 2000),
    ("avr", "fast", "hardened", "sign", 17500),
    ("avr", "small", "hardened", "sign", 17800),
    ("m0", "fast", "hardened", "sign", 19000),
    ("m0", "small", "hardened", "sign", 19000),
    ("m4", "fast", "hardened", "sign", 2000),
    ("m4", "small", "hardened", "sign", 2000),
    ("avr", "fast", "hardened", "verify", 8000),
    ("avr", "small", "hardened", "verify", 11000),
    ("m0", "fast", "hardened", "verify", 13000),
    ("m0", "small", "hardened", "verify", 14200),
    ("m4", "fast", "hardened", "verify", 2000),
    ("m4", "small", "hardened", "verify", 2000),
    ("avr", "fast", "hardened", "verify_in_pieces", 2000),
    ("m0", "fast", "hardened", "verify_in_pieces", 10000),
    ("avr", "fast", "hardened", "verify_prepared", 8500),
    ("m0", "fast", "hardened", "verify_prepared", 14500),
    ("avr", "fast", "hardened", "keygen", 18000),
    ("m0", "fast", "hardened", "keygen", 19000),
    ("avr", "fast", "hardened", "qdsa_sign", 18000),
    ("m0", "fast", "hardened", "qdsa_sign", 19000),
    ("avr", "fast", "hardened", "qdsa_verify", 11500),
    ("m0", "fast", "hardened", "qdsa_verify", 15500),
]


def measure(cpu: str, profile: str, kind: str, name: str, sample: str) -> None:
    switches = {switch: switch in kind for switch in ("hardened", "countermeasures")}
    image = build(cpu, profile=profile, **switches)
    ((library, _),) = libraries(image, [name])
    (subject,) = subjects(library, [name], image)
    campaign = Campaign(subject, int(sample)).run()
    counts = campaign.skips, *(campaign.outcomes[outcome] for outcome in Outcome)
    keys = f"{campaign.keys_revealed:,}" if campaign.is_of_signing else ""
    cells = cpu, profile, kind, f"`{name}`", *(f"{n:,}" for n in counts), keys
    print("|", " | ".join(cells), "|", flush=True)
    for comment in campaign.accepted_anyway:
        print("accepted with no skip:", comment, file=sys.stderr)
    for escape in campaign.escapes if image.build.hardened else ():
        print("got out:", escape.place, escape.attempt, file=sys.stderr)


if __name__ == "__main__":
    for row in [sys.argv[1:]] if sys.argv[1:] else ROWS:
        measure(*map(str, row))
