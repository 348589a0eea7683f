"""make chaos: plays through faults on each Redis layout, and exits 1 if any promise was broken."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

import numpy as np
import uvloop

from tests.chaos.mutant import MUTATIONS
from tests.chaos.run import Report, run
from tests.support.redis_servers import LAYOUTS

parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--tables", type=int, default=220)
parser.add_argument("--faults", type=int, default=34, help="on each layout")
parser.add_argument("--layout", choices=LAYOUTS, action="append")
parser.add_argument("--without", choices=MUTATIONS, help="take a safeguard out")
parser.add_argument("--keep", type=Path, help="a new folder in which to keep the logs")
arguments = parser.parse_args()
sys.stdout.reconfigure(line_buffering=True)


async def run_all(report, folder):
    for layout in arguments.layout or LAYOUTS:
        await run(
            report,
            folder / layout,
            layout,
            arguments.seed,
            arguments.tables,
            arguments.faults,
            arguments.without,
        )


report = Report()
with tempfile.TemporaryDirectory() as scratch:
    uvloop.run(run_all(report, (arguments.keep or Path(scratch)).absolute()))
print(f"\n{report.faults.total()} faults: {dict(report.faults)}")
print(f"tables playing at each: at least {min(report.tables_at_each_fault)}")
print(f"checked: {dict(report.findings.counts)}")
if report.pauses:
    p50, p99, most = np.percentile(report.pauses, [50, 99, 100])
    print(
        f"pause after a table replica is killed, over {len(report.pauses)} seats that it touched:"
    )
    print(f"  p50 {p50:.2f} s, p99 {p99:.2f} s, longest {most:.2f} s")
for kind, faults in report.findings.faults.items():
    print(f"{kind}: {len(faults)}", *(f"    {fault[:300]}" for fault in faults[:5]), sep="\n")
sys.exit(0 if report.findings.is_clean else 1)
