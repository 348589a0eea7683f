"""Child processes that never outlive their parent, even if it is killed."""

import random
import socket
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

from bura_cli.files.private_files import PRIVATE_UMASK, open_privately
from bura_serving.errors import CannotStart

_TIMEOUT_SECONDS = 60
# Below the ephemeral range, where a port could be taken before the child has started.
_PORTS = range(10_000, 32_000)
_ports_in_turn = islice(cycle(_PORTS), random.SystemRandom().randrange(len(_PORTS)), None)
# A shell waits on our end of a pipe, so that the child is stopped even if we are killed outright.
_WATCHDOG = 'exec 3<&0; (read _ <&3; kill 0) & exec "$0" "$@"'


def start_child(
    command: Sequence[str],
    log: Path,
    environment: Mapping[str, str] | None = None,
    pass_fds: Sequence[int] = (),
) -> subprocess.Popen[bytes]:
    """The child's working directory is its log's folder, and what it writes is private."""
    with open(log, "w", opener=open_privately) as output:
        return subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, *command],
            cwd=log.parent,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            pass_fds=pass_fds,
            umask=PRIVATE_UMASK,
            start_new_session=True,  # Ctrl-C must not reach it before what uses it has stopped.
        )


def stop_child(process: subprocess.Popen[bytes]) -> None:
    assert process.stdin is not None
    process.stdin.close()
    process.terminate()
    try:
        process.wait(_TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def last_line(log: Path) -> str:
    return (log.read_text(errors="replace").strip().splitlines() or [""])[-1]


def free_port() -> int:
    """Returns a different port on each call."""
    for port in islice(_ports_in_turn, len(_PORTS)):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise CannotStart("There is no free port on this machine.")
