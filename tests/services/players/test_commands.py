"""The operators' commands and client, against an archive."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest
import typer

import bura_client
from bura_cli.hosting.children import free_port
from bura_cli.options.times import parse_time
from bura_serving.auth.tokens import Role
from tests.cli.output import lines_of
from tests.support.accounts import token_for
from tests.support.archives import WEBHOOK_SECRET, days_ago, finished, ids_of
from tests.support.deployment import SECRET
from tests.support.playing import refused
from tests.support.processes import bura

pytestmark = [pytest.mark.database, pytest.mark.extended]


@pytest.mark.parametrize(
    "text", ["2027-01-31", " 2027-01-31t00:00z\n", "2027-01-31 04:00:00+04:00", "20270131"]
)
def test_a_time_is_read_in_any_ordinary_form(text):
    assert parse_time(text) == datetime(2027, 1, 31, tzinfo=UTC)


def test_an_age_counts_back_from_now():
    earliest = datetime.now(UTC) - timedelta(hours=36)
    assert earliest <= parse_time("1.5D") <= datetime.now(UTC) - timedelta(hours=36)


@pytest.mark.parametrize("text", ["", "30", "-1d", "31/01/2027", "9" * 30 + "d"])
def test_what_is_no_time_is_refused(text):
    with pytest.raises(typer.BadParameter):
        parse_time(text)


async def test_results_prune_and_webhooks(start_archive):
    nowhere = f"http://127.0.0.1:{free_port()}"
    archive = await start_archive(webhook_urls=nowhere, webhook_secret=WEBHOOK_SECRET)
    stored = await archive.store(*(finished(at=days_ago(days)) for days in (40, 2, 1)))

    async def admin(*arguments):
        done = await asyncio.to_thread(
            bura, "admin", *arguments, server=archive.address, secret=SECRET
        )
        assert done.returncode == 0, done.stderr
        return done

    assert (await admin("prune", "--before", "30d")).stdout.endswith("UTC: 1.\n")
    cursor = (await archive.results())[0].cursor
    (line,) = lines_of(await admin("results", "--cursor", cursor, "--records"))
    assert line["match"]["table"]["id"] == line["record"]["table_id"] == stored[2]
    shown = (await admin("webhooks")).stdout
    assert f"{nowhere}  waiting: 2" in shown
    assert f"{stored[2]}  attempt " in shown


async def test_a_follower_goes_on_through_a_restart(start_archive, exits):
    port = free_port()
    archive = await start_archive(port=port)
    stored = await archive.store(finished())
    client = await exits.enter_async_context(bura_client.connect(archive.address))
    results = client.as_operator(token_for(Role.OPERATOR)).archive.results(follow=True)
    seen = [await anext(results)]
    await archive.stop()
    waiting = asyncio.ensure_future(anext(results))
    stored += await (await start_archive(archive.url, port=port)).store(finished())
    assert ids_of([*seen, await waiting]) == stored
    await results.aclose()


async def test_only_an_operator_may_ask(archive, exits):
    client = await exits.enter_async_context(bura_client.connect(archive.address))
    for role in (Role.PLAYER, Role.SERVICE, Role.LOAD_TESTER):
        with refused("WRONG_KIND_OF_TOKEN"):
            await anext(client.as_operator(token_for(role)).archive.results())
