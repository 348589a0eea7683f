"""The Compose file, and the script that makes its secrets."""

import shutil

import pytest

from tests.deploy import prometheus
from tests.deploy.cluster import SERVICES
from tests.deploy.compose import Project, engine_in
from tests.deploy.edge import Edge
from tests.deploy.players import play_over_grpc_and_http
from tests.deploy.routing import check_routes
from tests.deploy.tools import DEPLOY, attempt, output_of, with_programs_of
from tests.deploy.upgrading import Veteran
from tests.support.processes import clean_environment
from tests.support.waiting import eventually

pytestmark = pytest.mark.deploy


async def test_the_script_adds_the_secrets_that_are_missing_and_keeps_the_rest(tmp_path):
    (tmp_path / "bura.env").write_text("BURA_SECRET=kept\n# POSTGRES_PASSWORD=\nREDIS_PASSWORD=too")
    await output_of(DEPLOY / "make-secrets.sh", Edge.HOST, tmp_path)
    lines = (tmp_path / "bura.env").read_text().splitlines()
    assert lines[:3] == ["BURA_SECRET=kept", "# POSTGRES_PASSWORD=", "REDIS_PASSWORD=too"]
    assert [line.split("=")[0] for line in lines[3:]] == ["POSTGRES_PASSWORD", "GRAFANA_PASSWORD"]


async def test_settings_reach_the_services_and_ports_stay_on_loopback(tmp_path):
    deploy = shutil.copytree(DEPLOY, tmp_path / "deploy", ignore=shutil.ignore_patterns("secrets"))
    project = Project(deploy, secrets := tmp_path / "secrets")
    refused = await attempt(*project.command, "config", env=clean_environment())
    assert "make-secrets.sh" in refused.stderr
    await output_of(DEPLOY / "make-secrets.sh", Edge.HOST, secrets)
    providers = '[{"id": "club", "name": "The Club"}]'
    with (secrets / "bura.env").open("a") as file:
        file.write(f"BURA_OIDC_PROVIDERS={providers}\n")
    (deploy / "compose" / "settings.env").write_text("BURA_RECORD_DAYS=365\r\n")
    services = await project.services()
    assert {services[name]["environment"]["BURA_RECORD_DAYS"] for name in SERVICES} == {"365"}
    assert services["players"]["environment"]["BURA_OIDC_PROVIDERS"] == providers
    published = [port for service in services.values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in published} == {"127.0.0.1"}


ONE_OFFS = ("backup", "migration")
SECRETS_FOR = {
    "BURA_SECRET": {*SERVICES, "backup"} - {"gateway"},
    "BURA_OTHER_SECRET": {*SERVICES, "backup"} - {"gateway"},
    "BURA_OIDC_PROVIDERS": {"players"},
    "BURA_WEBHOOK_URLS": {"players"},
    "BURA_WEBHOOK_SECRET": {"players"},
}


async def test_every_setting_can_go_in_settings_env_and_a_secret_in_bura_env_wins(tmp_path):
    deploy = shutil.copytree(DEPLOY, tmp_path / "deploy", ignore=shutil.ignore_patterns("secrets"))
    project = Project(deploy, tmp_path)
    passwords = "REDIS_PASSWORD=for-redis\nGRAFANA_PASSWORD=for-grafana\n"

    async def environments(bura_env, settings_env):
        def lines(settings):
            return "".join(f"{name}={value}\n" for name, value in settings.items())

        (tmp_path / "bura.env").write_text(passwords + lines(bura_env))
        (deploy / "compose" / "settings.env").write_text(lines(settings_env))
        services = await project.services()
        return {name: services[name]["environment"] for name in (*SERVICES, *ONE_OFFS)}

    def holders(found, name, value):
        return {service for service, each in found.items() if each.get(name) == value}

    secrets = {name: f'[{{"secret": "{name}"}}]' for name in SECRETS_FOR}
    shipped = await environments(secrets, {})
    assert {name: holders(shipped, name, secrets[name]) for name in secrets} == SECRETS_FOR
    url = "redis://:for-redis@redis:6379"
    assert holders(shipped, "BURA_REDIS_URL", url) == {"matchmaker", "table", "migration"}

    names = {name for each in shipped.values() for name in each if name.startswith("BURA_")}
    chosen = {name: f'[{{"chosen": "{name}"}}]' for name in names}
    found = await environments({"BURA_SECRET": "made by the script"}, chosen)
    hidden = {name for name in names if holders(found, name, chosen[name]) != set(found)}
    assert hidden == {"BURA_SECRET"}

    both = await environments(secrets, chosen)
    assert {name: holders(both, name, secrets[name]) for name in secrets} == SECRETS_FOR


async def test_it_plays_through_its_edge_and_is_scraped_and_backed_up(tmp_path):
    await output_of(DEPLOY / "make-secrets.sh", Edge.HOST, secrets := tmp_path / "secrets")
    project = Project(DEPLOY, secrets)
    async with engine_in(tmp_path) as engine:
        await engine.up(project)
        await (edge := Edge(secrets)).reaches_everything()
        veteran = await Veteran().play(edge)
        await play_over_grpc_and_http(edge)
        await check_routes(edge)

        async def all_are_scraped():
            return await prometheus.ready_replicas() == dict.fromkeys(SERVICES, 1)

        await eventually(all_are_scraped)
        assert (await prometheus.ask("rules"))["groups"]
        assert "Saved" in await engine.run(project, "backup")
        for query in ("bura_backup_volume_ratio > 0", "traefik_tls_certs_not_after"):
            await eventually(lambda: prometheus.has_data(query))  # noqa: B023
        (backup,) = (tmp_path / "backups").iterdir()
        await engine.run(
            project, "backup", "admin", "restore", "--replace", f"/backups/{backup.name}"
        )
        await veteran.finds_everything(edge)


@pytest.mark.parametrize("failing", ["build", "down", "run"])
async def test_the_upgrade_goes_no_further_than_a_step_that_fails(tmp_path, failing):
    (docker := tmp_path / "docker").write_text(
        f'#!/bin/sh\necho "$*" >>{tmp_path}/calls\ncase "$* " in *" {failing} "*) exit 1;; esac\n'
    )
    docker.chmod(0o755)
    done = await attempt(
        DEPLOY / "compose" / "upgrade.sh", "--accept-loss", env=with_programs_of(tmp_path)
    )
    assert done.returncode == 1
    last = (tmp_path / "calls").read_text().splitlines()[-1].split()
    assert failing in last
    assert (last[-1] == "--accept-loss") == (failing == "run")
    assert ("stopped no service" if failing == "build" else "Nothing was started") in done.stderr
