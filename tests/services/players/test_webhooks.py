"""Webhooks, to receivers on loopback that check them with the scheme's reference library."""

import asyncio
import json
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from prometheus_client import REGISTRY
from standardwebhooks import Webhook, WebhookVerificationError

from bura.v1 import archive_pb2
from bura_cli.hosting.children import free_port
from bura_players.matches import deliveries
from bura_players.matches.webhooks import parse_webhooks, retry_after
from bura_players.storage.schema.matches import webhook_deliveries
from tests.support.archives import WEBHOOK_SECRET, finished
from tests.support.waiting import eventually

pytestmark = [pytest.mark.database, pytest.mark.extended]

OTHER_SECRET = "whsec_" + "b3RoZXIg" * 5


class Receiver(ThreadingHTTPServer):
    """Gives its answers in turn, and the last one from then on. None is never to answer."""

    def __init__(self, answers):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answers, self.requests, self.closed = list(answers), [], threading.Event()
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/hunter2?a=1,2"

    @property
    def table_ids(self):
        return [json.loads(body)["data"]["match"]["table"]["id"] for _, body, _ in self.requests]

    def close(self):
        self.closed.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.0"

    def do_POST(self):
        body, answers = self.rfile.read(int(self.headers["content-length"])), self.server.answers
        self.server.requests.append((dict(self.headers), body, time.monotonic()))
        answer = answers.pop(0) if answers[1:] else answers[0]
        if answer is None:
            self.server.closed.wait()
            return
        status, headers = answer if isinstance(answer, tuple) else (answer, {})
        self.send_response_only(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()


@pytest.fixture
def receiver(exits):
    def start(*answers):
        server = Receiver(answers)
        server.socket.listen(64)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        exits.callback(server.close)
        return server

    return start


@pytest.fixture
def sending_to(start_archive):
    def start(*urls, database=None, secret=WEBHOOK_SECRET, delays="0.01"):
        return start_archive(
            database,
            webhook_urls=",".join(urls),
            webhook_secret=secret,
            webhook_retry_delays=delays,
        )

    return start


async def standing_where(archive, condition):
    async def met():
        listed = (await archive.ListWebhooks(archive_pb2.ListWebhooksRequest())).webhooks
        return condition(*listed) and listed

    return await eventually(met)


async def test_a_match_is_signed_with_each_secret(receiver, sending_to):
    host, given = receiver(204), finished()
    archive = await sending_to(host.url, secret=f"{WEBHOOK_SECRET}, {OTHER_SECRET}")
    await archive.store_migrated(finished())
    await archive.store(finished(never_started=True), given, given)
    await standing_where(archive, lambda webhook: not webhook.waiting)

    ((headers, body, _),) = host.requests
    for secret in (WEBHOOK_SECRET, OTHER_SECRET):
        event = Webhook(secret).verify(body, headers)
    with pytest.raises(WebhookVerificationError):
        Webhook(WEBHOOK_SECRET).verify(body.replace(b"true", b"false"), headers)
    assert (event["type"], host.table_ids) == ("match.finished", [given.match.table.id])
    assert event["data"]["record"] == json.loads(given.details.record_json)


async def test_retries_back_off_and_keep_their_id(receiver, sending_to):
    host = receiver(500, (429, {"retry-after": "1"}), 200)
    archive = await sending_to(host.url, delays="0.7, 0.01")
    await archive.store(finished())
    await standing_where(archive, lambda webhook: not webhook.waiting and not webhook.abandoned)
    headers, _, times = zip(*host.requests, strict=True)
    assert len({each["webhook-id"] for each in headers}) == 1
    assert times[1] - times[0] >= 0.69
    assert times[2] - times[1] >= 0.99


async def test_failures_are_shown_without_the_address_and_can_be_retried(receiver, sending_to):
    elsewhere = receiver(200)
    moved, gone = receiver((307, {"location": elsewhere.url})), receiver(410)
    archive = await sending_to(moved.url, gone.url, f"http://me:hunter2@127.0.0.1:{free_port()}")
    (table_id,) = await archive.store(finished())

    listed = await standing_where(archive, lambda *every: all(each.abandoned for each in every))
    failures = [(f.table_id, f.attempts, f.error[:12]) for each in listed for f in each.failures]
    assert failures == [
        (table_id, 2, "HTTP 307"),
        (table_id, 1, "HTTP 410"),
        (table_id, 2, "ConnectError"),
    ]
    assert listed[0].origin == moved.origin
    assert "hunter2" not in str(listed)
    assert not elsewhere.requests
    labels = {"webhook": listed[0].id, "outcome": "abandoned"}
    assert REGISTRY.get_sample_value("bura_webhook_attempts_total", labels) == 1

    moved.answers = [200]
    assert (await archive.RetryWebhooks(archive_pb2.RetryWebhooksRequest())).deliveries == 3
    await standing_where(archive, lambda first, *_: not first.waiting and not first.abandoned)
    assert moved.table_ids == [table_id] * 3


async def test_replicas_send_each_match_once_past_a_receiver_that_hangs(receiver, sending_to):
    stuck, host = receiver(None), receiver(200)
    first = await sending_to(stuck.url, host.url)
    second = await sending_to(stuck.url, host.url, database=first.url)
    stored = await asyncio.gather(*(each.store(finished()) for each in [first, second] * 20))
    await standing_where(first, lambda _, webhook: not webhook.waiting)
    assert sorted(host.table_ids) == sorted(table_id for (table_id,) in stored)


async def test_a_delivery_outlives_a_restart(receiver, sending_to):
    host = receiver(503, 200)
    archive = await sending_to(host.url, delays="0.5")
    stored = await archive.store(finished())
    await standing_where(archive, lambda webhook: webhook.failures)
    await archive.stop()
    archive = await sending_to(host.url, database=archive.url)
    await standing_where(archive, lambda webhook: not webhook.waiting)
    assert host.table_ids == stored * 2


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("120", 120),
        ("Sun, 06 Nov 1994 08:49:37 GMT", 77),
        ("Sunday, 06-Nov-94 08:49:37 GMT", 77),
        ("Sun Nov  6 08:49:37 1994", 77),
        ("Sat, 05 Nov 1994 08:49:37 GMT", 0),
        ("Fri, 31 Dec 9999 23:59:59 GMT", 86_400),
        pytest.param("9" * 5000, 86_400, id="huge"),
        *((junk, 0) for junk in ("", "-5", "nan", "soon", f"6 Nov {'9' * 30} 08:49:37 GMT")),
    ],
)
def test_retry_after_is_seconds_or_a_date(header, seconds):
    assert retry_after(header, now=784_111_700) == seconds


