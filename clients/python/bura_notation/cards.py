"""Reading cards: "AS", "t♠", "Кп", "дама червей", "ყვავის ტუზი"."""

from bura_notation.errors import NotationError, quoted, with_odd_letter
from bura_notation.vocabulary import MAX_NAME_CHARACTERS, RANKS, SUITS, folded, visible

CANONICAL_CARDS = frozenset(rank + suit for rank in RANKS.values() for suit in SUITS.values())
_CYRILLIC_T = "\N{CYRILLIC SMALL LETTER TE}"


def read_card(text: object) -> str:
    if not isinstance(text, str) or len(text) > MAX_NAME_CHARACTERS:
        raise _not_a_card(text)
    if text in CANONICAL_CARDS:
        return text
    if card := _card_named(text):
        return card
    raise _not_a_card(text, _fault_in(text))


def read_cards(text: str) -> list[str]:
    """Cards are parted by spaces or commas."""
    words = text.split()
    return words if CANONICAL_CARDS.issuperset(words) else cards_in(words_of(text))


def words_of(text: str) -> list[str]:
    return visible(text).replace(",", " ").split()


def cards_in(words: list[str]) -> list[str]:
    cards: list[str] = []
    rest = (word for word in words if word.lower() != "of")
    for word in rest:
        is_half = folded(word) in RANKS or folded(word) in SUITS
        cards.append(read_card(f"{word} {next(rest, '')}".strip() if is_half else word))
        if len(cards) > len(CANONICAL_CARDS):
            raise NotationError(f"There are only {len(CANONICAL_CARDS)} cards.")
    return cards


def _card_named(text: str) -> str | None:
    name = "".join(word for word in folded(text).split() if word != "of")
    for cut in range(1, len(name)):
        rank, suit = name[:cut], name[cut:]
        # Georgian names the suit first. One letter there would be a guess: some are ranks too.
        if rank in SUITS and not (cut == 1 and rank.isalpha()):
            rank, suit = suit, rank
        if rank in RANKS and suit in SUITS:
            _check_t(text, rank, suit)
            return RANKS[rank] + SUITS[suit]
    return None


def _check_t(text: str, rank: str, suit: str) -> None:
    """The Latin T and its Cyrillic twin look the same, so the suit must be in its language."""
    if rank != ("t" if "а" <= suit[0] <= "я" else _CYRILLIC_T):
        return
    ace, ten = "the Cyrillic letter Т, which is the ace", "the Latin letter T, which is the ten"
    typed, other = (ten, ace) if rank == "t" else (ace, ten)
    raise NotationError(
        f"{quoted(text)} could be two cards: it has {typed}, and that looks like {other}. "
        f"Write A{SUITS[suit]} or 10{SUITS[suit]}."
    )


def _fault_in(text: str) -> str:
    """Only for text from another keyboard, where a wrong letter can look right."""
    typed = " ".join(visible(text).split())
    if folded(typed).isascii():
        return ""
    if " " in typed:
        first, rest = typed.split(" ", 1)
        if folded(first) in RANKS:
            return f"{with_odd_letter(rest)} is no suit"
        if folded(first) in SUITS:
            return f"{with_odd_letter(rest)} is no rank"
    if folded(typed) in RANKS:
        return "it has no suit"
    if folded(typed) in SUITS:
        return "it has no rank"
    rank, suit = typed[:-1], typed[-1:]
    if folded(rank) in RANKS:
        return f"{with_odd_letter(suit)} is no suit"
    return f"{with_odd_letter(rank)} is no rank" if len(rank) == 1 or folded(suit) in SUITS else ""


def _not_a_card(text: object, fault: str = "") -> NotationError:
    why = fault and f": {fault}"
    return NotationError(f"{quoted(text)} is not a card{why}. Write cards like AS, 10H or Q♦.")
