"""Child processes that end when we do, however we end."""

import socket
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

_PATIENCE_SECONDS = 60
# A shell waits on our end of a pipe, so that the child is stopped even if we are killed outright.
_TETHER = 'exec 3<&0; (read _ <&3; kill 0) & exec "$0" "$@"'


def start_child(
    command: Sequence[str],
    log: Path,
    environment: Mapping[str, str] | None = None,
    pass_fds: Sequence[int] = (),
) -> subprocess.Popen[bytes]:
    """It runs in its log's folder."""
    with log.open("w") as output:
        return subprocess.Popen(
            ["/bin/sh", "-c", _TETHER, *command],
            cwd=log.parent,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            pass_fds=pass_fds,
            start_new_session=True,  # Ctrl-C must not reach it before what uses it has stopped.
        )


def stop_child(process: subprocess.Popen[bytes]) -> None:
    assert process.stdin is not None
    process.stdin.close()
    process.terminate()
    try:
        process.wait(_PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def last_line(log: Path) -> str:
    return (log.read_text(errors="replace").strip().splitlines() or [""])[-1]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])
