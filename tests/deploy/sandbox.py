"""What stands in for a container: a process with its own user, environment and file system."""

import asyncio
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.deploy.tools import tool

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
_SYSTEM_FOLDERS = ("/usr", "/bin", "/lib", "/lib64", "/etc/ssl", "/etc/alternatives")
_SYSTEM_FILES = ("/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf", "/etc/ld.so.cache")


class Mount(NamedTuple):
    source: Path
    target: str
    writable: bool = False


def sandboxed(command, environment, mounts, user=0, folder="/"):
    """The command line. It sees this machine's /usr, and can write only to writable mounts."""
    words = [tool("bwrap"), "--unshare-user", "--uid", user, "--gid", user, "--cap-drop", "ALL"]
    words += ["--die-with-parent", "--clearenv", "--dev", "/dev", "--ro-bind", "/proc", "/proc"]
    for path in (*_SYSTEM_FOLDERS, *_SYSTEM_FILES):
        words += ["--ro-bind-try", path, path]
    for source, target, writable in mounts:
        words += ["--bind" if writable else "--ro-bind", source, target]
    for name, value in environment.items():
        words += ["--setenv", name, value]
    return list(map(str, [*words, "--remount-ro", "/", "--chdir", folder, "--", *command]))


class Container:
    def __init__(self, image, command, arguments, environment, mounts, user, log):
        self.log = log
        self._command = [*(command or image.entrypoint), *arguments]
        self._setting = image.environment | environment, [*image.mounts, *mounts], user
        self._popen = None

    def start(self):
        with self.log.open("ab") as log:
            self._popen = subprocess.Popen(
                self.beside(self._command), stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def beside(self, command):
        """The command line that runs another program as `kubectl exec` would."""
        return sandboxed(command, *self._setting)

    @property
    def status(self):
        """None while it runs."""
        return self._popen.poll()

    async def exited(self):
        while self.status is None:  # noqa: ASYNC110
            await asyncio.sleep(0.2)

    @property
    def process(self):
        (child,) = psutil.Process(self._popen.pid).children()
        return child

    def signal(self, number):
        if self._popen and self.status is None:
            with suppress(psutil.NoSuchProcess, ValueError):
                self.process.send_signal(number)

    def kill(self):
        if self._popen:
            self._popen.kill()
            self._popen.wait()
