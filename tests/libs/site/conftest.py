import shutil
from pathlib import Path

import pytest

import bura_site


@pytest.fixture
def folder(tmp_path):
    """A copy of the starter."""
    return shutil.copytree(Path(bura_site.__file__).with_name("starter"), tmp_path / "site")
