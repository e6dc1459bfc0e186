"""Every figure that we quote from other people's work, with its source."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

SCHEME = ("dh_exchange", "keygen", "sign", "verify")
QDSA = ("qdsa_dh_exchange", "qdsa_keygen", "qdsa_sign", "qdsa_verify")
PREPARED = "verify_prepared"  # Only we have this: verification with a table for the key.
VERIFY_IMAGE = "verify_image"


@dataclass(frozen=True)
class Cost:
    cycles: int | None
    stack: int | None = None  # bytes


@dataclass(frozen=True)
class Figures:
    """One implementation's row in a table of costs, be it theirs or ours."""

    label: str
    basis: Literal["measured", "modelled", "published"]
    operations: dict[str, Cost]
    flash: int | None = None  # bytes
    caveat: str = ""  # The caveat says what makes this row unlike those beside it.
    qdsa_flash: int | None = None  # of qDSA alone, as `flash` is of μKummer alone

    @property
    def title(self) -> str:
        return f"{self.label}, {self.basis}" + (f" ({self.caveat})" if self.caveat else "")

    def cost(self, operation: str) -> Cost:
        return self.operations.get(operation, Cost(None))


def scheme_costs(
    cycles: Iterable[int | None], stack: Iterable[int | None] = (None,) * len(SCHEME)
) -> dict[str, Cost]:
    """Costs by operation, from figures in the order of SCHEME. Cycles of None are left out."""
    return {name: Cost(c, s) for name, c, s in zip(SCHEME, cycles, stack, strict=True) if c}


# The μKummer paper: Renes, Schwabe, Smith and Batina (2016).

PAPER_CPUS = ("avr", "m0")
PAPER_BITS = 251  # the length of its ladder

# M, S, mc, a, s, neg and I, from Tables 2 and 3 and §3.1.
PAPER_COUNTS = {
    "field_mul": (1, 0, 0, 0, 0, 0, 0),
    "field_sqr": (0, 1, 0, 0, 0, 0, 0),
    "field_mul_small": (0, 0, 1, 0, 0, 0, 0),
    "field_add": (0, 0, 0, 1, 0, 0, 0),
    "field_sub": (0, 0, 0, 0, 1, 0, 0),
    "invert": (10, 126, 0, 0, 0, 0, 0),
    "powminhalf": (11, 125, 0, 0, 0, 0, 0),
    "sqrtinv": (15, 126, 0, 0, 0, 1, 0),
    "hadamard": (0, 0, 0, 4, 4, 0, 0),
    "add": (28, 2, 0, 11, 24, 0, 1),
    "project": (8, 1, 4, 7, 8, 0, 0),
    "wrap": (7, 0, 0, 0, 0, 0, 1),
    "unwrap": (4, 0, 0, 0, 0, 0, 0),
    "xadd": (14, 4, 4, 12, 12, 0, 0),
    "xdbladd": (7, 12, 12, 16, 16, 0, 0),
    "recover_general": (77, 8, 0, 19, 10, 3, 1),
    "fast2gen_partial": (11, 0, 0, 9, 0, 0, 0),
    "fast2gen_full": (15, 0, 0, 12, 0, 0, 0),
    "recover": (139, 12, 4, 70, 22, 5, 1),
    "compress": (3, 1, 0, 2, 2, 0, 0),
    "decompress": (46, 255, 0, 17, 12, 6, 0),
}

# On each of PAPER_CPUS, from Tables 1 to 3 and Algorithms 7 and 13.
PAPER_CYCLES = {
    "field_mul": (1_952, 502),
    "field_sqr": (1_469, 353),
    "field_mul_small": (569, 83),
    "field_add": (400, 62),
    "field_sub": (401, 66),
    "invert": (169_881, 46_091),
    "powminhalf": (169_881, 46_294),
    "sqrtinv": (178_041, 48_593),
    "add": (228_552, 62_886),
    "project": (20_205, 5_667),
    "wrap": (182_251, 49_609),
    "unwrap": (7_297, 2_027),
    "xadd": (34_774, 9_598),
    "xdbladd": (36_706, 9_861),
    "recover_general": (318_910, 88_414),
    "fast2gen_partial": (21_339, 6_110),
    "fast2gen_full": (29_011, 8_333),
    "recover": (447_176, 124_936),
    "compress": (8_016, 2_186),
    "decompress": (386_524, 106_013),
    "ladder": (9_513_536, 2_633_662),
    "jacobian_scalarmult": (9_968_127, 2_709_401),
    "keygen": (10_206_181, 2_774_087),
    "sign": (10_404_033, 2_865_351),
    "verify": (16_240_510, 4_453_978),
    "dh_exchange": (9_739_059, 2_644_604),
}

