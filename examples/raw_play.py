"""Plays a match on `Play` with generated stubs alone: python raw_play.py [HOST:PORT]"""

import random
import sys
import time
import uuid
from queue import SimpleQueue

import grpc

from bura.v1 import account_pb2, account_pb2_grpc, matchmaker_pb2, matchmaker_pb2_grpc
from bura.v1 import game_pb2 as game
from bura.v1 import table_pb2 as table
from bura.v1.table_pb2_grpc import TableServiceStub

# Pings find a dead connection, on which a stream would wait for ever.
KEEPALIVE = [("grpc.keepalive_time_ms", 10_000), ("grpc.http2.max_pings_without_data", 0)]
PASSING = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.RESOURCE_EXHAUSTED)


class Player:
    def __init__(self, channel: grpc.Channel) -> None:
        self.accounts = account_pb2_grpc.AccountServiceStub(channel)
        self.tables = TableServiceStub(channel)
        signed_in = self.accounts.SignInAsGuest(account_pb2.SignInAsGuestRequest(name="Raw"))
        self.credentials = signed_in.credentials
        opening = matchmaker_pb2.PlayComputerRequest(
            rules=game.Rules(variant=game.VARIANT_FIVE_CARD, target=7), request_id=uuid.uuid4().hex
        )
        matchmaker = matchmaker_pb2_grpc.MatchmakerServiceStub(channel)
        self.table_id = matchmaker.PlayComputer(opening, metadata=self.signed()).seating.table_id
        self.view: game.View | None = None
        self.unanswered: dict[str, table.PlayRequest] = {}

    def signed(self) -> tuple[tuple[str, str]]:
        return (("authorization", f"Bearer {self.credentials.access_token}"),)

    def play(self) -> None:
        """Opens one stream after another, until one ends with OK."""
        has_expired = False
        for failures in range(60):
            # If a refresh is unavailable, the next try has the old token, which a table then takes.
            is_refreshing, has_expired = has_expired, False
            try:
                if is_refreshing:
                    token = self.credentials.refresh_token
                    refresh = account_pb2.RefreshTokenRequest(refresh_token=token)
                    self.credentials = self.accounts.RefreshToken(refresh).credentials
                    is_refreshing = False
                return self.play_one_stream()
            except grpc.RpcError as error:
                if error.code() is grpc.StatusCode.UNAUTHENTICATED and not is_refreshing:
                    has_expired = True
                elif error.code() not in PASSING:
                    raise
                time.sleep(min(0.1 * 2**failures, 2) * random.uniform(0.5, 1.5))
        sys.exit("The server stayed away.")

    def play_one_stream(self) -> None:
        outbox: SimpleQueue[table.PlayRequest | None] = SimpleQueue()
        position = self.view.position if self.view else None
        subscription = table.Subscription(table_id=self.table_id, resume_from=position)
        outbox.put(table.PlayRequest(subscribe=subscription))
        # It may have been made already. Under the same request id it is not made again.
        for request in self.unanswered.values():
            outbox.put(request)
        try:
            for response in self.tables.Play(iter(outbox.get, None), metadata=self.signed()):
                if (kind := response.update.WhichOneof("kind")) in ("snapshot", "event"):
                    self.on_view(getattr(response.update, str(kind)).view, outbox)
                if response.HasField("accepted"):
                    self.unanswered.pop(response.accepted.request_id, None)
                elif response.HasField("refusal"):
                    if response.refusal.reason != "STALE_POSITION":
                        raise Interrupted(response.refusal.code, response.refusal.message)
                    self.unanswered.pop(response.refusal.request_id, None)
        finally:
            outbox.put(None)

    def on_view(self, view: game.View, outbox: SimpleQueue[table.PlayRequest | None]) -> None:
        self.view = view
        if view.HasField("hand_result"):
            print(f"Hand {view.hand_number}: {list(view.score)}", file=sys.stderr)
        if view.HasField("match_result"):
            outbox.put(None)  # Some proxies hold the status back until our half is closed.
        elif view.legal_moves:
            move = table.MakeMoveRequest(
                request_id=uuid.uuid4().hex,
                expected_position=view.position,
                move=view.legal_moves[0],
            )
            self.unanswered[move.request_id] = table.PlayRequest(move=move)
            outbox.put(self.unanswered[move.request_id])


class Interrupted(grpc.RpcError):
    """A refusal on the stream, to be handled as the status with its code would be."""

    def code(self) -> grpc.StatusCode:
        return next(code for code in grpc.StatusCode if code.value[0] == self.args[0])


def main(server: str = "localhost:50051") -> None:
    with grpc.insecure_channel(server, KEEPALIVE) as channel:
        player = Player(channel)
        player.play()
        asked = table.GetRecordRequest(table_id=player.table_id)
        print(player.tables.GetRecord(asked, metadata=player.signed()).record_json)


main(*sys.argv[1:])
