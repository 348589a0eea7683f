"""Players who challenge, block, search again, wander off and delete themselves, and note each
broken promise."""

import asyncio
import time
from collections import Counter
from contextlib import AsyncExitStack, suppress
from itertools import count

from bura.v1 import game_pb2 as game
from bura.v1 import invitation_pb2 as api
from tests.support.bots import expecting
from tests.support.waiting import eventually
from tests.support.watching import Watching, id_of

_CLOSED = "INVITATION_CLOSED"
"""An offer lapses if a fault keeps its maker offline for long."""
LATE_SEARCHER = "Straggler"
_SEATING_SECONDS = 3
_OVERLAP_SECONDS = 3
"""Enough for a second table to open, and for the first's log to be copied after that."""
_SHORTEST_PRESENCE_SECONDS = 2
"""A late write can make a host present again, but for no less than this."""
_turn_seconds = count(100)


def _own_clock():
    """It keeps a scene's searches from meeting any others."""
    return next(_turn_seconds) % 500 + 1, 7


class Company:
    def __init__(self, stack, plan, rng):
        self.broken, self.counts = [], Counter()
        self.is_leaving = False
        self.deleted_ids = set()
        self._stack, self._plan, self._rng = stack, plan, rng
        self._clients = {}
        """By the one matchmaker that it uses, or by None if it uses all."""

    async def connect(self, exits):
        """Before the faults, since only a client that has reached the service waits one out."""
        for matchmaker in (None, *self._stack.replicas["matchmaker"]):
            client = await exits.enter_async_context(self._stack.connect(matchmaker=matchmaker))
            await client.activity()
            self._clients[matchmaker] = client

    async def run(self):
        scenes = (self._challenge, self._two_rated, self._absent_host, self._block, self._deletion)
        async with asyncio.TaskGroup() as group:
            for scene in scenes:
                group.create_task(self._repeat(scene))
            group.create_task(self._meet_delays())

    async def _repeat(self, scene):
        name = scene.__name__.strip("_").replace("_", " ")
        while not (self.is_leaving and self.counts[name]):
            async with AsyncExitStack() as exits:
                await scene(exits, *await self._guests(exits))
            self.counts[name] += 1
            await asyncio.sleep(0 if self.is_leaving else self._rng.uniform(2, 6))

    async def _meet_delays(self):
        matchmakers = self._stack.replicas["matchmaker"]
        while not self.is_leaving:
            async with AsyncExitStack() as exits:
                guests = await self._guests(exits, LATE_SEARCHER)
                while not (delayed := self._stack.delayed.intersection(matchmakers)):
                    if self.is_leaving:
                        return
                    await asyncio.sleep(0.02)
                slow = delayed.pop()
                other = matchmakers[matchmakers.index(slow) - 1]
                await self._search_again(exits, slow, other, *guests)

    async def _guests(self, exits, name="Company"):
        guests = [self._clients[None].another() for _ in range(3)]
        async with self._stack.sparing():
            for guest in guests:
                exits.push_async_callback(guest.close)
                await guest.sign_in_as_guest(name)
        return guests

    async def _must(self, promise, condition):
        """Time counts only once the faults have ended."""
        while True:
            is_last_chance = self.is_leaving
            with suppress(AssertionError):
                return await eventually(condition, self._plan.patience if is_last_chance else 1)
            if is_last_chance:
                self.broken.append(promise)
                return None

    def _watch(self, exits, client, away=False):
        watching = Watching(client.watch_account(away=away))
        exits.push_async_callback(watching.close)
        return watching

    async def _end_tables(self, client, stream):
        for seating in await client.live_tables():
            with expecting("MATCH_OVER"):
                await (await client.join(seating.table_id)).resign()

        def has_none():
            return stream.latest is not None and not stream.latest.tables

        await self._must("a stream still shows a finished match", has_none)

    async def _challenge(self, exits, player, rival, _):
        """Its answer races its cancellation, and both streams must tell of the one outcome."""
        streams = [self._watch(exits, each) for each in (player, rival)]
        challenge = await player.challenge(id_of(rival))
        answer, acknowledged = rival.invitation(challenge.info), set()

        async def attempt(call):
            with expecting(_CLOSED):
                await call()
                acknowledged.add(call)

        reply = self._rng.choice([answer.join, answer.join, answer.decline])
        await asyncio.gather(
            attempt(reply), *[attempt(challenge.leave) for _ in range(self._rng.randrange(2))]
        )

        async def has_closed():
            await challenge.refresh()
            return challenge.info.state != api.INVITATION_STATE_OPEN

        await self._must("a challenge was never settled", has_closed)
        has_started = challenge.info.state == api.INVITATION_STATE_STARTED
        if has_started and acknowledged & {answer.decline, challenge.leave}:
            self.broken.append(f"{challenge.code} started after it was declined or cancelled")

        def all_know():
            """An outcome leaves the streams after a minute, which a fault may outlast."""
            states = [each.latest for each in streams]
            return None not in states and all(
                each.state == challenge.info.state for state in states for each in state.invitations
            )

        await self._must("a stream missed a challenge's outcome", all_know)
        await self._end_tables(player, streams[0])

    async def _two_rated(self, exits, player, *rivals):
        stream = self._watch(exits, player)
        challenges = [await player.challenge(id_of(rival), rated=True) for rival in rivals]

        async def accept(rival, challenge):
            with expecting(_CLOSED):
                await rival.join_invitation(challenge.code)

        await asyncio.gather(*map(accept, rivals, challenges))
        if len(await player.live_tables()) > 1:
            self.broken.append(f"{id_of(player)} was seated at two rated tables")
        for challenge in challenges:
            with expecting(_CLOSED):
                await challenge.leave()
        await self._end_tables(player, stream)

    async def _search_again(self, exits, slow, other, player, rival, third):
        """A search is cancelled while its script is kept back, and repeated through another
        matchmaker. A third player is waiting when the script arrives. The checker is the judge."""
        clock = _own_clock()

        async def search(guest, matchmaker):
            client = self._clients[matchmaker].another()
            exits.push_async_callback(client.close)
            client._link.act_as(guest.credentials.access_token)
            # A fault can keep a cancellation from the first matchmaker, whose search then goes on.
            with expecting("SEATED_ELSEWHERE", "TICKET_REPLACED"):
                return await client.find_match(rated=True, clock=clock)

        def is_kept_back_or_too_late():
            relays = self._stack.routes[slow].relays.values()
            return any(each.has_backlog for each in relays) or slow not in self._stack.delayed

        async with asyncio.TaskGroup() as group:
            first = group.create_task(search(player, slow))
            await self._must("a delay did not end", is_kept_back_or_too_late)
            first.cancel()
            searches = [group.create_task(search(each, other)) for each in (player, rival)]
            _, unseated = await asyncio.wait(searches, timeout=_SEATING_SECONDS)
            is_in_time = not unseated and slow in self._stack.delayed
            self.counts["seated through another matchmaker in a delay"] += is_in_time
            searches.append(group.create_task(search(third, other)))
            await self._must("a delay did not end", lambda: slow not in self._stack.delayed)
            await asyncio.sleep(_OVERLAP_SECONDS)
            for each in searches:
                each.cancel()
        for guest in (player, third):
            await self._end_tables(guest, self._watch(exits, guest))

    async def _absent_host(self, exits, host, friend, _):
        """An invitation that has started shows nobody as absent, so a second one is the witness."""
        invitation, witness = [await host.invite(needs_presence=True) for _ in range(2)]
        hidden, stream = self._watch(exits, host, away=True), self._watch(exits, friend)

        def has_seen_absence():
            return hidden.latest and any(e.seats[0].absent for e in hidden.latest.invitations)

        async def is_absent():
            return (await friend.get_invitation(witness.code)).info.seats[0].absent

        await self._must("a host who left stayed present", has_seen_absence)
        began, was_absent = time.monotonic(), await is_absent()
        joined = await friend.join_invitation(invitation.code)
        stayed_absent = was_absent and await is_absent()
        is_certain = time.monotonic() - began < _SHORTEST_PRESENCE_SECONDS
        if joined.info.HasField("seating") and stayed_absent and is_certain:
            self.broken.append(f"{invitation.code} started on an absent host")
        self._watch(exits, host)

        async def has_started():
            await joined.refresh()
            return joined.info.HasField("seating")

        await self._must("an invitation did not start when its host came back", has_started)
        await self._end_tables(friend, stream)

    async def _block(self, exits, blocker, blocked, _):
        async with self._stack.sparing():
            await blocker.block(id_of(blocked))
        clock, progress = _own_clock(), [[], []]
        searches = [
            asyncio.create_task(client.find_match(clock=clock, on_waiting=seen.append))
            for client, seen in zip((blocker, blocked), progress, strict=True)
        ]
        for search in searches:
            exits.callback(search.cancel)

        def have_both_waited():
            return all(len(seen) > 2 for seen in progress) or any(s.done() for s in searches)

        await self._must("a search fell silent", have_both_waited)
        for search in searches:
            if search.done():
                self.broken.append(f"{id_of(blocker)} was paired across a block")
                with expecting("MATCH_OVER"):
                    await search.result().resign()

    async def _deletion(self, exits, leaver, stayer, _):
        invitation = await leaver.invite("five-card")
        joined = await stayer.join_invitation(invitation.code)
        gone, table = await asyncio.gather(invitation.table(), joined.table())
        await gone.close()
        self.deleted_ids.add(id_of(leaver))
        async with self._stack.sparing():
            with expecting("REFRESH_TOKEN_INVALID"):  # The retry of a deletion that worked.
                await leaver.delete_account()

        async def read_to_the_end():
            async for _ in table:
                pass

        reading = asyncio.create_task(read_to_the_end())
        exits.callback(reading.cancel)
        if not await self._must("a deleted account kept its seat", reading.done):
            await table.resign()
        elif table.view.hand_number and table.view.match_result.removal != game.REMOVAL_DELETED:
            self.broken.append(f"{table.id} did not say that an account was deleted")
