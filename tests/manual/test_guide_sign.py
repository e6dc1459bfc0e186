"""The guide to signing can be finished from its text alone, and the page on keys is true."""

import pytest
from manual.walking import assert_shows, shell, walk

from pymukummer import SigningKey

from support import ROOT, manual


def test_signing_verifying_and_deriving(tmp_path):
    walk(manual("guide/sign.md"), tmp_path)


def test_the_examples_on_keys(tmp_path):
    walk(manual("reference/keys.md"), tmp_path)
    shown = manual("reference/formats.md", "Keys and signatures").split("```\n")[1]
    assert (tmp_path / "imported.key").read_text() == shown
    assert SigningKey.load(tmp_path / "imported.key").private_bytes_raw() == bytes(range(32))


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("sign_and_verify", "1.2 is accepted\n1.3 is refused"),
        pytest.param("signed_image", "image: accepted\ncopy: refused", marks=pytest.mark.slow),
    ],
)
def test_an_example_runs(name, shown):
    done = shell(f"python examples/{name}.py", ROOT)
    assert done.returncode == 0, done.stdout
    assert_shows(shown, done.stdout)
