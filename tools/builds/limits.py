"""The most that our firmware may cost, on each CPU and in each profile. Tests hold it to this."""

from dataclasses import dataclass, replace

from pymukummer.analysis.published import (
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

# The paper's stack, except that the checks take more to make a key, and on AVR to sign.
_AVR_STACK = 429, 1136, 984, 992
_M0_STACK = 584, 1360, 1360, 1432

# Cycles and bytes of stack in the order of SCHEME, then bytes of flash. The checks against glitches
# may add 20% to making a key and signing, 6% to verifying and 2,560 bytes to what the release 0.1.0
# took; on the M4, 30% and 10%.
_MOST = {
    ("avr", "small"): ((6_260_000, 7_816_000, 8_034_000, 11_242_000), _AVR_STACK, 20_724),
    ("avr", "fast"): ((6_260_000, 3_242_000, 3_443_000, 6_470_000), _ANY, 61_604),
    ("m0", "small"): ((1_490_000, 1_857_000, 1_909_000, 2_677_000), _M0_STACK, 16_744),
    ("m0", "fast"): ((1_490_000, 794_000, 846_000, 1_590_000), _ANY, 51_000),
    ("m4", "small"): ((360_000, 497_000, 525_000, 684_000), _ANY, 14_064),
    ("m4", "fast"): ((302_000, 231_000, 257_000, 343_000), _ANY, 53_968),
    ("rv32", "small"): ((1_100_000, 1_400_000, 1_400_000, 2_000_000), _ANY, 24_576),
    ("rv32", "fast"): ((1_100_000, 520_000, 520_000, 1_000_000), _ANY, 65_536),
}
_PREPARED_CYCLES = {"avr": 3_300_000, "m0": 850_000, "m4": 190_000, "rv32": 520_000}
# qdsa_sign and qdsa_verify.
_QDSA_CYCLES = {
    ("avr", "small"): (7_200_000, 13_590_000),
    ("avr", "fast"): (3_710_000, 9_480_000),
    ("m0", "small"): (1_720_000, 3_227_000),
    ("m0", "fast"): (918_000, 2_304_000),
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
# With the checks, qDSA still fits in its paper's flash on the M0. On AVR only the unchecked build
# does, so the default is held to its present size.
for _cpu, _flash in {"avr": 19_600, "m0": QDSA_PUBLISHED["m0"].qdsa_flash}.items():
    LIMITS[_cpu, "small"] = replace(LIMITS[_cpu, "small"], qdsa_flash=_flash)
