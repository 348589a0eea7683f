"""Real processes on loopback, which end with the test run."""

import atexit
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil

from tests.support.waiting import eventually

BURA = str(Path(sys.executable).with_name("bura"))
ROOT = Path(__file__).parents[2]
UV = ROOT / ".tools" / "uv" / "bin" / "uv"


def clean_environment(**settings):
    kept = {k: v for k, v in os.environ.items() if k == "BURA_REDIS_SERVER" or k[:5] != "BURA_"}
    settings = {"http_port": 0} | settings
    return kept | {f"BURA_{name.upper()}": str(value) for name, value in settings.items()}


def bura(*arguments, stdin=None, cwd=None, **settings):
    """Runs a command to its end."""
    return subprocess.run(
        [BURA, *map(str, arguments)],
        input=stdin,
        cwd=cwd,
        env=clean_environment(**settings),
        capture_output=True,
        text=True,
        timeout=150,
        start_new_session=True,  # Or a password would be asked for at the developer's terminal.
    )


def have_ended(processes):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(has_ended, processes))


class Process:
    def __init__(self, command, log, port=None, **settings):
        self.command, self.log, self.port, self.settings = command, log, port, settings
        self.popen, self.popen_options = None, {"cwd": log.parent}
        self._log_start = 0
        atexit.register(self.kill)

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    @property
    def is_running(self):
        return self.popen is not None and self.popen.poll() is None

    async def start(self, ready="ready on"):
        with self.log.open("ab") as log:
            self._log_start = log.tell()
            self.popen = subprocess.Popen(
                list(map(str, self.command)),
                env=clean_environment(**self.settings),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **self.popen_options,
            )

        def is_ready():
            assert self.is_running, self.output[-2000:]
            return ready.encode() in self.log.read_bytes()[self._log_start :]

        await eventually(is_ready, 120)
        return self

    async def stop(self, how=signal.SIGTERM):
        self.popen.send_signal(how)
        await eventually(lambda: not self.is_running)
        return self.popen.returncode

    def kill(self):
        if self.is_running:
            self.popen.kill()
            self.popen.wait()

    def pause(self):
        self.popen.send_signal(signal.SIGSTOP)

    def resume(self):
        self.popen.send_signal(signal.SIGCONT)
