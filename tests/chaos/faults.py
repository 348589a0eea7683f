"""The faults that a chaos run injects. Each is repaired before the next begins."""

import asyncio
import time


class FaultInjector:
    def __init__(self, deployment, proxies, bots, rng):
        self._deployment, self._proxies, self._bots, self._rng = deployment, proxies, bots, rng
        self.kills = []
        """For each table replica killed: when, and by sitting how long a lost stream was gone."""

    def catalogue(self):
        services = self._deployment
        faults = {
            "kill table": self._kill_table,
            "pause table": lambda: self._pause(services.tables),
            "cut connections": self._cut_connections,
            "kill redis": self._kill_redis,
            "kill matchmaker": lambda: self._kill(services.matchmakers),
            "kill coach": lambda: self._kill(services.coaches),
            "restart table": lambda: self._restart(services.tables),
            "cut redis connections": self._cut_redis_connections,
            "pause matchmaker": lambda: self._pause(services.matchmakers),
            "restart matchmaker": lambda: self._restart(services.matchmakers),
            "pause coach": lambda: self._pause(services.coaches),
            "restart coach": lambda: self._restart(services.coaches),
        }
        failover = [("fail over redis", self._fail_over)] * bool(services.redis.replicas)
        return [*failover, *faults.items(), ("kill table", self._kill_table)]

    async def _kill_table(self):
        process, gaps = self._rng.choice(self._deployment.tables), {}
        seats = [
            (bot.table, bot.table.reconnections, bot.sittings[-1])
            for bot in self._bots
            if bot.table
        ]
        killed_at = time.monotonic()
        process.kill()
        while seats and (waited := time.monotonic() - killed_at) < 15:
            lost = [seat for seat in seats if not seat[0].follower.done()]
            gaps |= {
                id(s): waited
                for t, before, s in lost
                if not t.is_connected or (t.reconnections > before and id(s) not in gaps)
            }
            if waited > 2 and all(table.is_connected for table, *_ in lost):
                break
            await asyncio.sleep(0.02)
        self.kills.append((killed_at, gaps))
        await process.start()

    async def _kill(self, processes):
        process = self._rng.choice(processes)
        process.kill()
        await process.start()

    async def _restart(self, processes):
        process = self._rng.choice(processes)
        assert await process.stop() == 0
        await process.start()

    async def _pause(self, processes):
        process = self._rng.choice(processes)
        process.pause()
        await asyncio.sleep(self._rng.choice([0.5, 2.5, 6]))
        process.resume()

    async def _cut_connections(self):
        proxy = self._rng.choice(self._proxies)
        proxy.silence(only_answers=True)  # So that some moves are made, and never acknowledged.
        await asyncio.sleep(0.5)
        proxy.cut()

    async def _cut_redis_connections(self):
        primary = self._rng.choice(await self._deployment.redis.primaries())
        for kind in ("normal", "pubsub"):
            await primary.do("CLIENT", "KILL", "TYPE", kind)

    async def _kill_redis(self):
        redis = self._deployment.redis
        node = self._rng.choice([*await redis.primaries(), self._rng.choice(redis.nodes)])
        node.kill()
        await asyncio.sleep(self._rng.choice([0, 1, 5]))  # The longest lets a replica take over.
        await node.start()
        await redis.settled()

    async def _fail_over(self):
        await self._deployment.redis.fail_over(self._rng)
        await self._deployment.redis.settled()
