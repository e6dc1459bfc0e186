import json
import re
from random import Random
from xml.etree import ElementTree

import pytest

from pymukummer.errors import InputError
from pymukummer.generic import Curve, counting
from pymukummer.generic.comparison import gap, model, plot, table, word_costs
from pymukummer.generic.group import SYSTEMS, Group
from pymukummer.generic.montgomery import MontgomeryCurveField
from pymukummer.generic.recoding import RECODINGS, recode
from pymukummer.oracle.cantor import Divisor, Jacobian

from support import ROOT, cli, manual

CYCLES = (
    'version = 1\nunit = "<cycles>"\n[bits.128]\nm = 10\ns = 7\nR = 5\nI = 900\na = 1\nmc = 2\n'
)


def test_a_count_differs_from_the_paper_only_downwards_and_with_a_reason():
    rows = counting.tables()
    assert len(rows) == 14 + 10
    for row in rows:
        counted = row.counted | {"m+s": row.counted["m"] + row.counted["s"]}
        differs = any(counted[symbol] != n for symbol, n in row.printed.items())
        assert differs == bool(row.explanation), row.name
        assert not (differs and row.name.startswith("genus1"))
        assert counted["I"] == row.printed["I"]
        assert counted["R"] <= row.printed["R"]
        assert counted["m+s"] <= sum(row.printed.get(symbol, 0) for symbol in ("m", "s", "m+s"))


@pytest.mark.parametrize("genus", SYSTEMS)
def test_the_modelled_counts_are_those_of_a_real_multiplication_on_words(genus):
    rng = Random(genus)
    curve = Curve.random(genus, 48, rng)
    J, P, k = Jacobian(curve.p, curve.f), curve.random_point(rng), rng.getrandbits(40)
    for system in SYSTEMS[genus]:
        for recoding in RECODINGS:
            F, digits = MontgomeryCurveField(curve.p, curve.f), recode(k, recoding, 3)
            D = Divisor(P.u, P.v)
            assert Group(J, F, system).multiply(digits, D) == J.multiply(k, D)
            modelled = model.field_operations(system, model.steps(digits))
            assert all(F.counts[symbol] == modelled[symbol] for symbol in counting.SYMBOLS)
            # The model leaves out the g negations that go with a negative digit.
            assert F.counts["a"] == modelled["a"] + genus * sum(d < 0 for d in digits)


def test_compare_redoes_table_7_and_adds_the_ladder(tmp_path):
    done = cli("compare", "--json", tmp_path / "c.json", "--plot", tmp_path / "c.svg")
    assert done.returncode == 0
    report = json.loads((tmp_path / "c.json").read_text())
    assert len(report["entries"]) == 15 * 6 + 12 * 8
    for entry in report["entries"]:
        assert f"{entry['modelled']:,.0f}" in done.stdout
        if entry["group_bits"] == 256:
            assert 0.7 < entry["modelled"] / entry["published"] <= 1
    ladder = report["kummer"][0]
    assert (ladder["counts"]["s"], ladder["counts"]["m"]) == (256 * 12, 256 * 7 + 11)
    products = 256 * 19 + 11 + 256 * 12 / 4
    assert ladder["modelled"] == pytest.approx(products * (0.098 + 0.153) + 8.2)
    labels = ElementTree.parse(tmp_path / "c.svg").getroot().itertext()
    assert f"{ladder['modelled']:,.0f}" in labels


