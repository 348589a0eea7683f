"""Running a container's probe as the kubelet does."""

import asyncio

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from tests.deploy.tools import attempt


def port_number(spec, port):
    return next((each["containerPort"] for each in spec["ports"] if each["name"] == port), port)


async def passes(probe, spec, address, container):
    try:
        async with asyncio.timeout(probe["timeoutSeconds"]):
            if "exec" in probe:
                return (await attempt(*container.beside(probe["exec"]["command"]))).returncode == 0
            if "grpc" in probe:
                return await is_serving(
                    f"{address}:{probe['grpc']['port']}", probe["grpc"]["service"]
                )
            http = probe.get("httpGet")
            port = port_number(spec, (http or probe["tcpSocket"])["port"])
            reader, writer = await asyncio.open_connection(address, port)
            try:
                if http:
                    writer.write(f"GET {http['path']} HTTP/1.0\r\n\r\n".encode())
                return not http or b" 200 " in await reader.readline()
            finally:
                writer.close()
    except (OSError, grpc.RpcError):
        return False


async def is_serving(target, service):
    async with grpc.aio.insecure_channel(target) as channel:
        request = health_pb2.HealthCheckRequest(service=service)
        answer = await health_pb2_grpc.HealthStub(channel).Check(request)
    return answer.status == answer.SERVING