async def test_a_retry_waits_for_the_date_that_was_asked_for(receiver, sending_to):
    date = int(time.time()) + 3600
    archive = await sending_to(receiver((503, {"retry-after": formatdate(date, usegmt=True)})).url)
    await archive.store(finished())
    (webhook,) = await standing_where(archive, lambda webhook: webhook.failures)
    assert date - 1 <= webhook.failures[0].next_attempt_at.seconds <= date + 361


async def test_a_queue_follows_a_changed_address_and_no_other(receiver, sending_to, sql):
    old, steady, new = receiver(410, 503), receiver(200), receiver(200)
    archive = await sending_to(old.url, steady.url, delays="3600")
    stored = await archive.store(finished(), finished())
    await standing_where(archive, lambda a, b: len(a.failures) == 2 and not b.waiting)
    await archive.stop()

    ids = [each.id for each in parse_webhooks(steady.url)]
    assert not deliveries.stranded(sql(archive.url), ids), "it was only removed"
    archive = await sending_to(steady.url, new.url, database=archive.url)
    await standing_where(archive, lambda *every: len(every) == 2 and not every[1].waiting)
    assert sorted(new.table_ids) == sorted(steady.table_ids) == sorted(stored)


async def test_a_queue_with_no_record_of_its_addresses_is_not_lost(receiver, sending_to, sql):
    archive, new = await sending_to(receiver(410).url), receiver(200)
    stored = await archive.store(finished())
    await standing_where(archive, lambda webhook: webhook.abandoned)
    await archive.stop()
    sql(archive.url).execute(webhook_deliveries.update().values(queued_for=None))
    await sending_to(new.url, database=archive.url)
    await eventually(lambda: new.table_ids == stored)
