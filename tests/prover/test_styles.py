"""Right code in other styles is proved, unless its map says something untrue."""

import pytest
from prover.programs import HERE, link

from pymukummer.targets.prover.algebra import facts
from pymukummer.targets.prover.verdicts import Outcome, UndecidedError

LIMBS = {"limbs": [26] * 5}
SIGNED = {**LIMBS, "limb_type": "int32"}
BUILDS = [
    *(("m4", level, "gcc") for level in ("-O0", "-Os", "-O3")),
    *(("rv32", level, "gcc") for level in ("-O1", "-O2")),
    ("m4", "-O2", "clang"),
]
BUILDS = [pytest.param(build, marks=[pytest.mark.slow] * (build[1] != "-Os")) for build in BUILDS]
PRODUCTS = {"by_rows": {}, "by_columns": {}, "karatsuba": {}, "unsaturated": LIMBS}


@pytest.mark.parametrize("build", BUILDS, ids=" ".join)
@pytest.mark.parametrize("symbol", PRODUCTS)
def test_a_compiled_product_is_proved(compiled, claim, symbol, build):
    elf = compiled("styles.c", *build)
    assert claim(elf, "field_mul", symbol, **PRODUCTS[symbol]).prove().startswith("for all inputs")


# The table of a map, and a change that makes it untrue.
TABLES = {
    "montgomery": ("field_mul", {**LIMBS, "montgomery": "2^130"}, {"montgomery": "2^128"}),
    "unsaturated": ("field_mul", LIMBS, {"limbs": [26, 26, 26, 25, 25]}),
    "signed_sub": ("field_sub", SIGNED, {"limb_type": "uint32"}),
    "hadamard": (
        "hadamard",
        {**SIGNED, "arguments": ["r", "v"], "coordinates": {"r": [1, 2, 3, -4]}},
        {"coordinates": {"r": [1, 2, 3, 4]}},
    ),
    "times_small": (
        "field_mul_small",
        {**LIMBS, "arguments": ["r", "a", "uint16 c"]},
        {"offset": {"c": 1}},
    ),
    "product": ("bigint_mul", {}, {"arguments": ["r[16:32] || r[0:16]", "a", "b"]}),
    "reduce": ("bigint_red", {"arguments": ["r", "wide"]}, {"top": "lazy = false"}),
    "by_rows": ("field_mul", {"aliased": True}, {"top": "lazy = false"}),
}


@pytest.mark.parametrize("symbol", TABLES)
def test_the_proof_follows_the_map(compiled, claim, symbol):
    elf, (operation, keys, change) = compiled("styles.c"), TABLES[symbol]
    assert claim(elf, operation, symbol, **keys).decide().outcome is Outcome.PROVED
    untrue = claim(elf, operation, symbol, **keys | change)
    assert untrue.decide().outcome is Outcome.REFUTED
    with pytest.raises(UndecidedError):
        untrue.prove()


def test_the_verdict_has_its_conditions_and_the_range(compiled, claim):
    elf = compiled("styles.c")
    assert claim(elf, "field_mul", "by_rows", aliased=True, elements_below="q").prove() == (
        "for all inputs below q, apart and in place; the output is below 2^127 + 2^8"
    )
    assert (
        "limbs are within their widths" in claim(elf, "field_mul", "unsaturated", **LIMBS).prove()
    )


def test_loose_limbs_are_proved_as_far_as_they_fit(compiled, claim):
    def proved(operation, symbol, **keys):
        return claim(compiled("styles.c"), operation, symbol, **keys).prove()

    assert proved("field_sub", "signed_sub", **SIGNED, spare_bits=1).endswith("and 2 spare bits")
    assert proved("field_mul", "unsaturated", **LIMBS, spare_bits=2).endswith("and 1 spare bits")
    with pytest.raises(UndecidedError):  # Eight times such a limb no longer fits a word.
        proved("field_mul", "unsaturated", **LIMBS, spare_bits=4)


@pytest.mark.parametrize(
    ("cpu", "symbol"),
    [
        ("m4", "additive"),
        ("m4", "additive_wide"),
        ("m4", "by_comparisons"),
        ("m0", "schoolbook"),  # It calls libgcc's product, which branches on a carry.
        pytest.param("m4", "two_levels", marks=pytest.mark.slow),
    ],
)
def test_a_field_product_is_proved_from_its_integer_product(compiled, claim, cpu, symbol):
    product = f'lazy = true\n[bigint_mul]\nsymbol = "{symbol}"\narguments = ["r", "a", "b"]'
    elf = compiled("karatsuba.c", cpu, "-O1")
    both = claim(elf, "field_mul", f"field_{symbol}", top=product)
    assert both.routine.callees[symbol].theorem().statement == "for all inputs"
    assert both.prove().startswith("for all inputs below 2^128")


def test_carries_that_come_from_logic_are_explained(compiled, claim):
    addition = claim(
        compiled("karatsuba.c", "m4", "-O1"), "field_add", "add_by_logic", elements_below="2^127"
    )
    assert addition.prove().startswith("for all inputs below 2^127")


@pytest.mark.slow
@pytest.mark.parametrize(
    "edit",
    [
        ("top = ca & cb;", "top = 0;"),
        ("top -= subtract(m, m, x + n, n);", "subtract(m, m, x + n, n);"),
    ],
)
def test_a_karatsuba_product_that_loses_a_carry_is_not_proved(claim, tmp_path, edit, monkeypatch):
    monkeypatch.setattr(facts, "MOST_SECONDS", 10)
    source = tmp_path / "spoilt.c"
    source.write_text((HERE / "karatsuba.c").read_text().replace(*edit))
    with pytest.raises(UndecidedError):
        claim(
            link(tmp_path / "spoilt.elf", "m4", source, "-O1", f"-I{HERE}"),
            "bigint_mul",
            "additive",
        ).prove()


@pytest.mark.slow
def test_an_inversion_need_not_follow_the_models_chain(compiled, claim):
    inversion = claim(compiled("styles.c"), "field_invert", "invert", ["r", "a"])
    assert inversion.prove().startswith("for all inputs")
