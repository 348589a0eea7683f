"""Moves that are the same move, as far as a seat can tell."""

from bura_coach.engine.kernel.bits import BLANKS, HIGHER


def plainest_twin(move: int, touching: list[tuple[int, int]]) -> int:
    """The same move, made with the lowest cards of each run."""
    for _ in touching:
        for lower, higher in touching:
            if move & higher and not move & lower:
                move ^= lower | higher
    return move


def touching_blanks(held: int, live: int) -> list[tuple[int, int]]:
    """Pairs of worthless cards of one suit, with no `live` or held card between them."""
    pairs, rest = [], held & BLANKS
    while rest:
        lower = rest & -rest
        above = (held | live) & _HIGHER[lower]
        if (higher := above & -above) & held & BLANKS:
            pairs.append((lower, higher))
        rest ^= lower
    return pairs


_HIGHER = {1 << place: higher for place, higher in enumerate(HIGHER.tolist())}
