"""The bots and spectators of a chaos run. Every third comes by WebSocket or Connect."""

import asyncio
import random
import time

from tests.chaos.latecomers import Latecomers
from tests.chaos.pauses import keep_timing_gaps
from tests.chaos.spectator import Spectator
from tests.chaos.table_finders import table_finders
from tests.chaos.tournaments import Contestants
from tests.support.bots import Bot, Habits

_TABLES_PER_SPECTATOR = 4


class Crowd:
    def __init__(self, plan):
        self.bots, self.spectators = [], []
        self.contestants = Contestants(plan)
        self.latecomers = None
        self.groups = []
        """By bot."""
        self.runs = {}
        """By bot or spectator."""
        self.stalls = 0
        self._plan = plan

    async def gather(self, stack, exits, rng):
        async def guest(number):
            has_socket = number % 2 == 0
            client = await exits.enter_async_context(stack.connect(number % 3 == 0, has_socket))
            await client.sign_in_as_guest(f"Guest {number}")
            return client

        for number, finder in enumerate(table_finders(self._plan.tables)):
            habits = Habits(
                self._plan.think,
                mistake_rate=0.08,
                cancel_rate=0.1,
                chat_rate=0.04,
                resign_rate=0.01,
                give_up_rate=0 if finder.group else 0.15,
            )
            client = await guest(number)
            self.bots.append(Bot(client, finder.find_table, habits, random.Random(rng.random())))
            self.groups.append(finder.group)
        for number in range(self._plan.tables // _TABLES_PER_SPECTATOR):
            client = await guest(number)
            self.spectators.append(Spectator(client, self.bots, random.Random(rng.random())))
        self.latecomers = Latecomers(await guest(1))
        await self.contestants.gather(stack, exits, rng)
        for member in self.bots + self.spectators + self.contestants.bots:
            self.runs[member] = asyncio.create_task(member.run())
            exits.callback(self.runs[member].cancel)
        exits.callback(asyncio.create_task(keep_timing_gaps(self.bots)).cancel)

    @property
    def tables_playing(self):
        return len({bot.table.id for bot in self.bots if bot.table})

    @property
    def moves_acknowledged(self):
        return sum(bot.moves_acknowledged for bot in self.bots)

    async def plays_on(self, moves):
        """Waits for that many more, and says whether they came."""
        wanted = self.moves_acknowledged + moves
        has_played = await self._until(lambda: self.moves_acknowledged >= wanted)
        self.stalls += not has_played
        return has_played

    async def leave(self):
        """Returns when every match in hand has ended, or play has stopped."""
        await self.contestants.leave()
        for bot in self.bots + self.contestants.bots:
            bot.leave(resigning=not self._plan.plays_out)
        for spectator in self.spectators:
            spectator.leave()
        await self._until(lambda: all(run.done() for run in self.runs.values()))

    async def _until(self, condition):
        views, since = None, 0
        while not condition():
            if views != (views := sum(bot.views_seen for bot in self.bots + self.contestants.bots)):
                since = time.monotonic()
            elif time.monotonic() - since > self._plan.patience:
                return False
            await asyncio.sleep(0.05)
        return True
