"""Whatever real services export reads as the records that it holds."""

import asyncio
import threading

import pytest
from google.protobuf.json_format import MessageToJson

from bura.v1 import (
    account_pb2,
    account_pb2_grpc,
    admin_pb2,
    admin_pb2_grpc,
    archive_pb2,
    archive_pb2_grpc,
    table_pb2,
    table_pb2_grpc,
)
from bura_cli.files.record_position import read_position
from bura_cli.session.sign_ins import signed_in
from bura_rules.replay import replay
from bura_serving.auth.tokens import Role
from tests.cli.in_process import bura_in_this_process
from tests.cli.output import lines_of, one_line
from tests.services.players.test_webhooks import Receiver
from tests.support.accounts import token_for
from tests.support.archives import WEBHOOK_SECRET
from tests.support.deployment import target
from tests.support.playing import bearer, play_out, resigned_match
from tests.support.processes import bura
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended


async def test_every_export_replays(deploy, guests, stub, exits, tmp_path):
    host = Receiver([204])
    threading.Thread(target=host.serve_forever, args=[0.01]).start()
    exits.callback(host.close)
    services = await deploy(webhook_urls=host.url, webhook_secret=WEBHOOK_SECRET)
    client, other = clients = await guests(services, 2)
    server, token = target(services.matchmakers), token_for(Role.OPERATOR)
    async with signed_in(client, tmp_path, server, "ნინო"):
        first = await resigned_match(clients)
        tables = await asyncio.gather(*(each.find_match(target=1) for each in clients))
        await asyncio.gather(*map(play_out, tables))
    await eventually(lambda: len(host.requests) == 2)
    ids = [tables[0].id, first.id]
    records = [await other.get_record(each) for each in ids]

    async def printed(*words):
        where = {
            "table_server": target(services.tables),
            "players_server": target(services.players),
        }
        settings = where | {"server": server, "data": tmp_path, "name": "ნინო"}
        settings |= {"token": token} if words[0] == "admin" else {}
        result = await asyncio.to_thread(bura, *words, **settings)
        assert result.returncode == 0, result.stderr
        return result.stdout

    players, table = services.players[0], services.tables[0]
    operator, player = {"metadata": bearer(token)}, {"metadata": bearer(other)}
    pieces = stub(account_pb2_grpc.AccountServiceStub, players).DownloadData(
        account_pb2.DownloadDataRequest(), **player
    )
    results = stub(archive_pb2_grpc.ArchiveAdminServiceStub, players).StreamResults(
        archive_pb2.StreamResultsRequest(with_records=True, stop_at_end=True), **operator
    )
    exported = stub(admin_pb2_grpc.TableAdminServiceStub, table).ExportRecords(
        admin_pb2.ExportRecordsRequest(), **operator
    )
    get_record = stub(table_pb2_grpc.TableServiceStub, table).GetRecord
    got = [await get_record(table_pb2.GetRecordRequest(table_id=each), **player) for each in ids]
    exports = {
        "web-download": "".join([piece.text async for piece in pieces]),
        "web-records": "\n".join(each.record_json for each in got),
        "connect": "".join(MessageToJson(each, indent=None) for each in got),
        "grpcurl": "\n".join(
            [MessageToJson(each, preserving_proto_field_name=True) async for each in results]
        ),
        "export-rpc": "\n".join([MessageToJson(each) async for each in exported]),
        "webhooks": "\n".join(body.decode() for _, body, _ in host.requests),
        "download": await printed("download", "-"),
        "admin-download": await printed("admin", "download", other.credentials.account.id, "-"),
        "admin-export": await printed("admin", "export"),
        "admin-results": await printed("admin", "results", "--records"),
    }

    expected = [replay(record).as_json() for record in records]
    for name, text in exports.items():
        for file in (tmp_path / f"{name}.json", tmp_path / f"{name}.jsonl"):
            file.write_text(text)
            result = bura_in_this_process("replay", file, "--json")
            assert lines_of(result) in (expected, expected[::-1]), name
            assert (result.returncode, result.stderr) == (0, ""), name
            chosen = bura_in_this_process("replay", file, "--match", first.id, "--json")
            assert lines_of(chosen) == expected[1:], name

    download = tmp_path / "web-download.json"
    newest = bura_in_this_process("replay", download, "--match", 1).stdout
    assert newest.startswith(f"Match 1, {ids[0]}, ")
    assert "ნინო" in newest
    assert read_position(str(download), 1, 0, 0, chosen=2)["variant"] == "five-card"
    assert "--match" in one_line(bura_in_this_process("play", "--from", download))
    piped = await asyncio.to_thread(bura, "replay", "-", "--json", stdin=exports["web-download"])
    assert lines_of(piped) == expected
