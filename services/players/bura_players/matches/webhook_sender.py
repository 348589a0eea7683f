"""Sends each finished match to the addresses in the settings, at least once."""

import asyncio
import random
from contextlib import suppress

import httpx
import structlog

from bura.v1 import archive_pb2
from bura.v1.standings_pb2 import FinishedMatch
from bura_players import metrics
from bura_players.matches import deliveries
from bura_players.matches.deliveries import Delivery, Failure
from bura_players.matches.group_commit import GroupCommit
from bura_players.matches.match import unpack_details
from bura_players.matches.settings import MatchSettings
from bura_players.matches.webhooks import Webhook, body_of, parse_keys, retry_after, signed_headers
from bura_players.storage.database import Database
from bura_players.times import now_ms
from bura_serving.refusals import Refused

log = structlog.get_logger()

_AT_ONCE = 16
_TIMEOUT_SECONDS = 15
_LEASE_MS = 30_000
_POLL_SECONDS = 0.5
_COUNT_SECONDS, _HAND_OVER_SECONDS = 10, 60
_MAX_ANSWER_BYTES = 64 * 1024


class WebhookSender:
    """For one address, so that a slow receiver delays no other."""

    def __init__(
        self,
        webhook: Webhook,
        settings: MatchSettings,
        database: Database,
        group_commit: GroupCommit,
    ) -> None:
        self._webhook = webhook
        self._keys = parse_keys(settings.webhook_secret.get_secret_value())
        self._delays = settings.webhook_retry_delays
        self._database = database
        self._group_commit = group_commit
        for outcome in ("delivered", "failed", "abandoned"):
            metrics.WEBHOOK_ATTEMPTS.labels(webhook.id, outcome)

    async def keep_sending(self) -> None:
        headers = {"user-agent": "Bura"}
        async with httpx.AsyncClient(headers=headers, timeout=None) as http:
            while True:
                with suppress(Refused):
                    while await self._database.read(deliveries.due, self._webhook.id, now_ms(), 1):
                        await self._send_some(http)
                await self._group_commit.next_commit(within=_POLL_SECONDS)

    async def _send_some(self, http: httpx.AsyncClient) -> None:
        webhook_id, until_ms = self._webhook.id, now_ms() + _LEASE_MS
        leased = await self._database.write(
            deliveries.lease, webhook_id, now_ms(), until_ms, _AT_ONCE
        )
        failures = await asyncio.gather(*(self._attempt(http, each) for each in leased))
        outcomes = {each.position: failure for each, failure in zip(leased, failures, strict=True)}
        await self._database.write(deliveries.settle, webhook_id, until_ms, outcomes)

    async def _attempt(self, http: httpx.AsyncClient, delivery: Delivery) -> Failure | None:
        match = delivery.match
        delay = self._delays[delivery.failures] if delivery.failures < len(self._delays) else None
        try:
            answer = await self._post(http, match, delivery.details)
        except TimeoutError:
            error = f"no answer in {_TIMEOUT_SECONDS} s"
        except Exception as cause:
            # Only a failure to connect is sure to quote nothing from the address or the answer.
            detail = f": {cause}" if isinstance(cause, httpx.ConnectError) else ""
            error = f"{type(cause).__name__}{detail}"[:200]
        else:
            if answer.is_success:
                metrics.WEBHOOK_ATTEMPTS.labels(self._webhook.id, "delivered").inc()
                return None
            error = f"HTTP {answer.status_code}"
            is_gone = answer.status_code == httpx.codes.GONE
            asked = retry_after(answer.headers.get("retry-after", ""), now_ms() / 1000)
            delay = None if is_gone or not delay else max(delay, asked)
        metrics.WEBHOOK_ATTEMPTS.labels(self._webhook.id, "failed" if delay else "abandoned").inc()
        log.warning(
            "webhook failed" if delay else "webhook abandoned",
            webhook=self._webhook.id,
            origin=self._webhook.origin,
            table_id=match.table.id,
            attempts=delivery.failures + 1,
            error=error,
        )
        due_ms = now_ms() + int(delay * random.uniform(1000, 1100)) if delay else None
        return Failure(error, now_ms(), due_ms)

    async def _post(
        self, http: httpx.AsyncClient, match: FinishedMatch, details: bytes
    ) -> httpx.Response:
        body = body_of(match, unpack_details(details).record_json)
        headers = signed_headers(match.table.id, body, now_ms() // 1000, self._keys)
        async with (
            asyncio.timeout(_TIMEOUT_SECONDS),
            http.stream("POST", self._webhook.url, content=body, headers=headers) as answer,
        ):
            async for _ in answer.aiter_raw():  # Once it is read, the connection can be reused.
                if answer.num_bytes_downloaded > _MAX_ANSWER_BYTES:
                    break
            return answer


async def keep_handing_over(database: Database, webhooks: list[Webhook]) -> None:
    """A queue follows a change of address. It repeats, as a replica may still have the old one."""
    webhook_ids = [each.id for each in webhooks]
    while webhook_ids:
        with suppress(Refused):
            while positions := await database.read(deliveries.stranded, webhook_ids):
                count = await database.write(deliveries.hand_over, positions, webhook_ids, now_ms())
                log.info("webhooks queued for a new address", deliveries=count)
        await asyncio.sleep(_HAND_OVER_SECONDS)


async def keep_counting(database: Database, webhooks: list[Webhook]) -> None:
    while webhooks:
        with suppress(Refused):
            standings = await database.read(deliveries.standings)
            for webhook in webhooks:
                found = standings.get(webhook.id, archive_pb2.Webhook())
                lag_ms = found.waiting and now_ms() - found.waiting_since.ToMilliseconds()
                metrics.WEBHOOK_DELIVERIES.labels(webhook.id, "waiting").set(found.waiting)
                metrics.WEBHOOK_DELIVERIES.labels(webhook.id, "abandoned").set(found.abandoned)
                metrics.WEBHOOK_LAG.labels(webhook.id).set(lag_ms / 1000)
        await asyncio.sleep(_COUNT_SECONDS)
