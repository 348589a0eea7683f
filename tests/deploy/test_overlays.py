"""The small and the managed overlay, installed and played on."""

import shutil
import signal

import pytest

from tests.deploy.cluster import SERVICES, installed, measured, without_a_database_password
from tests.deploy.players import play_over_grpc_and_http
from tests.support.managed_redis import managed_redis
from tests.support.playing import play_out, view_where
from tests.support.waiting import eventually

pytestmark = pytest.mark.deploy


async def test_the_small_overlay_plays_and_its_job_restores_a_lost_database(tmp_path):
    async with installed("small", tmp_path) as cluster, cluster.edge.connect() as client:
        for pod in cluster.pods(*SERVICES):
            megabytes = pod.container.process.memory_info().rss / 2**20
            print(f"\nAn idle {pod.app} holds {megabytes:.0f} MiB.", end="")
        await play_over_grpc_and_http(cluster.edge)

        account = await client.sign_in_as_guest()
        table = await client.play_computer(target=7, level="easy")
        view = await view_where(table, lambda view: view.legal_moves)
        await table.close()
        ((players,), (postgres,)) = cluster.pods("players"), cluster.pods("postgres")

        assert "Saved" in await cluster.run_job("backup")
        (backup,) = (tmp_path / "pods" / "backups").iterdir()
        postgres.container.signal(signal.SIGQUIT)
        await postgres.container.exited()
        shutil.rmtree(tmp_path / "pods" / "data-postgres-0" / "cluster")
        await eventually(lambda: measured(players, "bura_wrong_store"), 120)
        await cluster.settled()
        await cluster.run_job("backup", "admin", "restore", "--replace", f"/backups/{backup.name}")
        await cluster.edge.archives_a_match()

        async def is_accepted():
            return not await measured(players, "bura_wrong_store")

        await eventually(is_accepted)
        assert await client.sign_in_with_token(client.credentials.refresh_token) == account
        table = await client.join(table.id)
        assert table.view.position == view.position
        await play_out(table)
        assert table.view.HasField("match_result")


@pytest.mark.release
async def test_the_managed_overlay_plays_on_a_private_ca_with_no_admin_rights(tmp_path):
    async with managed_redis(tmp_path / "redis", replicas=1, like_memorystore=True) as redis:
        url = redis.url.replace(str(redis.ca), "/etc/redis/ca.crt")
        url += "&ssl_exclude_verify_flags=VERIFY_X509_STRICT"
        secret = (
            "generic",
            "bura-redis",
            f"--from-literal=url={url}",
            f"--from-file=ca.crt={redis.ca}",
        )
        async with installed(
            "production-managed", tmp_path, [secret], without_a_database_password
        ) as cluster:
            await play_over_grpc_and_http(cluster.edge)
            assert "Saved" in await cluster.run_job("backup")
        assert await redis.denials() == []
