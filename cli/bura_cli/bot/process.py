"""One process that runs the player's function: see `worker`."""

import asyncio
import json
import os
import pickle
import signal
import socket
import subprocess
import sys
from contextlib import suppress

from bura_coach.arena.functions import PlayerFailed

_EXIT_SECONDS = 1


class ProcessLost(PlayerFailed):
    """The function hung or crashed, and its process has been ended."""


class PlayerProcess:
    def __init__(self, player: str) -> None:
        self._player = player
        self.is_warm = False
        self._socket, theirs = socket.socketpair()
        self._socket.setblocking(False)
        with theirs:
            self._popen = subprocess.Popen(
                # -P keeps the current folder behind the installed packages, as in the arena.
                [sys.executable, "-uPm", "bura_cli.bot.worker", player, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is for the bot, and its children end with it.
            )

    async def ask(self, seconds: float, task: str, *arguments: object) -> str:
        """Raises `PlayerFailed`, after which the process goes on unless that is `ProcessLost`."""
        loop, line = asyncio.get_running_loop(), b""
        try:
            async with asyncio.timeout(seconds):
                await loop.sock_sendall(self._socket, pickle.dumps((seconds, task, arguments)))
                while not line.endswith(b"\n"):
                    if not (piece := await loop.sock_recv(self._socket, 4096)):
                        raise ConnectionError
                    line += piece
        except TimeoutError:
            await self.end(0)
            sentence = f"{self._player} took more than {seconds:g} s, and was stopped."
            raise ProcessLost(sentence) from None
        except ConnectionError:
            status = await self.end()
            how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            raise ProcessLost(f"{self._player} crashed ({how}).") from None
        reply = json.loads(line)
        if "error" in reply:
            raise PlayerFailed(reply["error"])
        return str(reply["result"])

    async def end(self, patience: float = _EXIT_SECONDS) -> int:
        """Lets it exit by itself for `patience` seconds. Returns its status."""
        self._socket.close()
        if self._popen.returncode is None:
            try:
                with suppress(subprocess.TimeoutExpired):
                    await asyncio.to_thread(self._popen.wait, patience)
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._popen.pid, signal.SIGKILL)
        return await asyncio.to_thread(self._popen.wait)
