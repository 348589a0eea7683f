"""Cards and moves as text, in the match record's notation without the seat: "lead AS KS"."""

import re
from collections.abc import Iterable

from bura.v1 import game_pb2 as game

RANK_LABELS = dict(zip(game.Rank.values()[1:], "6 7 8 9 J Q K 10 A".split(), strict=True))  # noqa: SIM905
SUIT_LETTERS = dict(zip(game.Suit.values()[1:], "SHDC", strict=True))
SUIT_SYMBOLS = dict(zip(game.Suit.values()[1:], "♠♥♦♣", strict=True))

_CARDS = {
    label + mark: (rank, suit)
    for rank, label in [*RANK_LABELS.items(), (game.RANK_TEN, "T")]
    for suit, mark in [*SUIT_LETTERS.items(), *SUIT_SYMBOLS.items()]
}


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
    cards = []
    for word in text.upper().split():
        if word not in _CARDS:
            raise ValueError(f"{word!r} is not a card. Write cards like AS, 10H or Q♦.")
        cards.append(game.Card(rank=_CARDS[word][0], suit=_CARDS[word][1]))
    return cards


def parse_move(text: str) -> game.Move:
    verb, _, cards = " ".join(text.split()).partition(" ")
    return game.Move(verb=game.Verb.Value(_named(game.Verb.keys(), verb)), cards=parse_cards(cards))


def parse_seen_moves(text: str) -> list[game.SeenMove]:
    """With their seats, and a ? for each face-down card: "0 lead AH; 1 throw ?"."""
    moves = []
    for written in filter(str.strip, re.split(r"[;\r\n]", text)):
        seat, *words = written.replace("?", " ").split() or [""]
        if not seat.isdecimal():
            raise ValueError(f'{written.strip()!r} is not a move. Write moves like "0 lead AS KS".')
        move, unseen = parse_move(" ".join(words)), written.count("?")
        moves.append(
            game.SeenMove(seat=int(seat), verb=move.verb, cards=move.cards, unseen_count=unseen)
        )
    return moves


def parse_variant(name: str) -> game.Variant.ValueType:
    return game.Variant.Value(_named(game.Variant.keys(), name))


def rules_of(variant: str, target: int, sukhoi: bool, raises: bool) -> game.Rules:
    return game.Rules(
        variant=parse_variant(variant), target=target, sukhoi=sukhoi, no_raises=not raises
    )


def parse_level(name: str) -> game.Level.ValueType:
    return game.Level.Value(_named(game.Level.keys(), name))


def _named(keys: list[str], name: str) -> str:
    choices = {key.partition("_")[2].lower().replace("_", "-"): key for key in keys[1:]}
    if name.strip().lower() not in choices:
        raise ValueError(f"{name!r} is not one of {', '.join(choices)}.")
    return choices[name.strip().lower()]
