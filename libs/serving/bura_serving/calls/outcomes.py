"""How each call ends: its status, its bill, its metrics, its span and its lines in the log."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

import grpc
import structlog
from google.protobuf.descriptor import MethodDescriptor

from bura_serving import metrics
from bura_serving.auth.peers import CPU_HEADER
from bura_serving.calls.limits import NEVER_THROTTLED
from bura_serving.refusals import Refused, internal_error
from bura_serving.runtime.cpu import Bill, billed
from bura_serving.timing import Timing
from bura_serving.tracing.spans import TRACEPARENT, is_tracing

log = structlog.get_logger()

Context = grpc.aio.ServicerContext[bytes, bytes]

_WARM_UP_SECONDS = 0.5
"""Of a method's first call, which fills caches for everyone, this much is free."""


def header_of(context: Context, name: str) -> str:
    metadata: Any = context.invocation_metadata() or ()
    return ",".join([value for key, value in metadata if key == name])


async def cost_trailers(context: Context, bill: Bill) -> tuple[tuple[str, str], ...]:
    """For a service that has asked, so that it can charge its own caller."""
    if bill.budgets or not header_of(context, CPU_HEADER):
        return ()
    await asyncio.sleep(0)  # It ends this step, which puts it on the bill.
    return ((CPU_HEADER, f"{bill.chargeable_seconds:f}"),)


def instrumented(
    handle: Callable[[bytes, Context, Bill, Timing], Coroutine[Any, Any, bytes | None]],
    method: MethodDescriptor,
) -> Any:
    name = method.full_name
    is_internal = name.startswith("bura.internal.")
    seconds = None if method.server_streaming else metrics.CALL_SECONDS.labels(name)
    cpu_seconds, is_warm = metrics.CALL_CPU.labels(name), False

    async def handle_billed(data: bytes, context: Context) -> bytes | None:
        nonlocal is_warm
        bill = Bill(is_throttled=name not in NEVER_THROTTLED)
        bill.free_seconds, is_warm = 0 if is_warm else _WARM_UP_SECONDS, True
        try:
            return await billed(handle_instrumented(data, context, bill), bill)
        finally:
            del context  # It keeps an abort's traceback, and so this frame: a reference cycle.
            cpu_seconds.inc(bill.seconds)

    async def handle_instrumented(data: bytes, context: Context, bill: Bill) -> bytes | None:
        traceparent = header_of(context, TRACEPARENT) if is_tracing() else ""
        # Services poll each other, and those calls would bury the traces of players' own.
        timing = Timing("call", name, traceparent or (None if is_internal else "")).make_current()
        code, reason = "CANCELLED", ""
        try:
            try:
                response = await handle(data, context, bill, timing)
            except Refused as refused:
                status = refused.as_status()
            except (grpc.aio.InternalError, grpc.aio.UsageError, asyncio.InvalidStateError):
                return None  # How gRPC reports a write to a caller who has disconnected.
            except Exception:
                # Left to itself, gRPC would send the caller the exception's text.
                log.exception("call failed", method=name)
                status = internal_error().as_status()
            else:
                code = "OK"
                return response
            code, reason = status.reason.code.name, status.reason.name
            trailers: Any = (*status.trailers, *await cost_trailers(context, bill))
            return await context.abort(status.reason.code, status.message, trailers)
        finally:
            del context
            metrics.CALLS.labels(name, code, reason).inc()
            took = timing.end(code, reason)
            if seconds:
                seconds.observe(took)
            log.debug("call ended", method=name, code=code, reason=reason)

    return handle_billed
