"""The most that our firmware may cost, on each CPU and in each profile. Tests hold it to this."""

from dataclasses import dataclass, replace

from pymukummer.analysis.published import (
    PAPER_STACK,
    PREPARED,
    QDSA_PUBLISHED,
    Cost,
    scheme_costs,
)


@dataclass(frozen=True)
class Limit:
    operations: dict[str, Cost]
    flash: int
    qdsa_flash: int | None = None

    def cost(self, operation: str) -> Cost:
        return self.operations[operation]


_MOST_STACK = 1500
_ANY = (_MOST_STACK,) * 4

# Cycles and bytes of stack in the order of SCHEME, then bytes of flash.
_MOST = {
    ("avr", "small"): ((7_600_000, 8_400_000, 8_400_000, 13_000_000), PAPER_STACK["avr"], 20_242),
    ("avr", "fast"): ((7_600_000, 4_500_000, 4_500_000, 9_500_000), _ANY, 65_536),
    ("m0", "small"): ((2_150_000, 2_350_000, 2_350_000, 3_700_000), PAPER_STACK["m0"], 19_606),
    ("m0", "fast"): ((2_150_000, 1_350_000, 1_350_000, 2_700_000), _ANY, 53_248),
    ("m4", "small"): ((360_000, 490_000, 490_000, 680_000), _ANY, 14_000),
    ("m4", "fast"): ((360_000, 255_000, 255_000, 340_000), _ANY, 65_536),
    ("rv32", "small"): ((1_100_000, 1_400_000, 1_400_000, 2_000_000), _ANY, 24_576),
    ("rv32", "fast"): ((1_100_000, 520_000, 520_000, 1_000_000), _ANY, 65_536),
}
_PREPARED_CYCLES = {"avr": 3_300_000, "m0": 850_000, "m4": 190_000, "rv32": 520_000}
# qdsa_sign and qdsa_verify.
_QDSA_CYCLES = {
    ("avr", "small"): (7_200_000, 13_590_000),
    ("avr", "fast"): (3_710_000, 9_480_000),
    ("m0", "small"): (1_720_000, 3_227_000),
    ("m0", "fast"): (913_000, 2_304_000),
}

LIMITS = {
    (cpu, profile): Limit(scheme_costs(cycles, stack), flash)
    for (cpu, profile), (cycles, stack, flash) in _MOST.items()
}
for _cpu, _cycles in _PREPARED_CYCLES.items():
    LIMITS[_cpu, "fast"].operations[PREPARED] = Cost(_cycles, _MOST_STACK)
for _build, (_sign, _verify) in _QDSA_CYCLES.items():
    LIMITS[_build].operations.update(
        qdsa_sign=Cost(_sign, _MOST_STACK), qdsa_verify=Cost(_verify, _MOST_STACK)
    )
for _cpu, _paper in QDSA_PUBLISHED.items():
    LIMITS[_cpu, "small"] = replace(LIMITS[_cpu, "small"], qdsa_flash=_paper.qdsa_flash)
