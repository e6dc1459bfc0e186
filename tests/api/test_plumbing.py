"""Reading the text files that users hand to us."""

import pytest

from pymukummer import InputError
from pymukummer.plumbing.toml import read_table


@pytest.mark.parametrize("part", ["a", '"a.b"', "'a'", ' "\\"" '])
@pytest.mark.parametrize("form", ["{} = 1", "[{}]", "x = {{ {} = 1 }}"])
def test_a_key_of_many_parts_is_refused_before_it_is_parsed(tmp_path, part, form):
    path = tmp_path / "map.toml"
    path.write_text("version = 1\n" + form.format(".".join([part] * 20_000)))
    with pytest.raises(InputError, match=r"map\.toml:2: a dotted key may have at most 32 parts"):
        read_table(path, 2**20)
    path.write_text(f"# {'.' * 99}\ny = [{'1.5, ' * 99}]\n" + form.format(".".join([part] * 32)))
    assert len(read_table(path, 2**20)) == 2


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf_16_is_named(tmp_path, encoding):
    (path := tmp_path / "map.toml").write_text("version = 1\n", encoding)
    with pytest.raises(InputError, match="is UTF-16 text"):
        read_table(path, 100)
