"""The baseline that `make breaking` compares the API with."""

import shutil
import sys
from pathlib import Path

from tests.deploy.tools import attempt
from tests.support.processes import ROOT


async def test_a_renamed_call_is_caught(tmp_path):
    shutil.copytree(ROOT / "proto", tmp_path, dirs_exist_ok=True)
    table = tmp_path / "bura" / "v1" / "table.proto"
    table.write_text(table.read_text().replace("rpc Resign(", "rpc GiveUp("))
    buf = Path(sys.executable).with_name("buf")
    done = await attempt(buf, "breaking", ".", "--against", "baselines/0.1.0.binpb", cwd=tmp_path)
    assert done.returncode
    assert '"Resign"' in done.stdout
