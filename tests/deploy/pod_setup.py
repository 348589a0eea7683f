"""Turning a pod's description into a container's command, environment and files."""

import re
from base64 import b64decode

from tests.deploy.image import image_named
from tests.deploy.sandbox import Container, Mount


async def container_for(pod, address, plane, folder):
    (spec,) = pod["spec"]["containers"]
    name = f"{pod['metadata']['name']}-{pod['metadata']['uid'][:8]}"
    environment = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": plane.port}
    for source in spec.get("envFrom", []):
        environment |= (await plane.get(f"configmaps/{source['configMapRef']['name']}"))["data"]
    for variable in spec.get("env", []):
        if "value" in variable:
            environment[variable["name"]] = _expand(variable["value"], environment)
        elif (value := await _looked_up(variable["valueFrom"], pod, address, plane)) is not None:
            environment[variable["name"]] = value

    volumes = {
        volume["name"]: await _volume(volume, pod, plane, folder / name / volume["name"], folder)
        for volume in pod["spec"]["volumes"]
    }
    mounts = [
        volumes[each["name"]]._replace(target=each["mountPath"]) for each in spec["volumeMounts"]
    ]
    if cores := spec["resources"]["limits"].get("cpu"):
        (quota := folder / name / "cpu.max").write_text(f"{int(cores) * 100_000} 100000")
        mounts.append(Mount(quota, "/sys/fs/cgroup/cpu.max"))
    command, arguments = (
        [_expand(word, environment) for word in spec.get(part, [])] for part in ("command", "args")
    )
    user, log = pod["spec"]["securityContext"]["runAsUser"], folder / f"{name}.log"
    return Container(image_named(spec["image"]), command, arguments, environment, mounts, user, log)


def _expand(text, environment):
    """Kubernetes leaves a name that is not defined yet as it stands. Here that is a failure."""
    return re.sub(r"\$\((\w+)\)", lambda found: environment[found[1]], text)


async def _secret(plane, name):
    data = (await plane.get(f"secrets/{name}"))["data"]
    return {key: b64decode(value).decode() for key, value in data.items()}


async def _looked_up(source, pod, address, plane):
    if field := source.get("fieldRef"):
        part, key = field["fieldPath"].split(".")
        return {"metadata": pod["metadata"], "status": {"podIP": address}}[part][key]
    reference = source["secretKeyRef"]
    secret = await _secret(plane, reference["name"])
    return secret.get(reference["key"]) if reference.get("optional") else secret[reference["key"]]


async def _volume(volume, pod, plane, path, claims):
    if claim := volume.get("persistentVolumeClaim"):
        path = claims / claim["claimName"]
    path.mkdir(parents=True, exist_ok=True)
    if claim or "emptyDir" in volume:
        return Mount(path, "", writable=True)
    files = {}
    for source in volume.get("projected", {"sources": [volume]})["sources"]:
        if "configMap" in source:
            files |= (await plane.get(f"configmaps/{source['configMap']['name']}"))["data"]
        elif secret := source.get("secret"):
            files |= await _secret(plane, secret.get("secretName") or secret["name"])
        elif "serviceAccountToken" in source:
            account = pod["spec"]["serviceAccountName"]
            issued = await plane.send("POST", f"serviceaccounts/{account}/token", {"spec": {}})
            files |= {"token": issued["status"]["token"], "namespace": "bura"}
    for name, text in files.items():
        (path / name).write_text(text)
    return Mount(path, "")
