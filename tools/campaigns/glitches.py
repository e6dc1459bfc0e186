"""The tables of docs/evidence/side-channels.md: campaigns of skipped instructions on our firmware.

    python -m tools.campaigns.glitches [CPU PROFILE OPERATION SAMPLE [SWITCH...]]

With no arguments it runs every row, in about 20 minutes of CPU time. A switch is a field of
`Build`, such as `unchecked`. It exits 1 if anything gets out of a checked build.
"""

import sys

from pymukummer.targets.bench.library import libraries
from pymukummer.targets.glitches import Campaign, Outcome, subjects
from pymukummer.targets.toolchain.build import PROFILES, build

CPUS = "avr", "m0", "m4", "rv32"

# The number is the sample from loops. The rare instructions are always skipped too, and verifying
# skips them for each of its many bad signatures.
SAMPLES = {
    "small": {"keygen": 20_000, "sign": 20_000, "verify": 9000},
    "fast": {"keygen": 19_000, "sign": 19_000, "verify": 3000},
}
ROWS = [
    *(
        (cpu, profile, name, sample)
        for profile in PROFILES
        for cpu in CPUS
        for name, sample in SAMPLES[profile].items()
    ),
    ("m4", "small", "sign", 1000, "countermeasures"),
    ("m4", "fast", "sign_in_pieces", 1000),
    ("m4", "fast", "qdsa_sign", 1000),
    ("m4", "fast", "sign", 2000, "unchecked"),
]


def holds(cpu: str, profile: str, name: str, sample: str, *switches: str) -> bool:
    """Prints one row. It returns False if a checked build let something out."""
    image = build(cpu, profile=profile, **dict.fromkeys(switches, True))
    ((device, _),) = libraries(image, [name])
    (subject,) = subjects(device, [name], image)
    campaign = Campaign(subject, int(sample)).run()
    counts = campaign.skips, *(campaign.outcomes[outcome] for outcome in Outcome)
    cells = cpu, ", ".join((profile, *switches)), f"`{name}`", *(f"{n:,}" for n in counts)
    keys = f" ({campaign.keys_revealed:,} reveal the key)" if campaign.keys_revealed else ""
    print(f"| {' | '.join(cells)}{keys} |", flush=True)
    if image.build.unchecked:
        return True
    for comment in campaign.accepted_anyway:
        print("accepted with no skip:", comment, file=sys.stderr)
    for escape in campaign.escapes:
        print("got out:", escape.place, escape.attempt, file=sys.stderr)
    return not campaign.let_something_out


if __name__ == "__main__":
    results = [holds(*map(str, row)) for row in ([sys.argv[1:]] if sys.argv[1:] else ROWS)]
    sys.exit(not all(results))
