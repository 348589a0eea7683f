"""A client of the shared WebSocket, in JSON, which shares no code with the gateway."""

import asyncio
import json
from collections import defaultdict
from contextlib import asynccontextmanager, suppress
from itertools import count

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

VIEW = {
    "rules": {"variant": "VARIANT_THREE_CARD"},
    "seat": 0,
    "cards": [
        {"rank": f"RANK_{rank}", "suit": "SUIT_HEARTS"} for rank in ("KING", "QUEEN", "JACK")
    ],
    "trumpCard": {"rank": "RANK_ACE", "suit": "SUIT_CLUBS"},
    "turn": 0,
}


class Socket:
    def __init__(self, connection, token):
        self.connection, self.token = connection, token
        self._inboxes = defaultdict(asyncio.Queue)
        self._ids = count(1)

    async def read_all(self):
        with suppress(ConnectionClosed):
            async for frame in self.connection:
                message = json.loads(frame)
                self._inboxes[message.pop("streamId", 0)].put_nowait(message)

    async def open(self, token=None, **first):
        await self.send(stream_id := next(self._ids), accessToken=token or self.token, **first)
        return stream_id

    async def send(self, stream_id, **frame):
        await self.connection.send(json.dumps({"streamId": stream_id, **frame}))

    async def next(self, stream_id, condition=lambda message: True):
        async with asyncio.timeout(60):
            while not condition(message := await self._inboxes[stream_id].get()):
                assert "end" not in message, message
        return message

    async def refusal(self, stream_id):
        return (await self.next(stream_id, lambda message: "end" in message))["end"]["refusal"]

    async def advice(self, stream_id, request_id):
        await self.send(stream_id, advice={"requestId": request_id, "view": VIEW})
        return (await self.next(stream_id))["advice"]

    async def own_turn(self, stream_id):
        def view_in(message):
            update = message.get("play", {}).get("update", {})
            return (update.get("snapshot") or update.get("event") or {}).get("view", {})

        return view_in(await self.next(stream_id, lambda each: "legalMoves" in view_in(each)))

    async def move(self, stream_id, view, request_id="first", **more):
        move = {"expectedPosition": view["position"], "move": view["legalMoves"][0]}
        await self.send(stream_id, play={"move": {"requestId": request_id, **move}, **more})

    async def accepted(self, stream_id):
        return await self.next(stream_id, lambda message: "accepted" in message.get("play", ()))


@asynccontextmanager
async def socket_to(gateway):
    address = f"ws://{gateway.process.address}/api/socket"
    async with connect(address, subprotocols=["bura.v1.json"], proxy=None) as connection:
        socket = Socket(connection, gateway.http.headers["authorization"].removeprefix("Bearer "))
        reading = asyncio.create_task(socket.read_all())
        yield socket
        reading.cancel()
