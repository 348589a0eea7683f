"""Two network namespaces, joined to each other and to nothing else. It needs no root.

The tests stay outside both, and reach into one through a Unix socket. Run as a program, this file
is the far end of such a socket.
"""

import asyncio
import subprocess
import sys
from contextlib import suppress

HOST = "10.24.0.1"
STRANGER, PROXY = "10.24.0.2", "10.24.0.3"
"""Both are the other machine's."""


class Machine:
    """It lasts until `exits` closes, or the test run ends."""

    def __init__(self, exits, *unshare):
        self._exits = exits
        self.pid = self._start(*unshare, "sh", "-c", "echo ready; exec cat").pid
        self.enter = [
            "nsenter",
            f"--target={self.pid}",
            "--user",
            "--net",
            "--preserve-credentials",
        ]

    def ip(self, *commands):
        subprocess.run(
            [*self.enter, "ip", "-batch", "-"], input="\n".join(commands), text=True, check=True
        )

    def forward(self, socket, source, host, port):
        """A connection to the Unix `socket` leaves this machine from the address `source`."""
        self._start(*self.enter, sys.executable, "-P", __file__, socket, source, host, port)

    def _start(self, *command):
        process = self._exits.enter_context(
            subprocess.Popen(list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        )
        assert process.stdout.readline() == b"ready\n", f"{command[0]} failed"
        return process


def two_machines(exits):
    host = Machine(exits, "unshare", "--map-root-user", "--net")
    other = Machine(exits, *host.enter, "unshare", "--net")
    host.ip(
        "link set lo up",
        f"link add name wire type veth peer name wire netns {other.pid}",
        f"address add {HOST}/24 dev wire",
        "link set wire up",
    )
    other.ip(*(f"address add {each}/24 dev wire" for each in (STRANGER, PROXY)), "link set wire up")
    return host, other


async def _forward_until_input_ends(socket, source, host, port):
    async def copy(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(65_536):
                writer.write(data)
        writer.close()

    async def connect(reader, writer):
        far_reader, far_writer = await asyncio.open_connection(host, port, local_addr=(source, 0))
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))

    await asyncio.start_unix_server(connect, socket)
    print("ready", flush=True)
    await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(_forward_until_input_ends(*sys.argv[1:]))