PAPER_STACK = {"avr": (429, 812, 926, 992), "m0": (584, 1056, 1360, 1432)}


def _paper(cpu: str, flash: int) -> Figures:
    cycles = (PAPER_CYCLES[name][PAPER_CPUS.index(cpu)] for name in SCHEME)
    return Figures("μKummer paper", "published", scheme_costs(cycles, PAPER_STACK[cpu]), flash)


def _exchange(
    label: str, cycles: int, stack: int | None = None, flash: int | None = None, caveat: str = ""
) -> Figures:
    return Figures(label, "published", {"dh_exchange": Cost(cycles, stack)}, flash, caveat)


_BARE = "a bare scalar multiplication"

# Curve25519 (Düll et al.), P-256 (Wenger et al.) and Ed25519 (Nascimento et al.) are as the μKummer
# paper's Tables 4 to 6 give them. FourQ is by Liu et al. (2017), but on the M0 by Zhang et al.
# (2018). do255e is by Pornin, and the M4's X25519 by Lenngren.
PUBLISHED: dict[str, tuple[Figures, ...]] = {
    "avr": (
        _paper("avr", 20_242),
        Figures(
            "FourQ",
            "published",
            scheme_costs((6_886_400, None, 5_174_800, 11_003_800)),
            33_372,
            "on an ATxmega, with IAR",
        ),
        _exchange("Curve25519", 13_900_397, 494, 17_710, _BARE),
        Figures(
            "Ed25519",
            "published",
            scheme_costs((None, None, 19_047_706, 30_776_942), (None, None, 1473, 1226)),
        ),
        _exchange("P-256", 34_930_000, 590, 16_112, _BARE),
    ),
    "m0": (
        _paper("m0", 19_606),
        _exchange("FourQ", 1_972_000, caveat=_BARE),
        Figures(
            "do255e",
            "published",
            scheme_costs((2_616_600, 1_422_257, 1_502_127, 3_255_070)),
            caveat="on an M0+",
        ),
        _exchange("Curve25519", 3_589_850, 548, 7_900, _BARE),
        _exchange("P-256", 10_730_000, 540, 7_168, _BARE),
    ),
    "m4": (
        _exchange("X25519", 476_275, caveat="with the FPU's registers"),
        _exchange("X25519", 548_873),
        Figures("do255e", "published", scheme_costs((492_927, 270_235, 316_991, 558_732))),
        _exchange("FourQ", 496_000, caveat="rounded"),
    ),
}

# The qDSA paper: Renes and Smith (2017).

# It counts no additions. Its square root is priced here as the μKummer paper's 11M + 125S.
QDSA_COUNTS = {
    "qdsa_compress": {"M": 8, "S": 5, "mc": 12, "I": 1},
    "qdsa_decompress": {"M": 10 + 11, "S": 9 + 125, "mc": 18},
    "qdsa_check": {"M": 76, "S": 8, "mc": 88},
}

QDSA_PUBLISHED = {
    cpu: Figures(
        "qDSA paper", "published", {"qdsa_sign": sign, "qdsa_verify": verify}, qdsa_flash=flash
    )
    for cpu, sign, verify, flash in (
        ("avr", Cost(10_477_347, 417), Cost(20_423_937, 609), 17_880),
        ("m0", Cost(2_908_215, 580), Cost(5_694_414, 808), 18_064),
    )
}

# The FPGA paper: Koppermann, De Santis, Heyszl and Sigl, Tables 4 and 6.

