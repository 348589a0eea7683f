"""A finished table's history as a match record."""

from typing import Any

from bura_rules.record import Record, RecordedHand, RecordedMove
from bura_table.domain.events import Dealt, Moved
from bura_table.domain.state import TableState


def record_of(history: list[TableState]) -> dict[str, Any]:
    last = history[-1]
    setup = last.setup
    hands = []
    for state in history:
        if isinstance(state.event, Dealt) and state.match.hand:
            hands.append(RecordedHand(state.match.hand.deal, []))
        elif isinstance(state.event, Moved):
            hands[-1].moves.append(RecordedMove(*state.event))
    if not hands:  # A record needs a hand, so an aborted match shows the one it would have had.
        hands.append(RecordedHand(last.seeds.deal(setup.rules.amended_variant, 1, None), []))
    return {
        "table_id": setup.table_id,
        "opened": setup.opened_on,
        "rated": setup.rated,
        "players": [
            {"name": player.name, "account_id": player.account_id or None}
            for player in setup.players
        ],
        **Record(setup.rules, hands, stop=last.match.stop, seeds=last.seeds).as_json(),
    }
