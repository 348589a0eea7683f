"""A finished table's history as a match record."""

from collections.abc import Iterable, Iterator
from typing import Any

from bura_rules.record import Record, RecordedHand, RecordedMove, hand_as_json
from bura_table.domain.events import Dealt, Event, Moved
from bura_table.domain.state import TableState


def record_of(history: list[TableState]) -> dict[str, Any]:
    final = history[-1]
    return record_with(final, list(recorded_hands(final, (state.event for state in history))))


def recorded_hands(final: TableState, events: Iterable[Event]) -> Iterator[dict[str, Any]]:
    """No move is replayed: the deals follow from the seeds."""
    variant, seeds = final.setup.rules.amended_variant, final.seeds
    number, hand = 0, None
    for event in events:
        if isinstance(event, Dealt):
            if hand:
                yield hand_as_json(hand)
            number += 1
            hand = RecordedHand(seeds.deal(variant, number, event.leader), [])
        elif isinstance(event, Moved) and hand:
            hand.moves.append(RecordedMove(*event))
    # A record needs a hand, so an aborted match shows the one it would have had.
    yield hand_as_json(hand or RecordedHand(seeds.deal(variant, 1, None), []))


def record_with(final: TableState, hands: list[dict[str, Any]]) -> dict[str, Any]:
    setup = final.setup
    return {
        "table_id": setup.table_id,
        "opened": setup.opened_on,
        "rated": setup.rated,
        "players": [
            {"name": player.name, "account_id": player.account_id or None}
            for player in setup.players
        ],
        **Record(setup.rules, [], stop=final.match.stop, seeds=final.seeds).as_json(),
        "hands": hands,
    }