FPGA_CYCLES = {"scalarmult": 11_330, "ladder step": 41}  # for a pair of them, interleaved
FPGA_MHZ = 138.7  # of one core

# DSP48E1s, LUTs, registers and block RAMs on a Zynq-7020, after routing by Vivado 2017.2.
FPGA_RESOURCES = {"core": (49, 8_764, 6_852, 0), "cluster": (196, 35_015, 27_300, 0)}

# Avanzi (2003). His times are microseconds on a 1 GHz Athlon.

# Table 1: for each library, the times of a product m, a reduction R and an inversion I, in a field
# of each of these sizes. "gmp-simplified" is gmp 4.1 without its assembly routines.
AVANZI_FIELD_BITS = (32, 48, 64, 96, 128, 160, 192, 224, 256)
AVANZI_WORD_COSTS = {
    "nuMONGO": {
        "m": (0.0071, 0.0223, 0.0386, 0.054, 0.098, 0.153, 0.23, 0.302, 0.409),
        "R": (0.0267, 0.0573, 0.0618, 0.092, 0.153, 0.214, 0.306, 0.382, 0.489),
        "I": (0.63, 1.75, 1.95, 4.89, 8.2, 12.3, 17.8, 25.1, 31.8),
    },
    "gmp": {
        "m": (0.094, 0.155, 0.16, 0.206, 0.238, 0.308, 0.354, 0.44, 0.508),
        "R": (0.234, 0.419, 0.423, 0.65, 0.81, 0.986, 1.154, 1.264, 1.528),
        "I": (2.53, 4.74, 6.41, 9.77, 13.3, 17.2, 21.26, 25.84, 29.6),
    },
    "gmp-simplified": {
        "m": (0.106, 0.287, 0.315, 0.501, 0.728, 1.02, 1.404, 1.832, 2.268),
        "R": (0.247, 0.411, 0.46, 0.682, 0.934, 1.266, 1.742, 2.196, 2.664),
        "I": (3.15, 5.65, 7.57, 12.3, 17.72, 23.12, 29.08, 36.2, 42.64),
    },
}

# Tables 2 and 4: I, m, s and R for doubling, addition and mixed addition, in each genus and
# system of coordinates. For genus 3, m is the paper's m + s.
AVANZI_COUNTS: dict[tuple[int, str], tuple[tuple[int, int, int | None, int], ...]] = {
    (1, "A"): ((1, 2, 2, 4), (1, 2, 1, 3)),
    (1, "P"): ((0, 7, 5, 10), (0, 12, 2, 13), (0, 9, 2, 10)),
    (1, "J"): ((0, 4, 6, 8), (0, 12, 4, 16), (0, 8, 3, 11)),
    (1, "Jc"): ((0, 5, 6, 9), (0, 11, 3, 14), (0, 8, 3, 11)),
    (1, "Jm"): ((0, 4, 4, 8), (0, 13, 6, 19), (0, 9, 5, 14)),
    (2, "A"): ((1, 22, 5, 22), (1, 22, 3, 18)),
    (2, "P"): ((0, 38, 6, 38), (0, 45, 5, 42), (0, 40, 3, 33)),
    (2, "N"): ((0, 34, 7, 37), (0, 47, 7, 50), (0, 36, 5, 37)),
    (3, "A"): ((1, 71, None, 57), (1, 76, None, 55)),
}

GROUP_BITS = (128, 144, 160, 192, 224, 256, 320, 512)

