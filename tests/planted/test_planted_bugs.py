import pytest

from tools.planted.catalogue import FAULTS, KINDS
from tools.planted.matrix import LIMBS, PAGE, catches, line, sizes

from support import need


def test_the_catalogue_is_large_and_covers_every_kind():
    assert len({fault.name for fault in FAULTS}) == len(FAULTS) >= 60
    assert {fault.kind for fault in FAULTS} == KINDS.keys()


@pytest.mark.slow
def test_the_vectors_catch_every_fault_as_published_and_nothing_in_the_sound_library(rng):
    need("gcc")
    for limb_bits in LIMBS:
        assert not any(catches(None, limb_bits).values())
    # The other two columns are only for comparison, and each of their many misses runs every case.
    defaults, sample = ("Default vectors", "Without the slow ones"), rng.sample(FAULTS, 12)
    rows = {f: catches(f, columns=None if f in sample else defaults) for f in FAULTS}
    for name in defaults:
        assert [fault.name for fault, row in rows.items() if not row[name]] == []
    page = PAGE.read_text()
    shown = [page.partition(f"| {f.name} | ")[2].partition(" |\n")[0].split(" | ") for f in FAULTS]
    totals = [len(FAULTS) - column.count("missed") for column in zip(*shown, strict=True)]
    assert totals[:2] == [len(FAULTS)] * 2
    expected = [line(fault, row) for fault, row in rows.items()]
    expected += [
        sizes(),
        f"| **Caught, of {len(FAULTS)}** |" + "".join(f" **{n}** |" for n in totals),
    ]
    assert [text for text in expected if text not in page] == [], "run make generate-faults"
