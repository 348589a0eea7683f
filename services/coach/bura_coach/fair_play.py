"""No help for an account that is seated in a rated match."""

import time
from contextlib import suppress

import grpc

from bura.internal.v1 import access_pb2, access_pb2_grpc
from bura_serving.auth.peers import Peer
from bura_serving.refusals import Reason, Refused

_TRUSTED_SECONDS = 1.0
_MOST_REMEMBERED = 50_000


class FairPlay:
    """While the matchmaker is away its last word stands, and an unknown account is helped."""

    def __init__(self, matchmaker: Peer) -> None:
        self._matchmaker = matchmaker
        self._stub = access_pb2_grpc.AccessServiceStub(matchmaker.channel)
        self._known: dict[str, tuple[bool, float]] = {}

    async def check(self, account_id: str) -> None:
        is_seated, asked_at = self._known.get(account_id, (False, -_TRUSTED_SECONDS))
        if is_seated or time.monotonic() - asked_at >= _TRUSTED_SECONDS:
            request = access_pb2.CheckRatedSeatRequest(account_id=account_id)
            with suppress(grpc.RpcError):
                asking = self._stub.CheckRatedSeat(
                    request, metadata=self._matchmaker.metadata, timeout=0.5
                )
                is_seated = (await asking).seated
            self._known.pop(account_id, None)
            self._known[account_id] = is_seated, time.monotonic()
            if len(self._known) > _MOST_REMEMBERED:
                self._known = dict(list(self._known.items())[_MOST_REMEMBERED // 2 :])
        if is_seated:
            sentence = "The coach is silent until your rated or tournament match is over."
            raise Refused(Reason.RATED_MATCH, sentence)
