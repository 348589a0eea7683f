"""As sample_data.py, for the kinds of data that version 0.3.0 added."""

from contextlib import AsyncExitStack

from google.protobuf.json_format import MessageToDict

from bura.v1 import replay_pb2, replay_pb2_grpc, standings_pb2, standings_pb2_grpc
from bura_serving.auth.tokens import Role
from tests.support.accounts import PASSWORD, token_for
from tests.support.playing import bearer, played, resigned_match
from tests.support.waiting import eventually


async def populate(deployment, stub):
    async with AsyncExitStack() as exits:
        member, cheat, victim, host = [
            await exits.enter_async_context(deployment.connect()) for _ in "1234"
        ]
        admin = host.as_operator(token_for(Role.OPERATOR))
        for client, name in ((member, "Keeper"), (cheat, "Warned"), (victim, "Sharer")):
            await client.register(name, PASSWORD)
        await victim.accept_terms("first")
        table = await resigned_match([victim, cheat], rated=True)
        await eventually(lambda: played(victim))
        standings = stub(standings_pb2_grpc.StandingsServiceStub, deployment.players[0])
        request = standings_pb2.CreateShareRequest(table_id=table.id)
        code = (await standings.CreateShare(request, metadata=bearer(victim))).share.code
        await admin.set_role("Keeper", "moderator")
        await admin.sanction("Warned", "warning", "Kept for the player")
        await admin.add_note("Warned", "Kept for staff")
        await admin.void("Warned", [table.id], reason="Kept for the log")
        await admin.set_blocked_words(["turnip"])
        return {"share": code, "seen": await _seen(deployment, stub, code)}


async def check(deployment, stub, expected):
    seen = await _seen(deployment, stub, expected["share"])
    assert seen == expected["seen"]
    assert all(seen.values())


async def _seen(deployment, stub, code):
    async with deployment.connect() as player, deployment.connect() as host:
        admin = host.as_operator(token_for(Role.OPERATOR))
        sharer = await player.sign_in("Sharer", PASSWORD)
        replays = stub(replay_pb2_grpc.ReplayServiceStub, deployment.coaches[0])
        shared = await replays.GetSharedReplay(replay_pb2.GetSharedReplayRequest(code=code))
        sanctions = (await admin.inspect_player("Warned")).sanctions
        return {
            "terms": player.credentials.accepted_terms,
            "shared": MessageToDict(shared.replay.rules),
            "staff": [[each.account.name, each.role] for each in await admin.staff()],
            "sanctions": [[each.kind, each.reason] for each in sanctions],
            "voided": [each.table.id async for each in admin.matches(sharer.id) if each.voided],
            "words": await admin.blocked_words(),
            "audit": sorted([e.detail async for e in admin.audit_log() if "Kept" in e.detail]),
        }
