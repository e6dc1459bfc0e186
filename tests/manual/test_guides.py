"""Each guide can be finished from its text alone."""

from manual.walking import walk

from support import manual


def test_exploring_the_mathematics(tmp_path):
    walk(manual("guide/mathematics.md"), tmp_path)
