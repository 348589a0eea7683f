"""bura hint"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer

from bura_cli.coach_loading import warn_if_compiling
from bura_cli.failure import Failure
from bura_cli.files.reporting import report_on_records
from bura_cli.options.choices import JsonOption, LevelOption
from bura_cli.options.real_cards import RealCards
from bura_cli.options.record_choice import RECORDS_HELP, MatchOption, match_chosen_by
from bura_cli.options.shared_flags import with_flags_from
from bura_coach.engine.advising.advice import Advice, advice_from
from bura_coach.engine.advising.reasons import percent
from bura_coach.engine.comparing.comparison import Comparison, compare
from bura_coach.engine.comparing.gaps import check_moves
from bura_coach.engine.comparing.wording import (
    cause_text_of,
    chances_text_of,
    comparison_as_json,
    text_of,
)
from bura_coach.engine.evaluating.evaluation import evaluate
from bura_coach.engine.evaluating.proofs import Certainty, Estimate
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import budget_for
from bura_rules.errors import IllegalMove, ImpossibleView, Malformed, RulesError
from bura_rules.levels import Level
from bura_rules.moves import Move
from bura_rules.notation import check_raise, parse_move
from bura_rules.replay import BadRecord, Replay
from bura_rules.view import View, view_of
from bura_words.catalogues import ENGLISH


class Hint(NamedTuple):
    advice: Advice
    comparison: Comparison | None

    def as_json(self) -> dict[str, Any]:
        asked = {"comparison": comparison_as_json(self.comparison)} if self.comparison else {}
        return self.advice.as_json() | asked


def _hint(
    real_cards: RealCards,
    file: Annotated[str | None, typer.Argument(metavar="FILE", help=RECORDS_HELP)] = None,
    match: MatchOption = None,
    seat: Annotated[
        int | None,
        typer.Option(
            min=0, max=3, help="Whom to advise. Default: the seat to act, or 0 with --hand."
        ),
    ] = None,
    level: LevelOption = Level.STRONG,
    seed: Annotated[
        int | None, typer.Option(help="Samples other deals. Default: those that a table would.")
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="MOVE",
            help='Says why the best move beats this one, such as "throw QD". '
            "Give it twice to compare any two.",
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """The coach sees only that seat's view. With - it answers each line as it arrives."""
    compared = _checked(against or [])

    def hint_for(view: View) -> Hint:
        rng = None if seed is None else np.random.default_rng(seed % 2**64)
        info_set = InfoSet(view, model.load(), rng)
        moves = [_move_of(text, info_set.seat) for text in compared]
        if moves:
            check_moves(info_set, *moves)
            for text in compared:
                check_raise(text, _next_stake(view))
        evaluation = evaluate(info_set, budget_for(info_set))
        advice = advice_from(info_set, evaluation, level)
        return Hint(advice, compare(info_set, evaluation, *moves) if moves else None)

    def examine(replayed: Replay) -> Hint:
        match, moves = replayed.match, len(replayed.record.hands[-1].moves)
        if not match.to_act:
            what = "match" if match.is_over else "last hand"
            raise BadRecord(match.hand_number, moves, f"The {what} is over: nobody is to move.")
        if seat is not None and seat >= match.rules.variant.seats:
            raise BadRecord(0, 0, f"{match.rules.variant.name} has no seat {seat}.")
        try:
            return hint_for(view_of(match, match.to_act[0] if seat is None else seat))
        except RulesError as error:
            raise BadRecord(match.hand_number, moves + 1, f"--against: {error}") from None

    if file is None:
        if match is not None:
            raise typer.BadParameter("It goes with a FILE.", param_hint="--match")
        view = _view_of(real_cards, seat or 0, as_json)
        warn_if_compiling()
        with _failing(as_json, "--against: "):
            hint = hint_for(view)
        if as_json:
            print(json.dumps(hint.as_json()))
        else:
            _show(hint)
            if view.hand and not hint.advice.moves:
                print(f"Seat {' or '.join(map(str, view.hand.to_act))} is to move.")
    elif real_cards != RealCards():
        raise Failure(
            f"A record has its own cards and rules, so those flags do not go with {file!r}."
        )
    else:
        warn_if_compiling()
        report_on_records(file, match_chosen_by(match), as_json, examine, _show)


