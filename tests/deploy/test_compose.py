"""The Compose file, and the script that makes its secrets."""

import shutil

from tests.deploy import prometheus
from tests.deploy.cluster import SERVICES
from tests.deploy.compose import Project
from tests.deploy.edge import Edge
from tests.deploy.players import play_over_grpc_and_http
from tests.deploy.routing import check_routes
from tests.deploy.tools import DEPLOY, attempt, output_of
from tests.deploy.upgrading import Veteran
from tests.support.processes import clean_environment
from tests.support.source_trees import last_release
from tests.support.waiting import eventually


async def test_the_script_adds_the_secrets_that_are_missing_and_keeps_the_rest(tmp_path):
    (tmp_path / "bura.env").write_text("BURA_SECRET=kept\n# POSTGRES_PASSWORD=\nREDIS_PASSWORD=too")
    await output_of(DEPLOY / "make-secrets.sh", Edge.HOST, tmp_path)
    lines = (tmp_path / "bura.env").read_text().splitlines()
    assert lines[:3] == ["BURA_SECRET=kept", "# POSTGRES_PASSWORD=", "REDIS_PASSWORD=too"]
    assert [line.split("=")[0] for line in lines[3:]] == ["POSTGRES_PASSWORD", "GRAFANA_PASSWORD"]


async def test_settings_reach_the_services_and_ports_stay_on_loopback(tmp_path):
    deploy = shutil.copytree(DEPLOY, tmp_path / "deploy", ignore=shutil.ignore_patterns("secrets"))
    project = Project(deploy, secrets := tmp_path / "secrets", tmp_path)
    refused = await attempt(*project.command, "config", env=clean_environment())
    assert "make-secrets.sh" in refused.stderr
    await output_of(DEPLOY / "make-secrets.sh", Edge.HOST, secrets)
    providers = '[{"id": "club", "name": "The Club"}]'
    with (secrets / "bura.env").open("a") as file:
        file.write(f"BURA_OIDC_PROVIDERS={providers}\n")
    (deploy / "compose" / "settings.env").write_text("BURA_RECORD_DAYS=365\r\n")
    services = await project.services()
    assert {services[name]["environment"]["BURA_RECORD_DAYS"] for name in SERVICES} == {"365"}
    assert services["matchmaker"]["environment"]["BURA_OIDC_PROVIDERS"] == providers
    published = [port for service in services.values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in published} == {"127.0.0.1"}


async def test_its_edge_carries_the_websocket_and_grpc_web(tmp_path):
    await output_of(DEPLOY / "make-secrets.sh", Edge.HOST, secrets := tmp_path / "secrets")
    async with Project(DEPLOY, secrets, tmp_path).up():
        await (edge := Edge(secrets)).reaches_everything()
        await play_over_grpc_and_http(edge)
        await check_routes(edge)


async def test_it_takes_over_the_last_releases_volumes_and_is_scraped_and_backed_up(tmp_path):
    released, secrets = last_release().root / "deploy", tmp_path / "secrets"
    await output_of(released / "make-secrets.sh", Edge.HOST, secrets)
    async with Project(released, secrets, tmp_path, "bura:released").up():
        await (edge := Edge(secrets)).reaches_everything(has_archive=False)
        veteran = await Veteran().play(edge)

    await output_of(DEPLOY / "make-secrets.sh", Edge.HOST, secrets)
    async with (project := Project(DEPLOY, secrets, tmp_path)).up():
        await edge.reaches_everything()
        await veteran.finds_everything(edge)
        # The socket's client refuses the release's certificate, which is marked as an authority's.
        await play_over_grpc_and_http(edge, with_socket=False)
        await check_routes(edge)

        async def all_are_scraped():
            return await prometheus.ready_replicas() == dict.fromkeys(SERVICES, 1)

        await eventually(all_are_scraped)
        assert (await prometheus.ask("rules"))["groups"]
        assert "the archive's" in await project.run("backup")
        for query in ("bura_backup_volume_ratio > 0", "traefik_tls_certs_not_after"):
            await eventually(lambda: prometheus.has_data(query))  # noqa: B023
        (backup,) = (tmp_path / "backups").iterdir()
        await project.run("backup", "admin", "restore", "--replace", f"/backups/{backup.name}")
        await veteran.finds_everything(edge)
