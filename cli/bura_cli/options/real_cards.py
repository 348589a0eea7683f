"""The flags that describe a hand played with real cards."""

import re
from typing import Annotated, NamedTuple

import typer

from bura_cli.options.choices import SukhoiOption, TargetOption, VariantName, VariantOption
from bura_cli.options.house_flag import HouseOption, read_house
from bura_notation import quoted
from bura_rules.errors import Flaw, ImpossibleView, Malformed, Offence
from bura_rules.notation import parse_card
from bura_rules.observed import Observed, infer
from bura_rules.seen_notation import parse_cards, parse_seen_moves
from bura_rules.variants import VARIANTS, Rules
from bura_rules.view import View


class RealCards(NamedTuple):
    hand: Annotated[
        str | None, typer.Option(help='With no FILE: what you hold now, such as "AS QD JC".')
    ] = None
    trump: Annotated[str, typer.Option(help="The face-up card, even once it is drawn.")] = ""
    moves: Annotated[
        str,
        typer.Option(
            help="""Every move of the hand so far, with ? for a face-down card: "0 lead AH;
            1 throw ?; 0 raise; 1 accept". A malyutka names its cards."""
        ),
    ] = ""
    variant: VariantOption = VariantName.THREE_CARD
    leader: Annotated[
        int | None, typer.Option(min=0, max=3, help="Before any move, who leads. Default: you.")
    ] = None
    score: Annotated[str, typer.Option(help="The match score, seat 0's side first.")] = "0-0"
    target: TargetOption = 11
    sukhoi: SukhoiOption = False
    raises: Annotated[bool, typer.Option(help="Whether the stake may be raised.")] = True
    house: HouseOption = None
    crawford_played: Annotated[
        bool, typer.Option("--crawford-played", help="The Crawford hand came before this one.")
    ] = False

    def view_from(self, seat: int) -> View:
        """Raises `RulesError` unless it is a whole position, with a seat to act."""
        house = read_house(self.variant, self.house)
        observed = Observed(
            rules=Rules(VARIANTS[self.variant.value], self.target, self.sukhoi, self.raises, house),
            seat=seat,
            cards=parse_cards(self.hand or ""),
            trump_card=parse_card(self.trump),
            moves=parse_seen_moves(self.moves),
            score=_parse_score(self.score),
            leader=self.leader,
            crawford_played=self.crawford_played,
        )
        view, missing, _ = infer(observed)
        if missing:
            named = len(observed.cards)
            raise ImpossibleView(
                f"Seat {seat} holds {named + missing} cards now, and --hand has {named}. "
                "Name those that it has drawn too.",
                Flaw.TOO_FEW_CARDS,
            )
        if not (view.hand and view.hand.to_act):
            raise ImpossibleView("The hand is over: nobody is to move.", Offence.HAND_OVER)
        return view


def _parse_score(text: str) -> tuple[int, int]:
    if not (
        found := re.fullmatch(r"[\s\[(]*(\d{1,3})(?:\W+|\s*to\s*)(\d{1,3})\W*", text, re.ASCII)
    ):
        raise Malformed(f"{quoted(text)} is not a score. Write it like 3-5, seat 0's side first.")
    return int(found[1]), int(found[2])
