"""A Compose file as Compose reads it, with each container as a sandboxed process."""

import json
import signal
from contextlib import asynccontextmanager
from pathlib import Path

from tests.deploy.dns import serving_names
from tests.deploy.image import image_named
from tests.deploy.sandbox import Container, Mount
from tests.deploy.tools import output_of, tool
from tests.support.processes import clean_environment
from tests.support.waiting import eventually


class Project:
    """Its volumes are in `folder`, and outlast it."""

    def __init__(self, deploy, secrets, folder, image="bura"):
        self.command = [tool("docker-compose"), "-f", deploy / "compose" / "compose.yaml"]
        self._secrets, self._folder, self._image = secrets, folder, image

    async def services(self):
        config = await output_of(
            *[*self.command, "--env-file", self._secrets / "bura.env", "--profile=*"],
            *["config", "--format=json"],
            env=clean_environment(secrets=self._secrets),
        )
        return json.loads(config)["services"]

    @asynccontextmanager
    async def up(self):
        services = {
            n: each for n, each in (await self.services()).items() if "profiles" not in each
        }
        containers = []
        with serving_names() as names:
            names |= {name: [f"127.2.0.{number}"] for number, name in enumerate(services, 1)}
            try:
                for name in sorted(services, key=lambda name: name not in ("redis", "postgres")):
                    if container := self._container(name, services[name], names[name][0]):
                        containers.append(container)
                        container.start()
                    if check := services[name].get("healthcheck"):
                        command = container.beside(check["test"][1:])
                        await eventually(lambda: output_of(*command), ignoring=AssertionError)  # noqa: B023
                yield
                for container in containers:
                    container.signal(signal.SIGTERM)
                await eventually(lambda: all(each.status is not None for each in containers))
            finally:
                for container in containers:
                    container.kill()

    async def run(self, name, *command):
        service = (await self.services())[name]
        container = self._container(name, service, "127.2.1.1")
        return await output_of(*container.beside(["bura", *(command or service["command"])]))

    def _container(self, name, service, address):
        image, mounts = image_named(service.get("image", self._image)), []
        scratch = [{"source": f"{name}-tmp", "target": path} for path in service["tmpfs"]]
        for volume in service.get("volumes", []) + scratch:
            if volume.get("type") == "bind":
                assert Path(volume["source"]).is_file()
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
