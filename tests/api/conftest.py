import shutil

import pytest

from pymukummer.api import encryption

from support import ROOT


@pytest.fixture
def stored_keys(tmp_path, monkeypatch):
    """The current folder holds the first release's files, and new keys are cheap to encrypt."""
    shutil.copytree(ROOT / "tests" / "data" / "version-1", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(encryption, "_LOG2_COST", 4)