def test_compare_takes_a_users_costs(tmp_path):
    (tmp_path / "mine.toml").write_text("\ufeff" + CYCLES, newline="\r\n")
    options = "--word-costs", "mine.toml", "--json", "c.json", "--plot", "c.svg"
    done = cli("compare", *options, cwd=tmp_path)
    assert done.returncode == 0
    assert re.search(r"paper +990 +1,780 .* 42,463\n", done.stdout)  # Table 7, at every size
    assert re.search(r"inversion +I +0.63 ", done.stdout)  # Table 1
    assert "<circle" not in (tmp_path / "c.svg").read_text()  # his µs are not on our axis
    report = json.loads((tmp_path / "c.json").read_text())
    prices = {"m": 10, "s": 7, "R": 5, "I": 900, "a": 1, "mc": 2}
    for entry in report["entries"] + report["kummer"]:
        assert entry["group_bits"] <= 128 * entry["genus"]
        total = sum(prices[symbol] * n for symbol, n in entry["counts"].items())
        assert entry["modelled"] == pytest.approx(total)
    assert "<cycles>" in ElementTree.parse(tmp_path / "c.svg").getroot().itertext()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version = 1", "version = 2", "version = 1"),
        ("R = 5", "r = 5", "must have m, R and I"),
        ("R = 5", "R = nan", "number from 0"),
        ("R = 5", 'R = "5"', "number from 0"),
        ("R = 5", "R = 5,5", "TOML"),
        ("m = 10", "m = 0", "above 0"),
        ("bits.128", "bits.big", "size"),
        ("bits.128", "bits.64", "128 bits or more"),
        ("<cycles>", "\\u001b[2J", "unit"),
    ],
)
def test_a_bad_file_of_costs_is_named(tmp_path, old, new, cause):
    path = tmp_path / "mine.toml"
    path.write_text(CYCLES.replace(old, new))
    with pytest.raises(InputError, match=cause):
        model.compare(word_costs.read(path))


def test_the_manual_shows_the_current_plot_and_ratios():
    comparison, page = (
        model.compare(),
        manual("reference/mathematics.md", "Any curve of genus 1, 2 or 3"),
    )
    assert (ROOT / "docs/reference/compare.svg").read_text() == plot.svg(comparison), (
        "run make generate-comparison"
    )
    for genus in 1, 2:
        best = min(
            e.modelled for e in comparison.entries if (e.genus, e.group_bits) == (genus, 256)
        )
        assert f"{best / comparison.kummer[0].modelled:.2f} times" in page


def test_the_manual_has_the_gaps_that_are_printed():
    page = manual("reference/mathematics.md", "Any curve of genus 1, 2 or 3")
    *_, published = rows = gap.gaps(model.compare())
    assert len(rows) == 4
    for basis, by_bits in rows:
        assert f"| {basis.strip()} | {by_bits[192]:.0%} | {by_bits[256]:.0%} |" in page
    # The paper's own percentages are the same times, over the other denominator.
    assert [round(100 * x / (1 + x)) for x in published.by_bits.values()] == [17, 12]


def test_gmp_is_priced_by_table_1_and_shown_beside_table_8():
    comparison = model.compare(word_costs.TABLE_1["gmp"])
    (entry,) = (
        e
        for e in comparison.entries
        if (e.label, e.recoding, e.group_bits) == ("genus 2 new", "binary", 256)
    )
    n = entry.counts
    assert entry.modelled == pytest.approx(
        0.238 * (n["m"] + n["s"]) + 0.81 * n["R"] + 13.3 * n["I"]
    )
    assert entry.published == 20_400
    assert "Table 8" in table.text(comparison)


def test_without_lazy_reduction_every_product_is_reduced():
    lazy, eager = model.compare(), model.compare(lazy=False)
    for fast, slow in zip(lazy.entries, eager.entries, strict=True):
        assert slow.counts["R"] == pytest.approx(slow.counts["m"] + slow.counts["s"], abs=0.01)
        if fast.recoding == "binary":
            assert slow.counts["m"] == fast.counts["m"]
            assert (slow.counts["a"] < fast.counts["a"]) == (slow.counts["R"] > fast.counts["R"])
    *_, genus_3 = model.lazy_gains(eager)
    assert genus_3.published[256] == 7290 / 6820 - 1
    assert 0.1 < genus_3.modelled[256] < 0.3
