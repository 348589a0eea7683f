"""Asking for house rules, of a service that may be in mid-rollout.

A matchmaker from before house rules ignores their fields, and offers the standard game.
"""

import asyncio

from grpc import StatusCode

from bura.v1 import game_pb2, matchmaker_pb2_grpc
from bura.v1 import matchmaker_pb2 as api
from bura_client.errors import BuraError, no_house_rules
from bura_client.house import AskedRules, House, with_house
from bura_client.link import Link

_PROBES = 8
"""Calls are balanced round robin, so this many at once reach each of up to this many replicas."""


async def list_house_rules(link: Link) -> api.ListHouseRulesResponse:
    stub = link.matchmaker.stub(matchmaker_pb2_grpc.MatchmakerServiceStub)
    try:
        return await link.ask(stub.ListHouseRules, api.ListHouseRulesRequest())
    except BuraError as error:
        if error.code is StatusCode.UNIMPLEMENTED:
            raise no_house_rules() from error
        raise


async def rules_to_ask(link: Link, rules: game_pb2.Rules, house: House | None) -> AskedRules:
    if not house:
        return AskedRules(rules, {})
    return with_house(rules, house, (await list_house_rules(link)).house_rules)


async def require_every_replica(link: Link, house: House) -> None:
    """Before a request, since an older replica could pair it with a standard one at once."""
    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(_PROBES if house else 0):
                group.create_task(list_house_rules(link))
    except* BuraError as errors:
        raise errors.exceptions[0] from None
