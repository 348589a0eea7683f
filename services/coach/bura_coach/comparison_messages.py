"""Comparisons, to and from API messages."""

from collections.abc import Iterable

from bura.v1 import comparison_pb2 as api
from bura.v1 import game_pb2
from bura_coach.engine.comparing.causes import Cause, CauseCode
from bura_coach.engine.comparing.comparison import Comparison
from bura_coach.engine.comparing.ending import Ending, Line, LinePosition
from bura_coach.engine.comparing.gaps import ERRORS_IN_A_MARGIN, Gap
from bura_coach.engine.comparing.wording import cause_text_of, chances_text_of, text_of
from bura_rules.cards import Cards
from bura_rules.hand import HandEnd, Outcome
from bura_rules.view import SeenTrick
from bura_wire.cards import (
    card_from_proto,
    cards_to_proto,
    move_from_proto,
    move_to_proto,
    seen_play_from_proto,
    seen_play_to_proto,
)
from bura_wire.views import hand_result_to_proto, trick_to_proto


def comparison_message(comparison: Comparison, language: str | None = None) -> api.Comparison:
    """With no language it has no sentences, which suits one that is to be kept."""
    gap, causes, gives_up, ending = comparison
    message = api.Comparison(
        better=move_to_proto(gap.better),
        worse=move_to_proto(gap.worse),
        measure=api.MEASURE_MATCH if gap.is_of_match else api.MEASURE_HAND,
        better_chance=gap.better_chance,
        worse_chance=gap.worse_chance,
        gap=gap.value,
        uncertainty=gap.margin,
        tie=gap.is_tie,
        proved=gap.is_proved,
        causes=map(_cause_message, causes),
        gives_up=map(_cause_message, gives_up),
        ending=_ending_message(ending) if ending else None,
    )
    if language is not None:
        _tell(message, comparison, language)
    return message


def retell(message: api.Comparison, language: str) -> None:
    """Writes its sentences anew, from its codes and figures alone."""
    _tell(message, comparison_from(message), language)


def comparison_from(message: api.Comparison) -> Comparison:
    """A message names its seat only in an ending's lines. With none, the moves are seat 0's."""
    ending = _ending_from(message.ending) if message.HasField("ending") else None
    line = ending and (ending.better or ending.worse)
    seat = line.moves[0].seat if line else 0
    gap = Gap(
        move_from_proto(message.better, seat),
        move_from_proto(message.worse, seat),
        message.better_chance,
        message.worse_chance,
        message.uncertainty / ERRORS_IN_A_MARGIN,
        message.tie,
        message.proved,
    )
    causes, gives_up = (list(map(_cause_from, each)) for each in (message.causes, message.gives_up))
    return Comparison(gap, causes, gives_up, ending)


def _tell(message: api.Comparison, comparison: Comparison, language: str) -> None:
    message.text = text_of(comparison, language)
    message.chances_text = chances_text_of(comparison.gap, language)
    for sent, cause in zip(message.causes, comparison.causes, strict=True):
        sent.text = cause_text_of(cause, comparison.better, False, language)
    for sent, cause in zip(message.gives_up, comparison.gives_up, strict=True):
        sent.text = cause_text_of(cause, comparison.better, True, language)


def _cause_message(cause: Cause) -> api.Cause:
    return api.Cause(
        code=api.CauseCode.Value(f"CAUSE_CODE_{cause.code.name}"),
        worth=cause.worth,
        cards=cards_to_proto(cause.cards),
        other_cards=cards_to_proto(cause.other_cards),
        figure=cause.figure,
        other_figure=cause.other_figure,
        exact=cause.is_exact,
        trick_chance=cause.trick_chance,
        other_trick_chance=cause.other_trick_chance,
        target=cause.target,
    )


def _cause_from(message: api.Cause) -> Cause:
    return Cause(
        CauseCode[api.CauseCode.Name(message.code).removeprefix("CAUSE_CODE_")],
        message.worth,
        message.figure,
        message.other_figure,
        _cards_from(message.cards),
        _cards_from(message.other_cards),
        message.exact,
        message.trick_chance,
        message.other_trick_chance,
        message.target,
    )


def _ending_message(ending: Ending) -> api.Ending:
    return api.Ending(
        opponent_cards=cards_to_proto(ending.opponent_cards),
        in_stock=ending.in_stock,
        better=_line_message(ending.better) if ending.better else None,
        worse=_line_message(ending.worse) if ending.worse else None,
    )


def _ending_from(message: api.Ending) -> Ending:
    lines = (
        _line_from(each) if each.positions else None for each in (message.better, message.worse)
    )
    return Ending(_cards_from(message.opponent_cards), message.in_stock, *lines)


def _line_message(line: Line) -> api.Line:
    positions = [
        api.LinePosition(
            move=seen_play_to_proto(each.move) if each.move else None,
            cards=cards_to_proto(each.cards),
            opponent_cards=cards_to_proto(each.opponent_cards),
            trick=trick_to_proto(each.trick) if each.trick.plays else None,
            trick_taken=each.trick_taken,
            points=each.points,
            stock_size=each.stock_size,
        )
        for each in line.positions
    ]
    return api.Line(positions=positions, result=hand_result_to_proto(line.outcome))


def _line_from(message: api.Line) -> Line:
    positions = [
        LinePosition(
            seen_play_from_proto(each.move) if each.HasField("move") else None,
            _cards_from(each.cards),
            _cards_from(each.opponent_cards),
            SeenTrick(
                tuple(map(seen_play_from_proto, each.trick.plays)),
                each.trick.winning_seat,
                _cards_from(each.trick.winning_cards),
            ),
            each.trick_taken,
            (each.points[0], each.points[1]),
            each.stock_size,
        )
        for each in message.positions
    ]
    result = message.result
    end = HandEnd[game_pb2.HandEnd.Name(result.end).removeprefix("HAND_END_")]
    return Line(positions, Outcome(end, None if end is HandEnd.DRAW else result.winning_side))


def _cards_from(messages: Iterable[game_pb2.Card]) -> Cards:
    return Cards(map(card_from_proto, messages))
