"""Published costs on the two CPUs, and the limits that our firmware is held to."""

from .results import Cost, Figures

SCHEME = ("dh_exchange", "keygen", "sign", "verify")

_Four = tuple[int | None, int | None, int | None, int | None]
_PAPER_STACK: dict[str, _Four] = {"avr": (429, 812, 926, 992), "m0": (584, 1056, 1360, 1432)}
_FAST_STACK = (1500, 1500, 1500, 1500)


def _costs(cycles: _Four, stack: _Four = (None, None, None, None)) -> dict[str, Cost]:
    return {name: Cost(c, s) for name, c, s in zip(SCHEME, cycles, stack, strict=True) if c}


# Renes, Schwabe, Smith and Batina (2016); FourQ by Liu et al. (2017) and Zhang et al. (2018).
PUBLISHED: dict[str, tuple[Figures, ...]] = {
    "avr": (
        Figures("μKummer paper", "published",
            _costs((9_739_059, 10_206_181, 10_404_033, 16_240_510), _PAPER_STACK["avr"]), 20_242),
        Figures("FourQ", "published", _costs((6_886_400, None, 5_174_800, 11_003_800)), 33_372),
    ),
    "m0": (
        Figures("μKummer paper", "published",
            _costs((2_644_604, 2_774_087, 2_865_351, 4_453_978), _PAPER_STACK["m0"]), 19_606),
        Figures("FourQ", "published", _costs((1_972_000, None, None, None))),
    ),
}  # fmt: skip

LIMITS: dict[tuple[str, str], Figures] = {
    ("avr", "small"): Figures("small", "limit",
        _costs((7_600_000, 8_400_000, 8_400_000, 13_000_000), _PAPER_STACK["avr"]), 20_242),
    ("avr", "fast"): Figures("fast", "limit",
        _costs((7_600_000, 4_500_000, 4_500_000, 9_500_000), _FAST_STACK), 65_536),
    ("m0", "small"): Figures("small", "limit",
        _costs((2_150_000, 2_350_000, 2_350_000, 3_700_000), _PAPER_STACK["m0"]), 19_606),
    ("m0", "fast"): Figures("fast", "limit",
        _costs((2_150_000, 1_350_000, 1_350_000, 2_700_000), _FAST_STACK), 49_152),
}  # fmt: skip
