"""Calls to the tables and the players service. Each raises `Refused` in an outage."""

import json

import grpc

from bura.internal.v1 import trainer_data_pb2 as data
from bura.internal.v1 import trainer_data_pb2_grpc
from bura.v1 import table_pb2, table_pb2_grpc
from bura.v1.coach_pb2 import ReviewMatchResponse
from bura.v1.table_pb2 import Player
from bura_serving.auth.peers import Peer, Request, Response
from bura_serving.refusals import Reason, Refused, players_unavailable

_TIMEOUT_SECONDS = 4


class Records:
    def __init__(self, tables: Peer) -> None:
        self._stub = table_pb2_grpc.TableServiceStub(tables.channel)

    async def read(self, table_id: str, token: str) -> str:
        """With the player's own token, so that the tables alone decide who may read what."""
        try:
            response = await self._stub.GetRecord(
                table_pb2.GetRecordRequest(table_id=table_id),
                metadata=(("authorization", f"Bearer {token}"),),
                timeout=_TIMEOUT_SECONDS,
            )
        except grpc.RpcError as error:
            sentence = "The coach cannot reach the tables. Try again shortly."
            away = Refused(Reason.TABLES_UNAVAILABLE, sentence, retry_after=1)
            raise Refused.passed_on(error, away, *Reason) from None
        return response.record_json


def players_in(record_json: str) -> list[Player]:
    """By seat, of a record that the tables gave."""
    return [
        Player(account_id=each["account_id"], name=each["name"], computer=not each["account_id"])
        for each in json.loads(record_json)["players"]
    ]


def seat_of(account_id: str, players: list[Player]) -> int | None:
    return next((seat for seat, each in enumerate(players) if each.account_id == account_id), None)


class TrainerData:
    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._stub = trainer_data_pb2_grpc.TrainerDataServiceStub(peer.channel)

    async def review(self, table_id: str) -> ReviewMatchResponse | None:
        found = await self._call(self._stub.ReadReview, data.ReadReviewRequest(table_id=table_id))
        return found.review if found.HasField("review") else None

    async def store_review(self, request: data.StoreReviewRequest) -> bool:
        return (await self._call(self._stub.StoreReview, request)).kept

    async def store_findings(self, request: data.StoreFindingsRequest) -> bool:
        return (await self._call(self._stub.StoreFindings, request)).kept

    async def progress(self, request: data.ReadProgressRequest) -> data.ReadProgressResponse:
        return await self._call(self._stub.ReadProgress, request)

    async def puzzles(self, request: data.ReadPuzzlesRequest) -> data.ReadPuzzlesResponse:
        return await self._call(self._stub.ReadPuzzles, request)

    async def store_attempt(self, request: data.StoreAttemptRequest) -> data.StoreAttemptResponse:
        return await self._call(self._stub.StoreAttempt, request)

    async def share(self, code: str) -> data.ReadShareResponse:
        return await self._call(self._stub.ReadShare, data.ReadShareRequest(code=code))

    async def _call(
        self, method: grpc.aio.UnaryUnaryMultiCallable[Request, Response], request: Request
    ) -> Response:
        reasons = Reason.MALFORMED_REQUEST, Reason.REQUEST_ID_REUSED, Reason.SHARE_NOT_FOUND
        return await self._peer.call(
            method, request, _TIMEOUT_SECONDS, players_unavailable, *reasons
        )
