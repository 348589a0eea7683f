"""Keeps what a failed run found, with every process's log, where no later run will delete it."""

import shutil
import sys
import tempfile
import time
import traceback
from contextlib import contextmanager
from pathlib import Path

from tests.support.processes import ROOT

KEPT = ROOT / "chaos-failures"


@contextmanager
def kept_on_failure(folder, plan, findings, into=KEPT):
    """A run with a safeguard taken out is meant to find faults, and fails if it finds none."""
    try:
        yield
    except BaseException:
        _keep(folder, plan, findings, into, traceback.format_exc())
        raise
    if findings.is_clean == bool(plan.without):
        _keep(folder, plan, findings, into)


def _keep(folder, plan, findings, into, error=""):
    into.mkdir(exist_ok=True)
    kept = Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%dT%H%M%S-"), dir=into))
    for log in folder.rglob("*log"):
        if log.is_file():
            shutil.copy(log, kept / "-".join(log.relative_to(folder).parts))
    found = [f"{kind}: {each}" for kind, faults in findings.faults.items() for each in faults]
    (kept / "findings.txt").write_text(report := "\n".join([repr(plan), *found, error]))
    print(report, f"The findings and the logs are kept in {kept}", sep="\n", file=sys.stderr)
