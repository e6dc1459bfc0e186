"""The walk through a page fails when the page is wrong."""

import pytest
from manual.walking import walk

RIGHT = """Save this as `two`:

```text
a
b
```

```console
$ cat two
a
b
$ grep c two
$ echo $?
1
```

```python
assert open("two").read() == "a\\nb\\n"
```
"""


def test_a_right_page_passes(tmp_path):
    walk(RIGHT, tmp_path)
    assert (tmp_path / "two").exists()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("two\na\nb", "two\nb\na"),
        ("two\na\nb", "two\na\nc"),
        ("$ echo $?\n1\n", ""),
        ("$?\n1", "$?\n2"),
        ("== ", "!= "),
        ("```python", "```sh\nfalse\ntrue\n```\n\n```python"),
    ],
)
def test_a_wrong_page_fails(tmp_path, old, new):
    assert old in RIGHT
    with pytest.raises(AssertionError):
        walk(RIGHT.replace(old, new), tmp_path)
