"""A Compose file as Compose reads it, with each container as a sandboxed process."""

import json
import signal
from contextlib import asynccontextmanager
from pathlib import Path

from tests.deploy.dns import serving_names
from tests.deploy.image import image_named
from tests.deploy.sandbox import Container, Mount
from tests.deploy.tools import attempt, output_of, tool
from tests.support.processes import clean_environment
from tests.support.waiting import eventually


class Project:
    """`image` is what its Dockerfile builds."""

    def __init__(self, deploy, secrets, image="bura"):
        self.file, self.env_file = deploy / "compose" / "compose.yaml", secrets / "bura.env"
        self.command = [tool("docker-compose"), "-f", self.file]
        self.secrets, self.image = secrets, image

    async def services(self, profiles=("*",)):
        config = await output_of(
            *[*self.command, "--env-file", self.env_file],
            *[f"--profile={profile}" for profile in profiles],
            *["config", "--format=json"],
            env=clean_environment(secrets=self.secrets),
        )
        return json.loads(config)["services"]


class Engine:
    """Its volumes are in `folder`. As in Docker, each service keeps its image until a build."""

    def __init__(self, folder, names):
        self.running = {}
        self._folder, self._names, self._images = folder, names, {}

    async def build(self, project, profiles=()):
        self._images |= dict.fromkeys(await project.services(profiles), project.image)

    async def up(self, project):
        services = await project.services(profiles=())
        await self._start(project, services, services)

    async def down(self, project, profiles=(), remove_orphans=False):
        services = await project.services(profiles)
        await self.stop([name for name in self.running if remove_orphans or name in services])

    async def stop(self, names):
        for name in names:
            self.running[name].signal(signal.SIGTERM)
        await eventually(lambda: all(self.running[name].status is not None for name in names))
        for name in names:
            del self.running[name]

    async def try_run(self, project, name, *command):
        services = await project.services()
        await self._start(project, services, services[name].get("depends_on", ()))
        container = self._container(project, name, services[name], "127.2.1.1")
        return await attempt(*container.beside(["bura", *(command or services[name]["command"])]))

    async def run(self, project, name, *command):
        done = await self.try_run(project, name, *command)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    async def _start(self, project, services, wanted):
        for name in services:
            self._names.setdefault(name, [f"127.2.0.{len(self._names) + 1}"])
        for name in sorted(set(wanted) - set(self.running), key=lambda n: "build" in services[n]):
            if container := self._container(project, name, services[name], self._names[name][0]):
                self.running[name] = container
                container.start()
            if check := services[name].get("healthcheck"):
                command = container.beside(check["test"][1:])
                await eventually(lambda: output_of(*command), ignoring=AssertionError)  # noqa: B023

    def _container(self, project, name, service, address):
        image = image_named(service.get("image") or self._images.setdefault(name, project.image))
        mounts = []
        scratch = [{"source": f"{name}-tmp", "target": path} for path in service["tmpfs"]]
        for volume in service.get("volumes", []) + scratch:
            if volume.get("type") == "bind":
                assert Path(volume["source"]).exists()
                mounts.append(Mount(Path(volume["source"]), volume["target"]))
            else:
                (source := self._folder / volume["source"]).mkdir(exist_ok=True)
                mounts.append(Mount(source, volume["target"], writable=True))
        # Here they share one network, so each takes one address in place of all.
        environment = service.get("environment", {}) | {"BURA_HOST": address}
        arguments = [
            word.replace("address=:", f"address={address}:") for word in service["command"] or ()
        ]
        return image and Container(
            image,
            service["entrypoint"],
            arguments,
            environment,
            mounts,
            int(service.get("user", str(image.user)).partition(":")[0]),
            self._folder / f"{name}.log",
        )


@asynccontextmanager
async def engine_in(folder):
    with serving_names() as names:
        engine = Engine(folder, names)
        try:
            yield engine
            await engine.stop(list(engine.running))
        finally:
            for container in engine.running.values():
                container.kill()
