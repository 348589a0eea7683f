"""An event loop that keeps up with gRPC's completion queue.

grpc.aio's polling thread writes a byte to a socket for each completion, and its reader takes one
byte per iteration of the loop. The socket holds a few hundred. Once it is full the thread blocks,
and completions queue up without showing as lag: new calls then wait for seconds behind the streams.

It recognises the reader by a name that is private to grpcio.

It must be the only loop in its process that uses gRPC.
"""

import socket
from collections.abc import Callable
from functools import partial
from typing import Any

import uvloop

_PEEK_BYTES = 4096
"""More than the socket holds."""


class ServingLoop(uvloop.Loop):
    def add_reader(self, fd: Any, callback: Callable[..., Any], *args: Any) -> None:  # type: ignore[override]
        reader_name = getattr(getattr(callback, "func", callback), "__name__", "")
        if isinstance(fd, socket.socket) and reader_name == "_handle_events":
            callback = partial(_coalesce_wakeups, fd, callback)
        super().add_reader(fd, callback, *args)


def _coalesce_wakeups(wakeups: socket.socket, reader: Callable[..., Any], *args: Any) -> None:
    """gRPC's reader handles every completion so far, so it needs only the last byte."""
    unread = len(wakeups.recv(_PEEK_BYTES, socket.MSG_PEEK | socket.MSG_DONTWAIT))
    if unread > 1:
        wakeups.recv(unread - 1)
    reader(*args)
