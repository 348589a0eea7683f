"""Tournaments in the host's name, and cancelling anyone's or disqualifying its players."""

from collections.abc import Iterable
from datetime import UTC
from enum import Enum
from typing import Annotated
from zoneinfo import ZoneInfo

import typer

from bura.v1 import tournament_pb2 as api
from bura.v1.table_pb2 import Player
from bura_cli.commands.admin.operation import ReasonOption, operation
from bura_cli.commands.admin.players import Account
from bura_cli.files.message_output import print_message
from bura_cli.options.choices import (
    JsonOption,
    SukhoiOption,
    TargetOption,
    VariantName,
    VariantOption,
)
from bura_cli.options.house_flag import HouseOption, read_house
from bura_cli.options.times import parse_seconds, parse_start, parse_zone, seconds_text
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
        str | None,
        typer.Option(
            metavar="TIME",
            help="An ISO 8601 time, in --time-zone unless it says otherwise, or a wait such as "
            "15m. Default: now.",
        ),
    ] = None,
    every: Annotated[int | None, _span("Make it recur, such as every 1d or 7d.")] = None,
    time_zone: Annotated[
        ZoneInfo | None,
        typer.Option(
            parser=parse_zone,
            metavar="ZONE",
            help="Where it keeps its time of day, such as Europe/Berlin. Default: UTC.",
        ),
    ] = None,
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
        starts_at=parse_start(start, time_zone or UTC) if start else None,
        every=every or 0,
        time_zone=time_zone.key if time_zone else "",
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
        figures = f"{each.place:5}{each.score:7}{each.performance:13}{each.wins:5}{each.losses:6}"
        doing = _word(api.EntryState.Name(each.state), "ENTRY_STATE_") if each.state else ""
        doing = "disqualified" if each.disqualified else doing
        lines.append(f"{figures}  {_names(each.players)}  {doing} {each.table_id}".rstrip())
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


@operation
async def disqualify(
    admin: Admin,
    code: Code,
    account: Account,
    undo: Annotated[bool, typer.Option("--undo", help="Give the player their place back.")] = False,
    reason: ReasonOption = "",
) -> None:
    """Disqualify a player from one tournament, finished or not. A ban does so from all."""
    done = await admin.tournaments.disqualify(code, account, not undo, reason)
    outcome = "Disqualified" if done.entry.disqualified else "Not disqualified"
    if undo and done.entry.disqualified:
        outcome = "Still disqualified, by a ban or with the partner"
    print(f"{outcome}: {_names(done.entry.players)}.\n{_line(done.tournament)}")


def _names(players: Iterable[Player]) -> str:
    return " and ".join(f"{each.name} ({each.account_id})" for each in players)


def _line(tournament: api.Tournament) -> str:
    options = tournament.options
    zone = ZoneInfo(tournament.series.time_zone or "UTC")
    start = options.starts_at.ToDatetime(zone)
    terms = [terms_text(options.rules, options.rated)]
    terms += filter(None, [house_text(house_of(options.rules))])
    terms.append("for " + _word(api.Admission.Name(options.admission), "ADMISSION_"))
    terms += ["by link"] * (not options.public)
    terms.append(f"{start:%Y-%m-%d %H:%M:%S} {zone} for {seconds_text(options.length_seconds)}")
    if tournament.repeat_seconds:
        terms.append(f"every {seconds_text(tournament.repeat_seconds)}")
    if tournament.HasField("maker"):
        terms.append(f"made by {tournament.maker.name}")
    state = _word(api.TournamentState.Name(tournament.state), "TOURNAMENT_STATE_")
    counts = f"Entries: {tournament.entry_count}. Matches: {tournament.match_count}."
    counts += f" Won by {_names(tournament.winners)}." * bool(tournament.winners)
    return f"{tournament.code}  {state}  {options.name}: {', '.join(terms)}. {counts}"


def _word(enum_name: str, prefix: str) -> str:
    return (
        enum_name.removeprefix(prefix).replace("_", " ").replace("BOTH", "people and bots").lower()
    )