command = with_flags_from(RealCards, _hint)


def _view_of(real_cards: RealCards, seat: int, as_json: bool) -> View:
    if real_cards.hand is None or not real_cards.trump:
        raise typer.BadParameter("Give a record's FILE, or both --hand and --trump.")
    with _failing(as_json):
        return real_cards.view_from(seat)


@contextmanager
def _failing(as_json: bool, prefix: str = "") -> Iterator[None]:
    try:
        yield
    except RulesError as error:
        if as_json:
            fault = ImpossibleView.of(error)
            if isinstance(error, IllegalMove):
                fault = ImpossibleView(str(error), error.offence)
            print(json.dumps(fault.as_json()))
        raise Failure(f"{prefix}{error}") from None


def _checked(against: list[str]) -> list[str]:
    """Before any record is read. Whether a move is legal depends on the record."""
    if len(against) > 2:
        raise typer.BadParameter("Give it once or twice.", param_hint="--against")
    try:
        for text in against:
            _move_of(text, 0)
    except RulesError as error:
        raise typer.BadParameter(str(error), param_hint="--against") from None
    return against


def _move_of(text: str, seat: int) -> Move:
    """As a record writes it, or without the seat."""
    if not text.strip():
        raise Malformed('Name a move, such as "throw QD" or "raise".')
    return parse_move(text, seat)


def _next_stake(view: View) -> int:
    assert view.hand is not None
    return view.hand.stakes.called + 1


def _show(hint: Hint) -> None:
    _show_advice(hint.advice)
    if not (comparison := hint.comparison):
        return
    print(f"\n{text_of(comparison, ENGLISH)}\n{chances_text_of(comparison.gap, ENGLISH)}")
    for sign, causes in (("+", comparison.causes), ("-", comparison.gives_up)):
        for cause in causes if len(comparison.causes + comparison.gives_up) > 1 else []:
            said = cause_text_of(cause, comparison.better, sign == "-", ENGLISH)
            print(f"  {sign + format(cause.worth, '.1%'):>7}  {said}")
    if ending := comparison.ending:
        for line in filter(None, (ending.better, ending.worse)):
            print(f"  Best play: {'; '.join(map(str, line.moves))}")


def _show_advice(advice: Advice) -> None:
    estimate, draw = advice.estimate, ""
    if estimate.certainty is Certainty.ESTIMATED and estimate.draw_chance >= 0.005:
        draw = f", counting half of a draw at {percent(estimate.draw_chance)}"
    best_play = " with perfect play" * (estimate.certainty is Certainty.PROVED_WITH_BEST_PLAY)
    print(
        f"Chance to win the hand: {_figure(estimate)}{best_play}{draw}. "
        f"The match: {percent(advice.match_chance)}."
    )
    width = max((len(str(ranked.move)) for ranked in advice.moves), default=0)
    for move, found, reason in advice.moves:
        print(f"  {move!s:{width}}  {_figure(found):>12}  {reason}")
    if call := advice.call:
        here = call.at_this_score
        counter = "" if here.counter is None else f", counter-call {percent(here.counter, 1)}"
        print(
            f"At this score you need {here.threshold:.1%} to accept. Chance to win the match: "
            f"fold {percent(here.fold, 1)}, accept {percent(here.accept, 1)}{counter}.\n"
            f"By this hand's points alone you would need {call.threshold:.1%}: accepting is worth "
            f"{call.accept_value:+.2f} and folding {call.fold_value:+.0f}."
        )
    for side, count in enumerate(advice.counts):
        held = f"{count.seen} points" if count.exact else f"about {count.expected:.0f} points"
        if not count.exact and count.chance_of_31 is not None:
            held += f" ({percent(count.chance_of_31)} to hold 31)"
        print(f"Side {side} has {held}.")


def _figure(estimate: Estimate) -> str:
    if estimate.certainty is Certainty.ESTIMATED:
        return f"{percent(estimate.win_chance, 1)} ± {estimate.margin:.1%}"
    return "a draw" if estimate.draw_chance else percent(estimate.win_chance)
