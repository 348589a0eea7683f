"""bura play"""

import asyncio
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any

import typer

from bura.v1 import invitation_pb2, matchmaker_pb2
from bura_cli.failure import Failure
from bura_cli.files.record_position import read_position
from bura_cli.files.terms_output import house_note
from bura_cli.hosting.data_folder import data_folder
from bura_cli.options.choices import (
    DataOption,
    LevelOption,
    SukhoiOption,
    TargetOption,
    VariantName,
)
from bura_cli.options.house_flag import HouseOption, read_house
from bura_cli.options.record_choice import MatchOption, match_chosen_by
from bura_cli.running import run
from bura_cli.session.connecting import (
    CaOption,
    CoachServerOption,
    Endpoints,
    PlayersServerOption,
    ServerOption,
    TableServerOption,
    TlsOption,
    connect_to,
)
from bura_cli.session.sign_ins import own_name, show_recovery_code, signed_in
from bura_client import BuraError, Client, Invitation, Table, Unavailable, house_of
from bura_client.house import House
from bura_client.notation import variant_text
from bura_rules.levels import Level
from bura_rules.variants import RATED_TARGETS_TEXT, TARGETS
from bura_terminal.app import TableApp
from bura_terminal.claims import loss_by_claim
from bura_terminal.lobby import LobbyApp

_LOSS_CHECK_SECONDS = 2
_FINISH_FIRST = (
    "You are in another match, and must finish it first. "
    "To return to it, run bura play --queue, with no --variant, --house or --new."
)
_MAY_BE_LOST = (
    "The server lost its matches in play within the last week. Your unfinished match is gone, "
    "and may have been one of them. A lost match does not count."
)


