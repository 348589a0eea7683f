"""The programs that `make test-deploy` installs."""

import asyncio
import subprocess

from tests.support.processes import ROOT

TOOLS = ROOT / ".tools"
DEPLOY = ROOT / "deploy"
MONITORING = DEPLOY / "kubernetes" / "components" / "monitoring" / "config"
PROMTOOL = TOOLS / "promtool" / "bin" / "promtool"


def tool(name):
    return TOOLS / "cluster" / "bin" / name


async def attempt(*command, stdin="", **options):
    """Off the event loop, on which the node and the players must go on running."""
    return await asyncio.to_thread(
        subprocess.run,
        list(map(str, command)),
        input=stdin,
        capture_output=True,
        text=True,
        **options,
    )


async def output_of(*command, **options):
    done = await attempt(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
