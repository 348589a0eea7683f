"""bura.internal.v1.ResultsService."""

from bura.internal.v1 import results_pb2
from bura_matchmaker.pairing.store import PairingStore
from bura_matchmaker.standings.store import Standings
from bura_rules.variants import side_of
from bura_serving.rpc import Call
from bura_wire.terms import rules_from_proto


class ResultsServicer:
    def __init__(self, standings: Standings, pairing: PairingStore) -> None:
        self._standings = standings
        self._pairing = pairing

    async def RecordResult(
        self, request: results_pb2.RecordResultRequest, call: Call
    ) -> results_pb2.RecordResultResponse:
        table = request.table
        if request.result.HasField("winning_side"):
            has_won = {
                player.account_id: side_of(seat) == request.result.winning_side
                for seat, player in enumerate(table.players)
                if not player.computer
            }
            await self._standings.apply(rules_from_proto(table.rules).variant, table.id, has_won)
        await self._pairing.release(table.id)
        return results_pb2.RecordResultResponse()
