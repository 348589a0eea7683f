"""The Connect protocol by hand, so that the tests share no code with the gateway."""

import base64
import json
import struct

from google.rpc import error_details_pb2

END_OF_STREAM = 2


def enveloped(message):
    return struct.pack(">BI", 0, len(message)) + message


def detail(error, kind=error_details_pb2.ErrorInfo):
    (found,) = [each for each in error["details"] if each["type"] == kind.DESCRIPTOR.full_name]
    return kind.FromString(base64.b64decode(found["value"] + "==="))


class Caller:
    def __init__(self, process, http):
        self.process, self.http = process, http

    async def post(self, method, request=None, **options):
        return await self.http.post(f"/api/bura.v1.{method}", json=request, **options)

    async def call(self, method, **request):
        response = await self.post(method, request)
        assert response.status_code == 200, response.text
        return response.json()

    async def sign_in(self, name="Nino"):
        answer = await self.call("AccountService/SignInAsGuest", name=name)
        self.http.headers["authorization"] = f"Bearer {answer['credentials']['accessToken']}"

    async def open_table(self):
        await self.sign_in()
        rules = {"variant": "VARIANT_THREE_CARD", "target": 7}
        return (await self.call("MatchmakerService/PlayComputer", rules=rules))["seating"][
            "tableId"
        ]

    async def frames(self, method, message, codec):
        """Yields each frame's flags and bytes."""
        headers = {"content-type": f"application/connect+{codec}"}
        async with self.http.stream(
            "POST", f"/api/bura.v1.{method}", content=enveloped(message), headers=headers
        ) as response:
            assert response.status_code == 200
            unread = b""
            async for chunk in response.aiter_bytes():
                unread += chunk
                while len(unread) >= 5 and len(unread) >= (end := 5 + int.from_bytes(unread[1:5])):
                    yield unread[0], unread[5:end]
                    unread = unread[end:]

    async def watch(self, **subscription):
        """Yields each view, and then {"end": how the stream ended}."""
        request = json.dumps({"subscription": subscription}).encode()
        async for flags, data in self.frames("TableService/WatchTable", request, "json"):
            message = json.loads(data)
            if flags & END_OF_STREAM:
                yield {"end": message}
            elif change := message["update"].get("snapshot") or message["update"].get("event"):
                yield change["view"]

    async def move(self, table_id, view):
        return await self.call(
            "TableService/MakeMove",
            tableId=table_id,
            requestId=str(view["position"]["version"]),
            expectedPosition=view["position"],
            move=view["legalMoves"][0],
        )