def command(
    variant: Annotated[
        VariantName | None,
        typer.Option(case_sensitive=False, help="Which game. Default: three-card."),
    ] = None,
    target: TargetOption = 11,
    sukhoi: SukhoiOption = False,
    house: HouseOption = None,
    queue: Annotated[bool, typer.Option("--queue", help="Wait for other people.")] = False,
    partner: Annotated[
        str,
        typer.Option(
            metavar="WORD", help="Queue for two-vs-two with a friend who gives the same word."
        ),
    ] = "",
    computer_after: Annotated[
        float | None,
        typer.Option(
            min=0, max=3600, metavar="SECONDS", help="Queue, but play the computer after this long."
        ),
    ] = None,
    invite: Annotated[
        bool, typer.Option("--invite", help="Make a private table, and get its code.")
    ] = False,
    join: Annotated[str, typer.Option(metavar="CODE", help="Join a friend's private table.")] = "",
    seat: Annotated[
        int | None, typer.Option(min=1, max=4, help="With --join, which seat, from 1.")
    ] = None,
    from_record: Annotated[
        str,
        typer.Option("--from", metavar="FILE", help="Practise from a position in this record."),
    ] = "",
    match: MatchOption = None,
    hand: Annotated[
        int | None, typer.Option(min=1, help="With --from, which hand. Default: the last.")
    ] = None,
    moves: Annotated[
        int | None,
        typer.Option(
            min=0, help="With --from, how many moves stand. Default: all, or 0 if the hand is over."
        ),
    ] = None,
    as_seat: Annotated[
        int | None, typer.Option(min=0, max=3, help="With --from, the record's seat. Default: 0.")
    ] = None,
    rated: Annotated[
        bool,
        typer.Option(
            "--rated",
            help=f"Play people for rating, with no coach, to {RATED_TARGETS_TEXT}. "
            "Shorter matches count for less.",
        ),
    ] = False,
    public: Annotated[
        bool, typer.Option("--public", help="Let anyone watch. The queue always does.")
    ] = False,
    bots: Annotated[bool, typer.Option("--bots", help="In the queue, meet bots too.")] = False,
    listed: Annotated[
        bool, typer.Option("--listed", help="With --invite, show it among the open tables.")
    ] = False,
    level: LevelOption = Level.NORMAL,
    pace: Annotated[
        float, typer.Option(min=0, max=10, help="The computer's seconds a move.")
    ] = 1.2,
    new: Annotated[
        bool, typer.Option("--new", help="Do not return to an unfinished match.")
    ] = False,
    name: Annotated[
        str | None, typer.Option(envvar="BURA_NAME", help="What others call you.")
    ] = None,
    register: Annotated[
        bool, typer.Option("--register", help="Make that name yours, with a password.")
    ] = False,
    sign_in: Annotated[
        bool, typer.Option("--sign-in", help="Sign in to that name. It is remembered.")
    ] = False,
    server: ServerOption = None,
    tls: TlsOption = False,
    ca: CaOption = None,
    table_server: TableServerOption = None,
    coach_server: CoachServerOption = None,
    players_server: PlayersServerOption = None,
    data: DataOption = None,
) -> None:
    """Against the computer, unless you ask for people. With no server, it starts its own."""
    queue = (
        queue or bool(partner) or computer_after is not None or (rated and not invite and not join)
    )
    if queue + invite + bool(join) > 1:
        raise Failure("Choose one of the queue, --invite and --join.")
    if join and house:
        raise Failure("The host chooses the house rules: --house does not go with --join.")
    if from_record and (queue or invite or join or rated or public or seat):
        raise Failure("--from opens a private table against the computer. Its seat is --as-seat.")
    if from_record and (variant or house or sukhoi or target != 11):
        raise Failure("The record has the rules: give no others with --from.")
    if not from_record and (match, hand, moves, as_seat) != (None, None, None, None):
        raise Failure("--match, --hand, --moves and --as-seat go with --from.")
    start = None
    if from_record:
        start = read_position(from_record, hand or 0, moves, as_seat or 0, match_chosen_by(match))
    variant = variant or (VariantName.TWO_VS_TWO if partner else None)
    chosen = read_house(variant or VariantName.THREE_CARD, house)
    if not sys.stdin.isatty() or not sys.stdout.isatty():
        raise Failure("bura play needs a terminal. For a match without one, try bura demo.")
    name = name or own_name()
    password = (
        typer.prompt(f"Password for {name}", hide_input=True, confirmation_prompt=register)
        if register or sign_in
        else ""
    )
    game = (variant or VariantName.THREE_CARD).value
    terms: dict[str, Any] = {
        "target": target,
        "sukhoi": sukhoi,
        "level": level.value,
        "pace": pace,
        "house": chosen.as_json(),
    }
    place = seat and seat - 1
    join_command = f"bura play {f'--server {server} ' if server else ''}{'--tls ' * tls}--join"

    async def gather_players(client: Client, invitation: Invitation) -> Table | None:
        if not invitation.info.HasField("seating"):
            lobby = LobbyApp(client, invitation, join_command, place)
            if exit_message := await lobby.run_async():
                print(exit_message)
                return None
        return await invitation.table()

    async def find_table(client: Client, last_table_id: str) -> Table | None:
        if start:
            return await client.play_from(start, seat=as_seat or 0, level=level.value, pace=pace)
        if join:
            invitation = await client.get_invitation(join)
            if not _needs_a_look(invitation.info):
                await invitation.join(place)
            return await gather_players(client, invitation)
        if invite:
            invitation = await client.invite(
                game, rated=rated, public=public, listed=listed, **terms
            )
            return await gather_players(client, invitation)
        wanted = chosen.as_json() if house else None
        try:
            if not new and (table := await _unfinished_table(client, variant, wanted, queue)):
                return table
        except Unavailable:
            # While accounts are away, an expired token lists no tables, but still holds its seat.
            if table := await _table_in_play(client, last_table_id):
                return table
            raise
        if not queue:
            return await client.play_computer(game, public=public, **terms)
        return await client.find_match(
            game,
            rated=rated,
            partner_code=partner,
            computer_after=computer_after,
            avoid_bots=False if bots else None,
            on_waiting=_wait_display(f"{game} to {target}{house_note(chosen)}"),
            **terms,
        )

    async def play() -> None:
        folder = data_folder(data)
        where = Endpoints(server, tls, ca, table_server, coach_server, players_server)
        async with (
            connect_to(where, folder, may_start=True) as (client, server_name),
            signed_in(client, folder, server_name, name, password, register) as signed,
        ):
            if client.recovery_code:
                show_recovery_code(client.recovery_code)
                await _press_enter()
            if signed.is_renewed and (news := await _news_of(client, signed.last_table_id)):
                print(news)
                signed.note_table("")
                await _press_enter()
            with _pointing_to_the_match_in_play(client):
                table = await find_table(client, signed.last_table_id)
            while table:
                signed.note_table(table.id)
                last_words = await (app := TableApp(client, table)).run_async() or ""
                if table.view.HasField("match_result") or _tells_of_loss(app.failure):
                    signed.note_table("")
                if app.failure:
                    raise Failure(last_words)
                print("\r\x1b[K" + last_words, end="" if app.fork else "\n")
                table = app.fork or (
                    await gather_players(client, await client.rematch(table.id))
                    if app.wants_rematch
                    else None
                )

    run(play())


