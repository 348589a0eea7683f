"""bura bot, against real services."""

import asyncio
import json
import pickle
import re
import signal
import stat
from contextlib import aclosing

import psutil
import pytest

from bura.v1.account_pb2 import ACCOUNT_KIND_BOT
from bura.v1.game_pb2 import MATCH_END_ABANDONED, MATCH_END_RESIGNED, MATCH_END_SCORE
from bura.v1.invitation_pb2 import DECLINE_REASON_LATER, DECLINE_REASON_RULES
from bura.v1.tournament_pb2 import ENTRY_STATE_PAUSED
from bura_cli.bot.challenges import Challenges
from bura_cli.bot.commitments import Commitments
from bura_cli.bot.policy import Mode, Opponents, Policy
from bura_rules.match import Match
from bura_rules.replay import replay
from bura_rules.view import view_of
from bura_serving.auth.tokens import Role
from tests.cli.in_process import bura_in_this_process
from tests.cli.output import one_line
from tests.support.accounts import PASSWORD, token_for, unique_name
from tests.support.deployment import deployed, target
from tests.support.playing import plain_move, play_out, refused, server_moves, view_where
from tests.support.processes import BURA, Process, bura, have_ended
from tests.support.redis_servers import local_redis
from tests.support.waiting import eventually

PLAYERS = """
import os, pathlib, pickle, random, time

def plain(view):
    return next(m for m in view.hand.legal_moves if m.cards or m.verb.value in ("accept", "bura"))

def recording(view):
    with open("views" if view.rules.target == 7 else os.devnull, "a") as file:  # Not a warm-up.
        print(pickle.dumps(view).hex(), file=file)
    return random.choice([m for m in view.hand.legal_moves if m.verb.value != "fold"])

def faulty(view):
    match view.rules.target:
        case 2: raise RuntimeError("out of\\nideas\\x1b[2J")
        case 3: return f"{view.seat} lead"
        case 4: os._exit(7)
        case 5:
            pathlib.Path(f"hung-{os.getpid()}").touch()
            sum(range(10**15))
    return plain(view)

def hanging(view):
    time.sleep(1000)

def slow_at_first(view, done=[]):
    time.sleep(0 if done else 3)
    done.append(1)
    return plain(view)
"""


