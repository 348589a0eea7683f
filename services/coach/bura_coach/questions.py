"""The positions that the coach is asked about one at a time, as keyed digests.

One that turns up in a rated match that was then in play is direct evidence of help.
"""

import asyncio
import time
from collections import deque
from contextlib import suppress

from bura.internal.v1 import screening_pb2 as api
from bura.internal.v1 import screening_pb2_grpc
from bura.v1.account_pb2 import ACCOUNT_KIND_LOAD_TEST
from bura_rules.view import View
from bura_serving.auth.peers import Peer
from bura_serving.auth.tokens import Identity, Tokens
from bura_serving.refusals import Refused, players_unavailable
from bura_wire.times import time_to_proto

_MOST_WAITING = 2000
_SEND_SECONDS, _TIMEOUT_SECONDS = 1, 4


class Questions:
    def __init__(self, players: Peer, tokens: Tokens) -> None:
        self._players = players
        self._stub = screening_pb2_grpc.ScreeningServiceStub(players.channel)
        self._tokens = tokens
        self._waiting = deque[api.Question](maxlen=_MOST_WAITING)

    def digest_of(self, view: View) -> str | None:
        """Whatever the seat's number or the score. Positions in the first trick recur by chance."""
        if not (view.hand and view.hand.tricks and view.hand.legal_moves):
            return None
        leads = [
            trick.plays[0].cards for trick in (*view.hand.tricks, view.hand.trick) if trick.plays
        ]
        seen = [sorted(cards) for cards in (view.hand.cards, *leads)]
        text = f"{view.rules.variant.name} {view.hand.trump_card!r} {seen!r}"
        return self._tokens.keyed_digests("questions", text)[0][:12].hex()

    def note(self, view: View, caller: Identity) -> None:
        """On any thread."""
        if caller.kind != ACCOUNT_KIND_LOAD_TEST and (digest := self.digest_of(view)):
            now = time_to_proto(time.time())
            self._waiting.append(api.Question(digest=digest, account_id=caller.id, asked_at=now))

    async def keep_sending(self) -> None:
        while True:
            await asyncio.sleep(_SEND_SECONDS)
            if questions := [self._waiting.popleft() for _ in range(len(self._waiting))]:
                request = api.StoreQuestionsRequest(questions=questions)
                with suppress(Refused):
                    await self._players.call(
                        self._stub.StoreQuestions, request, _TIMEOUT_SECONDS, players_unavailable
                    )
