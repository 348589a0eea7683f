"""The programs that `make test-deploy` installs."""

import asyncio
import os
import subprocess

from tests.support.processes import ROOT, clean_environment

TOOLS = ROOT / ".tools"
DEPLOY = ROOT / "deploy"
MONITORING = DEPLOY / "kubernetes" / "components" / "monitoring" / "config"
PROMTOOL = TOOLS / "promtool" / "bin" / "promtool"


def tool(name):
    return TOOLS / "cluster" / "bin" / name


def with_programs_of(folder, **settings):
    """An environment in which a script finds them first."""
    return clean_environment(**settings) | {"PATH": f"{folder}:{os.environ['PATH']}"}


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
