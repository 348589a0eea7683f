"""The loop knows gRPC's reader by its name, so a new grpcio must pass this."""

import subprocess
import sys

COUNT_UNREAD_WAKEUPS = """
import asyncio, socket, sys
import grpc, uvloop
from bura_serving.runtime.event_loop import ServingLoop

class Watched(ServingLoop if sys.argv[1] == "serving" else uvloop.Loop):
    def add_reader(self, fd, callback, *args):
        self.wakeups = fd
        super().add_reader(fd, callback, *args)

def unread(loop):
    try:
        return len(loop.wakeups.recv(4096, socket.MSG_PEEK | socket.MSG_DONTWAIT))
    except BlockingIOError:
        return 0

async def main():
    async with grpc.aio.insecure_channel("unix:absent") as channel:
        calls = [channel.unary_unary("/no/Such")(b"") for _ in range(100)]
        await asyncio.sleep(0)
        while unread(asyncio.get_running_loop()) < 100:
            pass
        for _ in range(5):
            await asyncio.sleep(0)
        print(unread(asyncio.get_running_loop()))
        await asyncio.gather(*calls, return_exceptions=True)

uvloop.run(main(), loop_factory=Watched)
"""


def test_a_few_turns_clear_a_hundred_completions_where_a_plain_loop_falls_behind(tmp_path):
    def unread_on(loop):
        command = [sys.executable, "-c", COUNT_UNREAD_WAKEUPS, loop]
        return int(subprocess.check_output(command, cwd=tmp_path, timeout=60))

    assert unread_on("serving") < 10
    assert unread_on("plain") > 90