@pytest.fixture(scope="module")
async def quick_claims(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bots")
    async with (
        local_redis("single", folder) as redis,
        deployed(folder, redis, coaches=0, claim_after=1, calls_per_second=5000) as deployment,
    ):
        yield deployment


def addresses(deployment):
    return {
        "server": target(deployment.matchmakers),
        "table_server": target(deployment.tables),
        "players_server": target(deployment.players),
    }


@pytest.fixture
def start_bot(exits, tmp_path):
    (tmp_path / "mine.py").write_text(PLAYERS)

    async def start(deployment, player, *flags, name=None, **settings):
        name = unique_name("Bot") if name is None else name
        command = [BURA, "bot", player, *["--name", name] * bool(name), *flags]
        settings = addresses(deployment) | {"data": tmp_path / "data"} | settings
        bot = Process(command, tmp_path / f"bot {name}.log", **settings)
        bot.name = name
        exits.callback(bot.kill)
        await bot.start(ready="is online")
        exits.callback(lambda: assert_no_traceback(bot))
        return bot

    return start


def assert_no_traceback(bot):
    assert "Traceback" not in bot.output, bot.output


async def challenge(client, bot, variant="three-card", **terms):
    return await (await client.challenge(name=bot.name, variant=variant, **terms)).table()


async def reason_for_declining(client, bot, variant="three-card"):
    with refused("INVITATION_CLOSED"):
        await (offer := await client.challenge(name=bot.name, variant=variant)).table()
    return offer.info.cancellation.decline_reason


async def play_to_the_score(client, table):
    """Returns the record, in which the server made no move for anyone."""
    await play_out(table)
    assert table.view.match_result.end == MATCH_END_SCORE
    record = await client.get_record(table.id)
    assert server_moves(record, "timeout") == []
    return record


def views_in(record, seat):
    """Those from which the seat could move, as the arena would make them."""
    parsed = replay(record).record
    match = Match(parsed.rules)
    for hand in parsed.hands:
        match = match.deal(hand.deal)
        for move, _ in hand.moves:
            if seat in match.to_act:
                yield view_of(match, seat), move.seat == seat
            match = match.play(move)


async def test_the_function_is_given_the_arenas_views(quick_claims, start_bot, guests, tmp_path):
    bot = await start_bot(quick_claims, "mine:recording")
    host, *others = await guests(quick_claims, 3)
    for variant, house in [("three-card", {"deck": 36}), ("two-vs-two", {"molodka": True})]:
        (tmp_path / "views").write_text("")
        offer = await host.challenge(name=bot.name, variant=variant, target=7, house=house)
        joined = [await each.join_invitation(offer.code) for each in others if "two" in variant]
        tables = await asyncio.gather(*(each.table() for each in [offer, *joined]))
        await asyncio.gather(*map(play_out, tables))
        lines = (tmp_path / "views").read_text().split()
        given = {pickle.loads(bytes.fromhex(line)) for line in lines}
        expected = dict(views_in(await host.get_record(tables[0].id), seat=1))
        assert {view for view, has_moved in expected.items() if has_moved} <= given
        assert set() < given <= set(expected)
    assert "instead" not in bot.output


async def test_eight_abandoned_challenges_are_claimed(quick_claims, start_bot, guests):
    bot = await start_bot(quick_claims, "mine:plain", "--variant", "three-card")
    *leavers, stayer = await guests(quick_claims, 5)
    assert await reason_for_declining(stayer, bot, "five-card") == DECLINE_REASON_RULES
    tables = []
    for client in leavers:
        tables += [await challenge(client, bot) for _ in range(2)]
        assert await reason_for_declining(client, bot) == DECLINE_REASON_LATER
    assert await reason_for_declining(stayer, bot) == DECLINE_REASON_LATER
    for table in tables:
        await table.close()
    await eventually(lambda: bot.output.count("(claimed)") == 8)
    result = (await leavers[0].join(tables[0].id)).view.match_result
    assert (result.end, result.winning_side) == (MATCH_END_ABANDONED, 1)
    await play_to_the_score(stayer, table := await challenge(stayer, bot, target=1))
    await play_to_the_score(stayer, await (await stayer.rematch(table.id)).table())


async def test_a_table_that_cannot_be_claimed_is_resigned(quick_claims, guests):
    host, guest = await guests(quick_claims, 2)
    invitation = await host.invite(allow_claims=False)
    tables = [await (await guest.join_invitation(invitation.code)).table()]
    tables.append(await invitation.table())
    await tables[0].end_if_abandoned(resign_after=0.5)
    over = await view_where(tables[1], lambda view: view.HasField("match_result"))
    assert (over.match_result.end, over.match_result.winning_side) == (MATCH_END_RESIGNED, 0)


async def test_no_table_is_kept_for_a_match_that_never_fills(quick_claims, guests):
    host, client = await guests(quick_claims, 2)
    await client.register(unique_name(), PASSWORD, bot=True)
    policy = Policy(["two-vs-two"], True, Mode.ANY, Opponents.ANY, True, 1, 60, 60, 1, 1)
    async with asyncio.TaskGroup() as tasks:
        commitments = Commitments(client, None, tasks)
        challenges = Challenges(client, commitments, policy, start_seconds=0.5)
        loops = commitments.follow_account(asyncio.Event()), challenges.keep_answering()
        running = list(map(tasks.create_task, loops))
        offer = await host.challenge(client.credentials.account.id, "two-vs-two")
        assert await eventually(commitments.taken) == [{host.credentials.account.id}]
        await eventually(lambda: not commitments.taken())
        await offer.refresh()
        assert not offer.info.seats[1].HasField("player")
        for task in running:
            task.cancel()


async def moves_from(table, count=2):
    """Plays until the bot, in seat 1, has moved so many times."""
    async for update in table.updates():
        count -= update.event.HasField("move_made") and update.event.move_made.move.seat == 1
        if not count:
            return
        if update.WhichOneof("kind") in ("event", "snapshot") and table.view.legal_moves:
            await table.play(plain_move(table.view))


async def test_a_simple_move_replaces_a_bad_one(quick_claims, start_bot, guests):
    bot = await start_bot(quick_claims, "mine:faulty", "--per-challenger", 8)
    (client,) = await guests(quick_claims, 1)
    for fault in (2, 3, 4):
        await moves_from(table := await challenge(client, bot, "five-card", target=fault))
        await table.resign()
    assert "failed: RuntimeError: out of ideas[2J (mine.py, line 14). Playing " in bot.output
    assert "mine:faulty made an illegal move: " in bot.output
    assert "mine:faulty crashed (exit status 7). Playing " in bot.output


async def test_a_hung_call_stalls_no_other_table(quick_claims, start_bot, guests, tmp_path):
    bot = await start_bot(quick_claims, "mine:faulty", "--move-time", 600)
    (client,) = await guests(quick_claims, 1)
    stuck = await challenge(client, bot, "five-card", target=5, clock=(1, 2))
    await moves_from(stuck, 1)
    assert "mine:faulty gave no move in " in bot.output
    await play_to_the_score(client, await challenge(client, bot, target=1))
    assert all(stuck.id in line for line in bot.output.splitlines() if "instead" in line)
    children = psutil.Process(bot.popen.pid).children()
    assert len(children) <= 3
    assert list(tmp_path.glob("hung-*"))
    assert await bot.stop() == 0
    assert have_ended(children)


@pytest.mark.release
async def test_a_function_that_always_hangs_still_plays_in_time(quick_claims, start_bot, guests):
    limits = "--move-time", 0.2, "--warm-up-time", 0.5, "--tables", 1
    bot = await start_bot(quick_claims, "mine:hanging", *limits)
    (client,) = await guests(quick_claims, 1)
    await play_to_the_score(client, await challenge(client, bot, target=7, clock=(5, 0)))
    assert "While warming up, mine:hanging took more than 0.5 s, and was stopped." in bot.output
    assert len(psutil.Process(bot.popen.pid).children()) <= 1


@pytest.mark.release
async def test_a_hung_call_ends_even_if_the_bot_is_killed(
    quick_claims, start_bot, guests, tmp_path
):
    bot = await start_bot(quick_claims, "mine:faulty", "--move-time", 3)
    (client,) = await guests(quick_claims, 1)
    playing = asyncio.create_task(moves_from(await challenge(client, bot, target=5)))
    await eventually(lambda: list(tmp_path.glob("hung-*")))
    children = psutil.Process(bot.popen.pid).children()
    bot.kill()
    playing.cancel()
    await eventually(lambda: have_ended(children))


@pytest.mark.release
@pytest.mark.parametrize("player", ["mine:slow_at_first", "normal"])
async def test_a_player_is_warm_before_its_first_match(quick_claims, start_bot, guests, player):
    bot = await start_bot(quick_claims, player, "--move-time", 2)
    (client,) = await guests(quick_claims, 1)
    await play_to_the_score(client, await challenge(client, bot, target=3))
    assert "instead" not in bot.output


async def test_it_keeps_its_account_and_its_table_between_runs(
    quick_claims, start_bot, guests, tmp_path
):
    bot = await start_bot(quick_claims, "mine:plain", name="")
    bot.name = re.search(r"(\S+-mine) is online", bot.output)[1]
    (client,) = await guests(quick_claims, 1)
    await moves_from(
        table := await challenge(client, bot, "five-card", target=3, clock=(60, 60)), 1
    )
    assert table.info.players[1].kind == ACCOUNT_KIND_BOT
    assert await bot.stop(signal.SIGINT) == 0
    assert "Stopped. Unfinished matches, for the next run: 1." in bot.output
    (saved,) = (tmp_path / "data" / "sign-ins").glob("*.json")
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    assert json.loads(saved.read_text())["password"] not in bot.output
    await bot.start(ready="is online")
    await play_to_the_score(client, await client.join(table.id))
    assert bot.output.count("Registered") == 1


@pytest.mark.release
async def test_it_plays_on_through_a_restart_of_every_service(deploy, start_bot, guests):
    deployment = await deploy()
    bot = await start_bot(deployment, "mine:plain")
    (client,) = await guests(deployment, 1)
    tables = [await challenge(client, bot, target=7) for _ in range(2)]
    for process in deployment.processes:
        process.kill()
    await asyncio.gather(*(process.start() for process in deployment.processes))
    await asyncio.gather(*(play_to_the_score(client, table) for table in tables))
    await eventually(lambda: bot.output.count(" at ") == 2)
    await play_to_the_score(client, await challenge(client, bot, target=1))


@pytest.mark.release
async def test_it_declines_what_the_server_has_no_room_for(deploy, start_bot, guests):
    deployment = await deploy(tables_per_account=1)
    bot = await start_bot(deployment, "mine:plain")
    first, second = await guests(deployment, 2)
    await challenge(first, bot)
    assert await reason_for_declining(second, bot) == DECLINE_REASON_LATER


@pytest.mark.parametrize("public", [True, pytest.param(False, marks=pytest.mark.release)])
async def test_it_enters_a_tournament_and_pauses_when_stopped(
    quick_claims, start_bot, guests, public
):
    (client,) = await guests(quick_claims, 1)
    await client.register(unique_name(), PASSWORD)
    terms = {"length": 600, "target": 1, "admission": "both", "clock": (400 - 370 * public, 0)}
    code = (await client.create_tournament("Open", public=public, **terms)).code
    bot = await start_bot(quick_claims, "mine:plain", *([] if public else ["--tournament", code]))
    async with aclosing(client.tournament_tables(code)) as tables:
        table = await anext(tables)
        await client.pause_entry(code)
        await play_to_the_score(client, table)
    assert await bot.stop() == 0

    async def are_all_paused():
        entries = await client.tournament_standings(code)
        return [each.state for each in entries] == [ENTRY_STATE_PAUSED] * 2

    await eventually(are_all_paused)
    await cancel(quick_claims, code)


async def cancel(deployment, code):
    """Or later tests' bots would enter it."""
    async with deployment.connect() as client:
        await client.as_operator(token_for(Role.OPERATOR)).tournaments.cancel(code)


async def test_it_seeks_one_match_after_another(quick_claims, start_bot, guests):
    await start_bot(quick_claims, "mine:plain", "--seek", "five-card", "--target", 1, "--tables", 1)
    (client,) = await guests(quick_claims, 1)
    for _ in range(2):
        table = await client.find_match("five-card", target=1, avoid_bots=False)
        await play_to_the_score(client, table)


@pytest.mark.release
async def test_an_account_that_exists_needs_its_password_or_key(
    quick_claims, start_bot, guests, tmp_path
):
    def refusal(name, *flags, **settings):
        settings = addresses(quick_claims) | {"data": tmp_path / "data"} | settings
        return one_line(bura("bot", "mine:plain", "--name", name, *flags, cwd=tmp_path, **settings))

    owner, person = await guests(quick_claims, 2)
    name = (await owner.register(unique_name(), PASSWORD, bot=True)).name
    persons_name = (await person.register(unique_name(), PASSWORD)).name
    assert "is taken" in refusal(name)
    assert "is taken" in refusal(name, password="not the password")
    assert "a person's account" in refusal(persons_name, password=PASSWORD)
    assert "--tournament ZZZZZZ: " in refusal(name, "--tournament", "ZZZZZZ", password=PASSWORD)
    rated_to_two = "--seek", "three-card", "--seek-rated", "--target", 2
    assert "Cannot seek that match." in refusal(name, *rated_to_two)
    await start_bot(quick_claims, "mine:plain", name=name)
    assert "is already running here" in refusal(name)
    assert PASSWORD not in "".join(each.read_text() for each in tmp_path.glob("data/sign-ins/*"))
    key = await owner.create_bot_key()
    bot = await start_bot(quick_claims, "mine:plain", bot_key=key.secret)
    assert f"{name} is online" in bot.output
    await owner.revoke_bot_key(key.key.id)
    assert await eventually(lambda: bot.popen.poll()) == 1


def test_a_player_that_cannot_be_loaded_is_refused_before_any_server_is_asked(tmp_path):
    assert "No module named 'mine'" in one_line(bura("bot", "mine:choose", cwd=tmp_path))
    assert "go with --seek" in one_line(bura_in_this_process("bot", "greedy", "--target", 3))
