"""Cards and moves, to and from messages."""

from collections.abc import Iterable

from bura.v1 import game_pb2
from bura_rules.cards import ALL_CARDS, Card
from bura_rules.errors import Malformed
from bura_rules.moves import Move, Verb
from bura_rules.notation import distinct, well_formed_move
from bura_rules.view import SeenPlay

_CARD_MESSAGES = [
    game_pb2.Card(
        rank=game_pb2.Rank.Value(f"RANK_{card.rank.name}"),
        suit=game_pb2.Suit.Value(f"SUIT_{card.suit.name}"),
    )
    for card in ALL_CARDS
]
_CARDS = {
    (sent.rank, sent.suit): card for sent, card in zip(_CARD_MESSAGES, ALL_CARDS, strict=True)
}
_VERB_NUMBERS = {verb: game_pb2.Verb.Value(f"VERB_{verb.name}") for verb in Verb}
_VERBS = {number: verb for verb, number in _VERB_NUMBERS.items()}


def cards_to_proto(cards: Iterable[Card]) -> list[game_pb2.Card]:
    """Sorted, so that the order leaks nothing. The messages are shared: do not edit them."""
    return [_CARD_MESSAGES[card] for card in sorted(cards)]


def card_from_proto(message: game_pb2.Card) -> Card:
    card = _CARDS.get((message.rank, message.suit))
    if card is None:
        raise Malformed("Each card needs a known rank and a known suit.")
    return card


def move_to_proto(move: Move) -> game_pb2.Move:
    return game_pb2.Move(verb=_VERB_NUMBERS[move.verb], cards=cards_to_proto(move.cards))


def move_from_proto(message: game_pb2.Move, seat: int) -> Move:
    cards = [card_from_proto(card) for card in message.cards]
    return well_formed_move(seat, verb_from_proto(message.verb), cards)


def seen_play_to_proto(play: SeenPlay) -> game_pb2.SeenMove:
    return game_pb2.SeenMove(
        seat=play.seat,
        verb=_VERB_NUMBERS[play.verb],
        cards=cards_to_proto(play.cards),
        unseen_count=play.unseen,
    )


def seen_play_from_proto(message: game_pb2.SeenMove) -> SeenPlay:
    cards = distinct([card_from_proto(card) for card in message.cards])
    return SeenPlay(message.seat, verb_from_proto(message.verb), cards, message.unseen_count)


def verb_from_proto(number: game_pb2.Verb.ValueType) -> Verb:
    verb = _VERBS.get(number)
    if verb is None:
        raise Malformed("A move needs a known verb.")
    return verb
