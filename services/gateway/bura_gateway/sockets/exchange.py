"""Both directions of one gRPC stream. Each is read only as fast as the other side takes it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import grpc

from bura_gateway.metering import current_payer

Receive = Callable[[], Awaitable[bytes]]
Send = Callable[[bytes], Awaitable[None]]


async def exchange(call: Any, receive: Receive | None, send: Send) -> None:
    """Until the call ends. `receive` gives its requests, if it takes a stream of them."""
    forwarding = asyncio.create_task(_forward_requests(call, receive))
    payer = current_payer.get()
    try:
        while (response := await call.read()) is not grpc.aio.EOF:
            await payer.pace_streamed(response)
            await send(response)
    except asyncio.CancelledError:
        if forwarding.done():
            forwarding.result()  # If the socket is what ended the call, this raises why.
        raise
    finally:
        if not forwarding.cancel():
            forwarding.exception()
        del forwarding  # It keeps its error, whose traceback keeps this frame: a reference cycle.


async def _forward_requests(call: Any, receive: Receive | None) -> None:
    try:
        await call.wait_for_connection()
        await current_payer.get().learn_from(call)
        while receive:
            # A `call.write` that crosses the service's refusal replaces its reason with INTERNAL.
            await call._cython_call.send_serialized_message(await receive())
    except (grpc.RpcError, grpc.aio.InternalError):
        return  # The call has ended, and its reader is told how.
    except Exception:
        call.cancel()
        raise
