"""A `docker` for the upgrade script, whose Compose commands the tests' engine carries out."""

import argparse
import asyncio
import json
import sys
import tempfile
from pathlib import Path

from tests.deploy.tools import DEPLOY, attempt, output_of, tool, with_programs_of

_DOCKER = """#!{python}
import json, socket, sys
with socket.create_connection(("127.0.0.1", {port})) as engine:
    engine.sendall(json.dumps(sys.argv[1:]).encode() + b"\\n")
    status, printed = json.load(engine.makefile())
print(printed, end="")
sys.exit(status)
"""


def _parser():
    parser = argparse.ArgumentParser(exit_on_error=False)
    parser.add_argument("plugin", choices=["compose"])
    for option in ("-f", "--env-file"):
        parser.add_argument(option, type=lambda path: Path(path).resolve())
    parser.add_argument("--profile", action="append", default=[])
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("build")
    commands.add_parser("down").add_argument("--remove-orphans", action="store_true")
    commands.add_parser("up").add_argument("-d", action="store_true", required=True)
    run = commands.add_parser("run")
    for flag in ("--rm", "-T"):
        run.add_argument(flag, action="store_true")
    run.add_argument("words", nargs=argparse.REMAINDER)
    return parser


async def _carry_out(words, engine, project):
    asked = _parser().parse_args(words)
    assert (asked.f, asked.env_file) == (project.file.resolve(), project.env_file.resolve())
    # Compose itself must know every flag.
    flags = words[1 : len(words) - len(getattr(asked, "words", ()))]
    await output_of(tool("docker-compose"), *flags, "--help")
    match asked.command:
        case "build":
            await engine.build(project, asked.profile)
        case "down":
            await engine.down(project, asked.profile, asked.remove_orphans)
        case "up":
            await engine.up(project)
        case "run":
            done = await engine.try_run(project, *asked.words)
            return done.returncode, done.stdout + done.stderr
    return 0, ""


async def upgrade(engine, project, *options):
    async def answer(reader, writer):
        try:
            outcome = await _carry_out(json.loads(await reader.readline()), engine, project)
            writer.write(json.dumps(outcome).encode())
        finally:
            writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1") as server:
        with tempfile.TemporaryDirectory() as programs:
            port, docker = server.sockets[0].getsockname()[1], Path(programs) / "docker"
            docker.write_text(_DOCKER.format(python=sys.executable, port=port))
            docker.chmod(0o755)
            environment = with_programs_of(programs, secrets=project.secrets)
            return await attempt(DEPLOY / "compose" / "upgrade.sh", *options, env=environment)
