"""make chaos: plays through faults on each Redis layout, and exits 1 if any promise was broken."""

import argparse
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

import numpy as np
import uvloop

from tests.chaos.checker import Findings
from tests.chaos.failures import kept_on_failure
from tests.chaos.mutant import MUTATIONS
from tests.chaos.pauses import pauses_after_kills
from tests.chaos.plan import Plan
from tests.chaos.run import play
from tests.support.redis_servers import LAYOUTS

parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--tables", type=int, default=12)
parser.add_argument("--contestants", type=int, default=9, help="bots in tournaments")
parser.add_argument("--faults", type=int, default=334, help="on each layout")
parser.add_argument("--overlap", type=int, default=8, help="faults at once, at most")
parser.add_argument("--think", type=float, default=Plan().think, help="seconds a move")
parser.add_argument("--layout", choices=LAYOUTS, action="append", dest="layouts")
parser.add_argument("--sqlite", action="store_false", dest="postgresql")
parser.add_argument("--without", choices=MUTATIONS, help="take a safeguard out")
parser.add_argument(
    "--keep", type=Path, help="a new folder in which to keep the logs even of a clean run"
)
options = vars(parser.parse_args())
layouts, keep = options.pop("layouts") or LAYOUTS, options.pop("keep")
sys.stdout.reconfigure(line_buffering=True)

findings, faults, pauses = Findings(), [], []


async def run_all(folder):
    for layout in layouts:
        with kept_on_failure(folder / layout, plan := Plan(layout, **options), findings):
            findings.check_run(evidence := await play(plan, folder / layout))
        faults.extend(evidence.faults)
        pauses.extend(pauses_after_kills(evidence))


with tempfile.TemporaryDirectory() as scratch:
    uvloop.run(run_all((keep or Path(scratch)).absolute()))
overlapping = sum(any(map(fault.overlaps, faults)) for fault in faults)
print(f"\n{len(faults)} faults, of which {overlapping} overlapped another")
print(f"by kind: {dict(Counter(fault.kind for fault in faults))}")
if playing := [fault.tables_playing for fault in faults]:
    print(f"tables playing at each: at least {min(playing)}, median {np.median(playing):g}")
print(f"checked: {dict(findings.counts)}")
if pauses:
    p50, p99, most = np.percentile(pauses, [50, 99, 100])
    print(f"pause after a table replica is killed, over {len(pauses)} seats that it touched:")
    print(f"  p50 {p50:.2f} s, p99 {p99:.2f} s, longest {most:.2f} s")
for kind, found in findings.faults.items():
    print(f"{kind}: {len(found)}", *(f"    {each[:300]}" for each in found[:10]), sep="\n")
sys.exit(0 if findings.is_clean else 1)
