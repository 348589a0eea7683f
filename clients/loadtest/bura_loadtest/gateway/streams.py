"""Streams and failures in the shape of gRPC's, which is what the client expects."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

import grpc
from grpc import StatusCode


def failed(code: StatusCode, details: str, refusal: bytes | None = None) -> grpc.aio.AioRpcError:
    trailers = grpc.aio.Metadata(*([("bura-refusal-bin", refusal)] if refusal else []))
    return grpc.aio.AioRpcError(code, grpc.aio.Metadata(), trailers, details)


class Stream:
    """A task of its own reads `messages`, so that any other task can cancel the stream."""

    def __init__(self, messages: AsyncGenerator[Any, None]) -> None:
        self._unread: asyncio.Queue[Any] = asyncio.Queue()
        self._reader = asyncio.create_task(self._read_all(messages))
        self._reader.add_done_callback(self._on_end)

    async def read(self) -> Any:
        message = await self._unread.get()
        if isinstance(message, BaseException):
            raise message
        return message

    def cancel(self) -> None:
        self._reader.cancel()

    async def _read_all(self, messages: AsyncGenerator[Any, None]) -> None:
        async with aclosing(messages):
            async for message in messages:
                self._unread.put_nowait(message)

    def _on_end(self, reader: asyncio.Task[None]) -> None:
        if reader.cancelled():
            self._unread.put_nowait(failed(StatusCode.CANCELLED, "The stream was dropped."))
        else:
            self._unread.put_nowait(reader.exception() or grpc.aio.EOF)
