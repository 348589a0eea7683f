"""The mutants run only before a release, so this tells sooner when what one patches has moved."""

import subprocess
import sys

import pytest

from tests.support.processes import ROOT

pytestmark = pytest.mark.extended


def test_every_safeguard_can_still_be_taken_out():
    program = "from tests.chaos.mutant import MUTATIONS\nfor each in MUTATIONS.values(): each()"
    run = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
