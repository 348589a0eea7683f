"""The Compose file as Compose reads it, with each container as a sandboxed process."""

import json
from pathlib import Path

from tests.deploy import prometheus
from tests.deploy.cluster import SERVICES, as_released
from tests.deploy.dns import serving_names
from tests.deploy.edge import Edge
from tests.deploy.image import image_named
from tests.deploy.players import play_over_grpc_and_http
from tests.deploy.routing import check_routes
from tests.deploy.sandbox import Container, Mount
from tests.deploy.tools import DEPLOY, attempt, output_of, tool
from tests.support.processes import clean_environment
from tests.support.waiting import eventually


def container_for(name, service, address, folder):
    image = image_named(service.get("image", "bura"))
    mounts = []
    for volume in service.get("volumes", []) + [{"target": path} for path in service["tmpfs"]]:
        if volume.get("type") == "bind":
            assert Path(volume["source"]).is_file()
            mounts.append(Mount(Path(volume["source"]), volume["target"]))
        else:
            (source := folder / f"{name}-{len(mounts)}").mkdir()
            mounts.append(Mount(source, volume["target"], writable=True))
    # Here they share one network, so each takes one address in place of all.
    environment = service.get("environment", {}) | {"BURA_HOST": address}
    return image and Container(
        image,
        service["entrypoint"],
        service["command"],
        environment,
        mounts,
        int(service.get("user", str(image.user)).partition(":")[0]),
        folder / f"{name}.log",
    )


async def test_the_script_adds_the_secrets_that_are_missing_and_keeps_the_rest(tmp_path):
    (tmp_path / "bura.env").write_text("BURA_SECRET=kept\n# POSTGRES_PASSWORD=\nREDIS_PASSWORD=too")
    await output_of(DEPLOY / "make-secrets.sh", Edge.HOST, tmp_path)
    lines = (tmp_path / "bura.env").read_text().splitlines()
    assert lines[:3] == ["BURA_SECRET=kept", "# POSTGRES_PASSWORD=", "REDIS_PASSWORD=too"]
    assert [line.split("=")[0] for line in lines[3:]] == ["POSTGRES_PASSWORD", "GRAFANA_PASSWORD"]


async def test_it_plays_and_is_scraped_with_the_last_releases_secrets(tmp_path, exits):
    secrets = tmp_path / "secrets"
    await output_of(DEPLOY / "make-secrets.sh", Edge.HOST, secrets)
    (secrets / "bura.env").write_text(as_released((secrets / "bura.env").read_text()))
    compose = [tool("docker-compose"), "-f", DEPLOY / "compose" / "compose.yaml"]
    assert "make-secrets.sh" in (await attempt(*compose, "config", env=clean_environment())).stderr
    config = await output_of(
        *[*compose, "--env-file", secrets / "bura.env", "config", "--format=json"],
        env=clean_environment(secrets=secrets),
    )
    services = json.loads(config)["services"]
    published = [port for service in services.values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in published} == {"127.0.0.1"}

    names = exits.enter_context(serving_names())
    names |= {name: [f"127.2.0.{number}"] for number, name in enumerate(services, 1)}
    for name in sorted(services, key=lambda name: name not in ("redis", "postgres")):
        if container := container_for(name, services[name], names[name][0], tmp_path):
            exits.callback(container.kill)
            container.start()
        if check := services[name].get("healthcheck"):
            command = container.beside(check["test"][1:])
            await eventually(lambda: output_of(*command), ignoring=AssertionError)  # noqa: B023

    edge = Edge(secrets)
    await edge.reaches_everything()
    await play_over_grpc_and_http(edge)
    await check_routes(edge)

    async def all_are_scraped():
        return await prometheus.ready_replicas() == dict.fromkeys(SERVICES, 1)

    await eventually(all_are_scraped)
    assert (await prometheus.ask("rules"))["groups"]
