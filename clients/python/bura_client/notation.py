"""Cards and moves as text, in the match record's notation without the seat: "lead AS KS"."""

from collections.abc import Iterable

from bura.v1 import game_pb2 as game
from bura_notation import read_cards, read_move, read_moves

RANK_LABELS = dict(zip(game.Rank.values()[1:], "6 7 8 9 J Q K 10 A".split(), strict=True))  # noqa: SIM905
SUIT_LETTERS = dict(zip(game.Suit.values()[1:], "SHDC", strict=True))
SUIT_SYMBOLS = dict(zip(game.Suit.values()[1:], "♠♥♦♣", strict=True))

_CARDS = {
    label + letter: game.Card(rank=rank, suit=suit).SerializeToString()
    for rank, label in RANK_LABELS.items()
    for suit, letter in SUIT_LETTERS.items()
}
_VERBS = {name.removeprefix("VERB_").lower(): verb for name, verb in game.Verb.items()}


def cards_text(cards: Iterable[game.Card], symbols: bool = False) -> str:
    marks = SUIT_SYMBOLS if symbols else SUIT_LETTERS
    return " ".join(RANK_LABELS[card.rank] + marks[card.suit] for card in cards)


def verb_text(verb: game.Verb.ValueType) -> str:
    return game.Verb.Name(verb).removeprefix("VERB_").lower()


def move_text(move: game.Move | game.SeenMove, symbols: bool = False) -> str:
    return f"{verb_text(move.verb)} {cards_text(move.cards, symbols)}".strip()


def variant_text(variant: game.Variant.ValueType) -> str:
    return game.Variant.Name(variant).removeprefix("VARIANT_").lower().replace("_", "-")


def parse_cards(text: str) -> list[game.Card]:
    return _cards(read_cards(text))


def parse_move(text: str) -> game.Move:
    """A seat before the verb is dropped, since the server knows who is asking."""
    typed = read_move(text)
    return game.Move(verb=_VERBS[typed.verb], cards=_cards(typed.cards))


def parse_seen_moves(text: str) -> list[game.SeenMove]:
    """With their seats, and a ? for each face-down card: "0 lead AH; 1 throw ?"."""
    return [
        game.SeenMove(seat=seat or 0, verb=_VERBS[verb], cards=_cards(cards), unseen_count=unseen)
        for seat, verb, cards, _, unseen in read_moves(text)
    ]


def parse_variant(name: str) -> game.Variant.ValueType:
    return game.Variant.Value(_named(game.Variant.keys(), name))


def rules_of(variant: str, target: int, sukhoi: bool, raises: bool) -> game.Rules:
    return game.Rules(
        variant=parse_variant(variant), target=target, sukhoi=sukhoi, no_raises=not raises
    )


def parse_level(name: str) -> game.Level.ValueType:
    return game.Level.Value(_named(game.Level.keys(), name))


def _cards(names: list[str]) -> list[game.Card]:
    return [game.Card.FromString(_CARDS[name]) for name in names]


def _named(keys: list[str], name: str) -> str:
    choices = {key.partition("_")[2].lower().replace("_", "-"): key for key in keys[1:]}
    if name.strip().lower() not in choices:
        raise ValueError(f"{name!r} is not one of {', '.join(choices)}.")
    return choices[name.strip().lower()]
