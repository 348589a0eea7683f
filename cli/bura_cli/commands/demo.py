"""bura demo"""

import asyncio
import json
import logging
import sys
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console

import bura_client
from bura_cli.files.output_files import check_writable, write_file
from bura_cli.hosting.stack import stack
from bura_cli.options.choices import SukhoiOption, TargetOption, VariantName, VariantOption
from bura_cli.options.house_flag import HouseOption, read_house
from bura_cli.running import run
from bura_rules.variants import VARIANTS
from bura_serving.logs import configure_logging
from bura_terminal.demo import narrate_match

_NAMES = ("North", "East", "South", "West")
_SECONDS_PER_MOVE = 0.5


def command(
    variant: VariantOption = VariantName.THREE_CARD,
    target: TargetOption = 11,
    sukhoi: SukhoiOption = False,
    house: HouseOption = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the match here.")
    ] = None,
) -> None:
    """It starts its own stack and needs no keyboard. Piped, it runs at full speed."""
    check_writable(record)
    chosen = read_house(variant, house).as_json()

    async def play() -> None:
        console = Console(highlight=False, soft_wrap=True)
        async with AsyncExitStack() as exits:
            folder = Path(exits.enter_context(tempfile.TemporaryDirectory(prefix="bura-demo-")))
            running = await exits.enter_async_context(stack(folder, {"port": 0}, durable=False))
            clients = []
            for name in _NAMES[:: 4 // VARIANTS[variant.value].seats]:
                clients.append(
                    await exits.enter_async_context(bura_client.connect(running.server.address))
                )
                await clients[-1].sign_in_as_guest(name)
                console.print(f"{name} joins the queue for {variant.value}.")
            terms: dict[str, Any] = {"target": target, "sukhoi": sukhoi, "clock": (600, 1800)}
            tables = await asyncio.gather(
                *(each.find_match(variant.value, house=chosen, **terms) for each in clients)
            )
            pause = _SECONDS_PER_MOVE if sys.stdout.isatty() else 0
            await narrate_match(list(zip(clients, tables, strict=True)), console, pause)
            if record:
                _save(await clients[0].get_record(tables[0].id), record)

    configure_logging(logging.WARNING)
    run(play())


def _save(record: dict[str, Any], path: Path) -> None:
    write_file(path, json.dumps(record, ensure_ascii=False) + "\n")
    print(f"The record is in {path}. Try: bura review {path}")
