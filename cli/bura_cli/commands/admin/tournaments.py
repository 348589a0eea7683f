"""Tournaments in the host's name, and cancelling anyone's."""

from datetime import UTC, datetime
from enum import Enum
from typing import Annotated

import typer

from bura.v1 import tournament_pb2 as api
from bura_cli.commands.admin.operation import operation
from bura_cli.files.message_output import print_message
from bura_cli.options.choices import (
    JsonOption,
    SukhoiOption,
    TargetOption,
    VariantName,
    VariantOption,
)
from bura_cli.options.house_flag import HouseOption, read_house
from bura_cli.options.times import parse_seconds, parse_start, seconds_text
from bura_client import Admin, house_of, house_text
from bura_terminal.narration import terms_text

Code = Annotated[str, typer.Argument(metavar="TOURNAMENT", help="Its code or id.")]


class Admission(Enum):
    PEOPLE = "people"
    BOTS = "bots"
    BOTH = "both"


def _span(help_text: str) -> object:
    return typer.Option(parser=parse_seconds, metavar="SPAN", help=help_text, show_default=False)


@operation
async def schedule_tournament(
    admin: Admin,
    name: Annotated[str, typer.Argument(help="Up to 60 characters.")],
    length: Annotated[int, _span("How long pairing goes on, such as 90m or 2h.")],
    start: Annotated[
        datetime | None,
        typer.Option(
            parser=parse_start,
            metavar="TIME",
            help="An ISO 8601 time, in UTC unless it says otherwise, or a wait such as 15m. "
            "Default: now.",
        ),
    ] = None,
    every: Annotated[int | None, _span("Make it recur, such as every 1d or 7d.")] = None,
    finish: Annotated[int | None, _span("For the last matches to finish. Default: 10m.")] = None,
    variant: VariantOption = VariantName.THREE_CARD,
    target: TargetOption = 11,
    sukhoi: SukhoiOption = False,
    raises: Annotated[bool, typer.Option(help="Whether a hand's value can be raised.")] = True,
    house: HouseOption = None,
    turn: Annotated[float, typer.Option(min=1, max=600, help="Seconds for each move.")] = 30,
    reserve: Annotated[float, typer.Option(min=0, max=1800, help="Seconds in reserve.")] = 60,
    rated: Annotated[bool, typer.Option("--rated", help="Its matches change ratings.")] = False,
    by_link: Annotated[bool, typer.Option("--by-link", help="Keep it off the list.")] = False,
    admission: Annotated[
        Admission, typer.Option("--for", case_sensitive=False, help="Who may enter.")
    ] = Admission.PEOPLE,
    as_json: JsonOption = False,
) -> None:
    """Make a tournament in the host's name, once or recurring."""
    made = await admin.tournaments.schedule(
        name,
        variant.value,
        length=length,
        starts_at=start,
        every=every or 0,
        finish=finish or 0,
        target=target,
        sukhoi=sukhoi,
        raises=raises,
        house=read_house(variant, house).as_json(),
        clock=(turn, reserve),
        rated=rated,
        public=not by_link,
        admission=admission.value,
    )
    print_message(made, as_json, _line(made))


@operation
async def tournaments(
    admin: Admin,
    finished: Annotated[bool, typer.Option("--finished", help="The finished ones.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List the unfinished tournaments, those by link included."""
    count = 0
    async for each in admin.tournaments.list("finished" if finished else "unfinished"):
        print_message(each, as_json, _line(each))
        count += 1
    if not as_json:
        print(f"{'Finished' if finished else 'Unfinished'} tournaments: {count}.")


@operation
async def inspect_tournament(admin: Admin, code: Code, as_json: JsonOption = False) -> None:
    """Show a tournament with all its standings."""
    view = await admin.tournaments.inspect(code, page_size=100)
    while (
        len(view.standings) < view.tournament.entry_count
        and (
            more := (await admin.tournaments.inspect(code, skip=len(view.standings), page_size=100))
        ).standings
    ):
        view.standings.extend(more.standings)
    lines = [_line(view.tournament), "place  score  performance  won  lost"]
    for each in view.standings:
        players = " and ".join(f"{p.name} ({p.account_id})" for p in each.players)
        figures = f"{each.place:5}{each.score:7}{each.performance:13}{each.wins:5}{each.losses:6}"
        doing = _word(api.EntryState.Name(each.state), "ENTRY_STATE_") if each.state else ""
        lines.append(f"{figures}  {players}  {doing} {each.table_id}".rstrip())
    print_message(view, as_json, "\n".join(lines))


@operation
async def cancel_tournament(
    admin: Admin,
    code: Code,
    reason: Annotated[str, typer.Option(help="Players are shown it.")] = "",
    stop_repeating: Annotated[
        bool, typer.Option("--stop-repeating", help="If it recurs, cancel those after it too.")
    ] = False,
) -> None:
    """Cancel a tournament. Its matches in play go on, and score nothing."""
    cancelled = await admin.tournaments.cancel(code, reason, stop_repeating=stop_repeating)
    after = " The next will still be held." if cancelled.repeat_seconds else ""
    print(f"Tournament {cancelled.id} is cancelled.{after}")


def _line(tournament: api.Tournament) -> str:
    options = tournament.options
    start = options.starts_at.ToDatetime(UTC)
    terms = [terms_text(options.rules, options.rated)]
    terms += filter(None, [house_text(house_of(options.rules))])
    terms.append("for " + _word(api.Admission.Name(options.admission), "ADMISSION_"))
    terms += ["by link"] * (not options.public)
    terms.append(f"{start:%Y-%m-%d %H:%M:%S} UTC for {seconds_text(options.length_seconds)}")
    if tournament.repeat_seconds:
        terms.append(f"every {seconds_text(tournament.repeat_seconds)}")
    if tournament.HasField("maker"):
        terms.append(f"made by {tournament.maker.name}")
    state = _word(api.TournamentState.Name(tournament.state), "TOURNAMENT_STATE_")
    counts = f"Entries: {tournament.entry_count}. Matches: {tournament.match_count}."
    return f"{tournament.code}  {state}  {options.name}: {', '.join(terms)}. {counts}"


def _word(enum_name: str, prefix: str) -> str:
    return (
        enum_name.removeprefix(prefix).replace("_", " ").replace("BOTH", "people and bots").lower()
    )
