"""Which moves a seat may make. Nothing here depends on a card hidden from that seat."""

from itertools import combinations, groupby
from typing import NamedTuple

from bura_notation import CALL_NAMES
from bura_rules.cards import Cards, Suit, covers, pretty, suit_of, suit_shared_by
from bura_rules.errors import IllegalMove, Offence
from bura_rules.moves import Move, Verb
from bura_rules.stakes import TOP_STAKE, Stakes
from bura_rules.trick import Trick
from bura_rules.variants import BuraKind, Rules, side_of

_HANDS = {
    BuraKind.TRUMPS: "A full hand of trumps",
    BuraKind.MOLODKA: "A molodka",
    BuraKind.THREE_ACES: "A hand of three aces",
}


class Turn(NamedTuple):
    """The choice before a seat that is to act."""

    rules: Rules
    seat: int
    held: Cards
    trump: Suit
    trick: Trick
    stakes: Stakes
    after_first_trick: bool
    is_crawford: bool = False

    def legal_moves(self) -> list[Move]:
        """A bura first, then other card plays, then declaring, and a raise last."""
        if self.stakes.unanswered:
            moves = [Move(self.seat, Verb.ACCEPT), Move(self.seat, Verb.FOLD)]
        else:
            moves = self._answers() if self.trick.plays else self._leads()
            if self._holds_bura:
                # Ruling: a bura may be held back, but all of it is never a lead, beat or throw.
                moves = [Move(self.seat, Verb.BURA), *(m for m in moves if m.cards != self.held)]
        if self.rules.raises and not self.is_crawford and self.stakes.open_to(side_of(self.seat)):
            moves.append(Move(self.seat, Verb.RAISE))
        return moves

    def check(self, move: Move) -> None:
        """Raises `IllegalMove`, saying why, unless `move` is one of the legal moves."""
        if move.verb is Verb.RAISE:
            self._check_raise()
        elif move.verb in (Verb.ACCEPT, Verb.FOLD):
            if not self.stakes.unanswered:
                raise IllegalMove(Offence.NO_CALL, "There is no call to answer.")
        elif self.stakes.unanswered:
            call = CALL_NAMES[self.stakes.called]
            raise IllegalMove(Offence.CALL_UNANSWERED, f"Answer the call of {call} first.")
        elif move.verb is Verb.BURA:
            if not self._holds_bura:
                raise IllegalMove(Offence.NOT_A_BURA, self._what_a_bura_is)
        elif move.verb is Verb.MALYUTKA:
            if objection := self._objection_to_malyutka():
                raise IllegalMove(Offence.NOT_A_MALYUTKA, objection)
        elif move.verb is Verb.DECLARE:
            if objection := self._objection_to_declaring():
                raise IllegalMove(Offence.CANNOT_DECLARE, objection)
        elif move.verb is Verb.LEAD:
            self._check_lead(move.cards)
        else:
            self._check_answer(move)

    @property
    def _suit_of_full_hand(self) -> Suit | None:
        is_full = len(self.held) == self.rules.variant.hand_size
        return suit_shared_by(self.held) if is_full else None

    @property
    def _holds_bura(self) -> bool:
        return self.rules.bura_kind(self.held, self.trump) is not None

    @property
    def _what_a_bura_is(self) -> str:
        suit = "one suit" if self.rules.house.molodka else "trumps"
        return f"A bura is a full hand of {suit}{', or three aces' * self.rules.house.three_aces}."

    @property
    def answer_size(self) -> int:
        # Ruling: a seat that has laid its whole hand still answers a malyutka, with no cards.
        return len(self.held if self.trick.taken_over else self.trick.winning)

    def _leads(self) -> list[Move]:
        suits = [list(cards) for _, cards in groupby(sorted(self.held), suit_of)]
        moves = [
            Move(self.seat, Verb.LEAD, frozenset(cards))
            for size in range(1, len(self.held) + 1)
            for suit in suits
            for cards in combinations(suit, size)
        ]
        if not self._objection_to_declaring():
            moves.append(Move(self.seat, Verb.DECLARE))
        return moves

    def _answers(self) -> list[Move]:
        seat, winning, laid = self.seat, self.trick.winning, self.trick.laid_by(self.seat)
        beats, throws = [], []
        for cards in map(frozenset, combinations(sorted(self.held), self.answer_size)):
            if covers(cards | laid if laid else cards, winning, self.trump):
                beats.append(Move(seat, Verb.BEAT, cards))
            throws.append(Move(seat, Verb.THROW, cards))
        moves = beats + throws
        if not self._objection_to_malyutka():
            moves.append(Move(self.seat, Verb.MALYUTKA))
        return moves

    def _objection_to_malyutka(self) -> str | None:
        # Ruling: malyutka is optional, may answer a led one, and takes a trick over only once.
        if not self.rules.allows_malyutka:
            return "At this table there is no malyutka over a lead."
        if not self.trick.plays:
            return "A malyutka answers a lead. To lead those cards, use an ordinary lead."
        if self.trick.taken_over:
            return "This trick has been taken over once already."
        if self._suit_of_full_hand in (None, self.trump):
            return "A malyutka is a full hand of one suit that is not trumps."
        return None

    def _objection_to_declaring(self) -> str | None:
        # Ruling: only the taker declares, after the draw, and not after the last card.
        if not self.rules.variant.has_declaring:
            return f"There is no declaring in {self.rules.variant.name}."
        if self.trick.plays or not self.after_first_trick:
            return "You may declare only just after taking a trick."
        return None

    def _check_raise(self) -> None:
        if not self.rules.raises:
            raise IllegalMove(Offence.CANNOT_RAISE, "This match is played without raises.")
        if self.is_crawford:
            raise IllegalMove(Offence.CANNOT_RAISE, "Nobody may raise in the Crawford hand.")
        if self.stakes.called == TOP_STAKE:
            raise IllegalMove(Offence.CANNOT_RAISE, "Nothing follows shashi.")
        if not self.stakes.open_to(side_of(self.seat)):
            raise IllegalMove(
                Offence.CANNOT_RAISE, "Your side made the latest call, so it may not make the next."
            )

    def _check_lead(self, cards: Cards) -> None:
        if self.trick.plays:
            raise IllegalMove(Offence.MUST_ANSWER, "Cards have been led: beat or throw.")
        self._check_may_lay(cards)
        if not cards:
            raise IllegalMove(Offence.WRONG_CARD_COUNT, "Lead at least one card.")
        if suit_shared_by(cards) is None:
            raise IllegalMove(Offence.MIXED_SUITS, "Cards led together must be of one suit.")

    def _check_answer(self, move: Move) -> None:
        if not self.trick.plays:
            raise IllegalMove(Offence.MUST_LEAD, "Nothing has been led: it is your lead.")
        self._check_may_lay(move.cards)
        if len(move.cards) != (size := self.answer_size):
            raise IllegalMove(
                Offence.WRONG_CARD_COUNT,
                f"Answer with {size} card{'' if size == 1 else 's'}, not {len(move.cards)}.",
            )
        if move.verb is Verb.BEAT:
            answer = move.cards | self.trick.laid_by(self.seat)
            if not covers(answer, self.trick.winning, self.trump):
                raise IllegalMove(
                    Offence.DOES_NOT_COVER,
                    f"{pretty(answer)} cannot beat {pretty(self.trick.winning)}.",
                )

    def _check_may_lay(self, cards: Cards) -> None:
        if not cards <= self.held:
            raise IllegalMove(Offence.CARD_NOT_HELD, f"You hold no {pretty(cards - self.held)}.")
        if cards == self.held and (kind := self.rules.bura_kind(cards, self.trump)):
            raise IllegalMove(Offence.MUST_CALL_BURA, f"{_HANDS[kind]} is put down as bura.")