@contextmanager
def _pointing_to_the_match_in_play(client: Client) -> Iterator[None]:
    try:
        yield
    except BuraError as error:
        is_own = error.metadata.get("account_id") == client.credentials.account.id
        if error.reason == "SEATED_ELSEWHERE" and is_own:
            raise Failure(_FINISH_FIRST) from None
        raise


async def _press_enter() -> None:
    """Not `input`, which would stop the server in this process, and outlast Ctrl-C in a thread."""
    print("Press Enter to play.")
    loop, pressed = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(sys.stdin, pressed.set)
    try:
        await pressed.wait()
    finally:
        loop.remove_reader(sys.stdin)
    sys.stdin.readline()


async def _news_of(client: Client, table_id: str) -> str:
    """What became of the last table, if the server lost it or an opponent claimed it.

    It asks for the record first, which unlike joining tells nobody that the player is back.
    """
    if not table_id:
        return ""
    try:
        async with asyncio.timeout(_LOSS_CHECK_SECONDS):
            await client.get_record(table_id)
            table = await client.join(table_id)
    except (BuraError, TimeoutError) as error:
        return _MAY_BE_LOST if _tells_of_loss(error) else ""
    await table.close()
    return loss_by_claim(table)


def _tells_of_loss(error: Exception | None) -> bool:
    return isinstance(error, BuraError) and (
        error.reason == "TABLE_LOST" or "data_lost" in error.metadata
    )


def _needs_a_look(info: invitation_pb2.Invitation) -> bool:
    """Sitting down may start the match, so unusual terms are shown first."""
    rules = info.options.rules
    is_unusual = bool(house_of(rules)) or rules.target not in TARGETS
    return is_unusual and info.state == invitation_pb2.INVITATION_STATE_OPEN


async def _unfinished_table(
    client: Client, variant: VariantName | None, house: House | None, with_people: bool
) -> Table | None:
    for seating in await client.live_tables():
        is_variant = variant is None or variant_text(seating.rules.variant) == variant.value
        if is_variant and house in (None, house_of(seating.rules)):
            table = await client.join(seating.table_id)
            has_others = sum(not player.computer for player in table.info.players) > 1
            if not table.view.HasField("match_result") and (has_others or not with_people):
                return table
            await table.close()
    return None


async def _table_in_play(client: Client, table_id: str) -> Table | None:
    with suppress(BuraError):
        table = await client.join(table_id) if table_id else None
        if table and not table.view.HasField("match_result"):
            return table
    return None


def _wait_display(terms: str) -> Callable[[matchmaker_pb2.Waiting], None]:
    """Silent until the queue has taken the ticket, since it may refuse the terms."""
    heading = f"Waiting for others who want {terms}. Ctrl-C leaves the queue.\n"

    def show(waiting: matchmaker_pb2.Waiting) -> None:
        nonlocal heading
        status = f"{waiting.players_waiting} waiting; ratings within {waiting.rating_window}"
        status = "your partner is not here yet" if waiting.awaiting_partner else status
        if waiting.penalty_ms:
            status = f"after aborted matches, you wait {waiting.penalty_ms // 1000} s more"
        print(f"{heading}\r\x1b[K{waiting.waited_ms // 1000} s: {status}.", end="", flush=True)
        heading = ""

    return show
