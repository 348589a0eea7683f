"""A table's history as a match record."""

from collections.abc import Iterable, Iterator
from typing import Any

from bura_rules.record import Record, RecordedHand, RecordedMove, hand_as_json
from bura_table.domain.events import Dealt, Event, Moved
from bura_table.domain.state import TableState


def record_of(history: list[TableState]) -> dict[str, Any]:
    final = history[-1]
    return record_with(final, list(recorded_hands(final, (state.event for state in history))))


def hands_in(latest: TableState, events: Iterable[Event]) -> Iterator[RecordedHand]:
    """Any set hands, and those of the events. No move is replayed: deals follow from the seeds."""
    variant, seeds, start = latest.setup.rules.amended_variant, latest.seeds, latest.setup.start
    number, hand = latest.setup.hands_before, None
    if start:
        *earlier, (deal, moves) = start.record.hands
        yield from earlier
        hand = RecordedHand(deal, list(moves))
    is_set = bool(start)
    for event in events:
        if isinstance(event, Dealt):
            number += 1
            if not is_set:
                yield from [hand] if hand else ()
                hand = RecordedHand(seeds.deal(variant, number, event.leader), [])
            is_set = False
        elif isinstance(event, Moved) and hand:
            hand.moves.append(RecordedMove(*event))
    if hand:
        yield hand


def recorded_hands(final: TableState, events: Iterable[Event]) -> Iterator[dict[str, Any]]:
    if final.match.hand or final.setup.start:
        return map(hand_as_json, hands_in(final, events))
    # A record needs a hand, so an aborted match shows the one it would have had.
    deal = final.seeds.deal(final.setup.rules.amended_variant, 1, None)
    return iter([hand_as_json(RecordedHand(deal, []))])


def record_without_hands(state: TableState) -> Record:
    start = state.setup.start
    return start.record._replace(hands=[]) if start else Record(state.setup.rules, [])


def record_with(final: TableState, hands: list[dict[str, Any]]) -> dict[str, Any]:
    setup = final.setup
    return {
        "table_id": setup.table_id,
        "opened": setup.opened_on,
        "rated": setup.rated,
        **({"tournament_id": setup.tournament[0]} if setup.tournament else {}),
        "players": [
            {"name": player.name, "account_id": player.account_id or None}
            for player in setup.players
        ],
        **record_without_hands(final)._replace(stop=final.match.stop, seeds=final.seeds).as_json(),
        "hands": hands,
    }
