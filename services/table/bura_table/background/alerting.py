"""Sends turn alerts to the matchmaker in batches, so that no move waits for one."""

import asyncio

import grpc

from bura.internal.v1 import results_pb2, results_pb2_grpc
from bura_serving.auth.peers import Peer
from bura_table.live.turn_alerts import TurnAlerts

_BATCH_SIZE = 200
_BATCH_SECONDS, _RETRY_SECONDS, _TIMEOUT_SECONDS = 0.25, 1, 2.5


async def keep_sending_alerts(alerts: TurnAlerts, matchmaker: Peer) -> None:
    stub = results_pb2_grpc.ResultsServiceStub(matchmaker.channel)
    while True:
        if batch := alerts.oldest(_BATCH_SIZE):
            try:
                await stub.NoteTurnAlerts(
                    results_pb2.NoteTurnAlertsRequest(tables=batch),
                    metadata=matchmaker.metadata,
                    timeout=_TIMEOUT_SECONDS,
                )
            except grpc.RpcError:
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            alerts.mark_sent(batch)
        if len(batch) < _BATCH_SIZE:
            await asyncio.sleep(_BATCH_SECONDS)
