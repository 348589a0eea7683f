"""Runs the benchmarks that are named, one after another, and prints a line of JSON for each."""

import argparse
import json

import uvloop

from benchmarks import (
    against_peers,
    environment,
    gateway_load,
    lobby,
    pairing,
    player_cost,
    players,
    ratings,
    redis_memory,
    speeds,
    table_load,
    tournament,
    tournament_contention,
)
from bura_cli.running import allow_many_connections

BENCHMARKS = {
    benchmark.__name__.replace("_", "-"): benchmark
    for benchmark in (
        against_peers.cost,
        against_peers.cost_unbatched,
        table_load.crowd,
        table_load.small_crowd,
        table_load.scaling,
        table_load.replicas,
        table_load.churn,
        table_load.busy_coach,
        table_load.overload,
        gateway_load.transports,
        gateway_load.sockets,
        player_cost.player_cost,
        redis_memory.table_bytes,
        redis_memory.leftovers,
        players.million_players,
        pairing.second_ticket,
        pairing.pairing_cost,
        pairing.crowd_seated,
        lobby.idle_streams,
        lobby.busy_lobby,
        tournament.tournament,
        tournament_contention.tournament_contention,
        ratings.lengths,
        ratings.recovery,
        ratings.farming,
        speeds.replay,
        speeds.start_up,
        speeds.playouts,
        speeds.advice,
        environment.environment,
    )
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument(
    "names", nargs="+", choices=["all", *BENCHMARKS], metavar="NAME", help="%(choices)s"
)
names = parser.parse_args().names
allow_many_connections()
for name in BENCHMARKS if "all" in names else names:
    print(name, json.dumps(uvloop.run(BENCHMARKS[name]())), flush=True)
