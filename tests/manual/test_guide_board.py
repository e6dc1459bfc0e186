"""docs/guide/board.md, followed on a simulated Uno."""

from xml.etree import ElementTree

from manual.walking import walk

from support import manual, need


def test_the_guide_to_validating_a_board(tmp_path, monkeypatch):
    need("make", "avr-gcc")
    monkeypatch.delenv("PORT", raising=False)
    walk(manual("guide/board.md"), tmp_path)
    results = ElementTree.parse(tmp_path / "results.xml")
    assert results.findall(".//testcase") and not results.findall(".//failure")
    assert "in simulation" in (tmp_path / "results.html").read_text("utf-8")