# Table 7: a scalar multiplication at each of GROUP_BITS, by the binary method, NAF and the best
# wNAF. Genus 1 stops at 256 bits.
AVANZI_TIMES: dict[tuple[int, str], tuple[tuple[int, ...], ...]] = {
    (1, "affine"): (
        (1792, 2784, 3340, 5783, 9270, 13419),
        (1575, 2466, 2980, 5153, 8211, 12087),
        (1454, 2272, 2704, 4685, 7389, 10755),
    ),
    (1, "projective"): (
        (672, 980, 1168, 1915, 2826, 4295),
        (599, 880, 1105, 1717, 2528, 3836),
        (579, 852, 1012, 1643, 2509, 3558),
    ),
    (1, "jacobian"): (
        (603, 884, 1056, 1775, 2539, 3897),
        (541, 792, 940, 1532, 2242, 3479),
        (507, 750, 920, 1430, 2110, 3161),
    ),
    (1, "chudnovsky"): (
        (632, 946, 1132, 1880, 2734, 4154),
        (670, 846, 996, 1630, 2375, 3658),
        (541, 804, 972, 1523, 2281, 3431),
    ),
    (1, "modified"): (
        (608, 892, 1076, 1787, 2621, 3936),
        (515, 768, 914, 1525, 2220, 3399),
        (489, 700, 849, 1383, 2045, 3089),
    ),
    (2, "affine"): (
        (990, 1780, 2080, 2671, 4884, 5776, 11675, 42463),
        (907, 1570, 1940, 2399, 4365, 5205, 10325, 38457),
        (820, 1440, 1720, 2162, 3920, 4662, 9270, 33709),
    ),
    (2, "projective"): (
        (1073, 1550, 1820, 2174, 4095, 4718, 9225, 31928),
        (966, 1370, 1620, 1945, 3677, 4245, 8275, 28219),
        (906, 1290, 1533, 1766, 3339, 3848, 7370, 25104),
    ),
    (2, "new"): (
        (1051, 1500, 1720, 2075, 3891, 4432, 8600, 29981),
        (946, 1300, 1510, 1846, 3447, 3945, 7250, 26468),
        (867, 1210, 1410, 1667, 3085, 3521, 6850, 23323),
    ),
    (3, "affine"): (
        (2332, 2612, 4700, 5653, 5670, 6820, 13220, 47843),
        (1936, 2160, 3807, 4577, 5060, 6008, 11720, 42348),
        (1604, 1808, 2792, 3538, 4530, 5343, 10280, 36209),
    ),
}

# Section 3: by how many percent genus 2 is slower than genus 1, as the text has it.
AVANZI_GAPS = {192: 17, 256: 12}

# Table 8 is with gmp, and Table 9 with nuMONGO but without lazy reduction. Both are by the binary
# method, at each of these sizes of group. Genus 1 stops at 256 bits.
AVANZI_BINARY_BITS = (160, 192, 256, 320, 512)
AVANZI_BINARY_TIMES: dict[int, dict[tuple[int, str], tuple[int, ...]]] = {
    8: {
        (1, "affine"): (5468, 8305, 15354),
        (1, "projective"): (4306, 5845, 9160),
        (1, "jacobian"): (3775, 5400, 8878),
        (1, "chudnovsky"): (4029, 5750, 9670),
        (1, "modified"): (3750, 5182, 9075),
        (2, "affine"): (9292, 12082, 18873, 29500, 72090),
        (2, "projective"): (12150, 14961, 23442, 32212, 81586),
        (2, "new"): (11349, 13278, 20400, 28930, 74389),
        (3, "affine"): (19799, 22452, 40390, 59691, 129541),
    },
    9: {
        (1, "affine"): (3396, 5946, 13638),
        (1, "projective"): (1224, 2094, 4592),
        (1, "jacobian"): (1120, 1897, 4095),
        (1, "chudnovsky"): (1182, 2001, 4354),
        (1, "modified"): (1096, 1816, 4036),
        (2, "affine"): (2220, 2880, 6253, 11832, 44596),
        (2, "projective"): (1967, 2393, 4930, 9625, 33915),
        (2, "new"): (1770, 2267, 4493, 8772, 31073),
        (3, "affine"): (5961, 7138, 7290, 13959, 49977),
    },
}


def avanzi_times(table: int, genus: int, system: str) -> dict[str, dict[int, int]]:
    """One system's rows of Table 7, 8 or 9, by recoding and by the bits of the group."""
    if table == 7:
        rows = zip(("binary", "naf", "wnaf"), AVANZI_TIMES[genus, system], strict=True)
        return {name: dict(zip(GROUP_BITS, row, strict=False)) for name, row in rows}
    row = AVANZI_BINARY_TIMES[table][genus, system]
    return {"binary": dict(zip(AVANZI_BINARY_BITS, row, strict=False))}
