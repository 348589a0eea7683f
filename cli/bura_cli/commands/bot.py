"""bura bot"""

import math
import os
import re
from typing import Annotated

import typer

from bura_cli.bot.online import stay_online
from bura_cli.bot.policy import Mode, Opponents, Policy
from bura_cli.bot.pool import Pool, TimeLimits
from bura_cli.bot.seeking import Seek
from bura_cli.bot.tournaments import TournamentChoice
from bura_cli.failure import Failure
from bura_cli.hosting.data_folder import data_folder
from bura_cli.options.choices import DataOption, TargetOption, VariantName
from bura_cli.options.house_flag import HouseOption, read_house
from bura_cli.running import run
from bura_cli.session.bot_account import signed_in_as_bot
from bura_cli.session.connecting import (
    CaOption,
    Endpoints,
    PlayersServerOption,
    ServerOption,
    TableServerOption,
    TlsOption,
    connect_to,
)
from bura_cli.session.sign_ins import own_name
from bura_coach.arena.functions import BUILT_IN, PlayerFailed
from bura_terminal.drawing import plain

_MAX_NAME_LENGTH = 40
_MAX_TABLES = 64


def _seconds(help: str, least: float = 0) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        min=least, max=3600, metavar="SECONDS", help=help
    )
    return option


def command(
    player: Annotated[
        str, typer.Argument(metavar="PLAYER", help=f"module:function, or {', '.join(BUILT_IN)}.")
    ],
    name: Annotated[
        str | None, typer.Option(help="The bot's account. Default: your name and the module's.")
    ] = None,
    variants: Annotated[
        list[VariantName] | None,
        typer.Option(
            "--variant", case_sensitive=False, help="A game to accept. Repeat it. Default: all."
        ),
    ] = None,
    house_rules: Annotated[bool, typer.Option(help="Accept matches with house rules.")] = True,
    mode: Annotated[
        Mode, typer.Option(case_sensitive=False, help="Accept only rated or casual matches.")
    ] = Mode.ANY,
    opponents: Annotated[
        Opponents, typer.Option(case_sensitive=False, help="Accept only people or bots.")
    ] = Opponents.ANY,
    unclocked: Annotated[bool, typer.Option(help="Accept matches with no clock.")] = True,
    min_turn: Annotated[float, _seconds("The shortest turn to accept.")] = 1,
    max_turn: Annotated[float, _seconds("The longest turn to accept.")] = 300,
    max_reserve: Annotated[float, _seconds("The longest reserve to accept.")] = 600,
    tables: Annotated[
        int,
        typer.Option(min=1, max=_MAX_TABLES, help="Matches at once, if the server allows."),
    ] = 8,
    per_challenger: Annotated[
        int, typer.Option(min=1, help="Matches at once with any one account.")
    ] = 2,
    tournaments: Annotated[
        bool, typer.Option(help="Enter the public tournaments that fit those rules.")
    ] = True,
    tournament: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE", help="Enter this one, whatever its terms. Repeat it."),
    ] = None,
    seek: Annotated[
        VariantName | None,
        typer.Option(case_sensitive=False, help="Wait in the queue for one match after another."),
    ] = None,
    seek_rated: Annotated[
        bool, typer.Option("--seek-rated", help="Seek rated matches, as --mode rated does.")
    ] = False,
    target: TargetOption = 11,
    house: HouseOption = None,
    partner: Annotated[
        str,
        typer.Option(
            metavar="WORD",
            help="A word that two bots share, to seek or enter as a pair.",
        ),
    ] = "",
    move_time: Annotated[
        float, _seconds("After this long, a simple move is played instead.", 0.01)
    ] = 10,
    warm_up_time: Annotated[
        float, _seconds("The most that the function's trial calls may take at the start.", 0.01)
    ] = 60,
    server: ServerOption = None,
    tls: TlsOption = False,
    ca: CaOption = None,
    table_server: TableServerOption = None,
    players_server: PlayersServerOption = None,
    data: DataOption = None,
) -> None:
    """The function is the one that bura arena takes. --target and --house are the terms of --seek.

    The first run registers the name as a bot, and keeps its sign-in in the data folder. To choose
    the password or to use an account that exists, set BURA_PASSWORD, or BURA_BOT_KEY to a key.
    """
    if not seek and (seek_rated or house or target != 11):
        raise Failure("--seek-rated, --target and --house go with --seek.")
    if min_turn > max_turn:
        raise Failure("--min-turn is more than --max-turn.")
    accepted = [each.value for each in dict.fromkeys(variants or VariantName)]
    policy = Policy(
        variants=accepted,
        house_rules=house_rules,
        mode=mode,
        opponents=opponents,
        unclocked=unclocked,
        min_turn=min_turn,
        max_turn=max_turn,
        max_reserve=max_reserve,
        tables=tables,
        per_challenger=per_challenger,
    )
    choice = TournamentChoice(tournaments, tournament or [], partner)
    sought = seek and Seek(
        seek.value,
        target,
        read_house(seek, house).as_json(),
        seek_rated or mode is Mode.RATED,
        partner * (seek is VariantName.TWO_VS_TWO),
    )
    played = list(dict.fromkeys([*accepted, *([seek.value] if seek else [])]))
    folder, who = data_folder(data), name or _default_name(player)
    where = Endpoints(server, tls, ca, table_server, players_server=players_server)
    # Taken out, so that the function's processes do not inherit them.
    password, key = os.environ.pop("BURA_PASSWORD", ""), os.environ.pop("BURA_BOT_KEY", "")

    async def play() -> None:
        pool = Pool(player, played, TimeLimits(move_time, warm_up_time), tables)
        try:
            await pool.load()
            async with (
                connect_to(where, folder, patience=math.inf) as (client, server_name),
                signed_in_as_bot(client, folder, server_name, who, password, key),
            ):
                await stay_online(client, pool, policy, choice, sought)
        except PlayerFailed as failure:
            raise Failure(plain(str(failure))) from None
        finally:
            await pool.close()

    run(play(), status_if_stopped=0)


def _default_name(player: str) -> str:
    module = re.split("[:@=]", player)[0].rpartition(".")[2]
    return re.sub(r"[^\w.-]", "-", f"{own_name()}-{module}")[:_MAX_NAME_LENGTH]
