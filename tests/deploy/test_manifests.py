"""Every overlay, with and without its optional components, before a real API server."""

import json
import os
import re
import shlex
import shutil

import pytest
import yaml

from tests.deploy.cluster import SERVICES
from tests.deploy.control_plane import control_plane
from tests.deploy.keda import scaled_object_definition
from tests.deploy.manifests import of_kind, rendered
from tests.deploy.policies import Namespace, allows
from tests.deploy.probes import port_number
from tests.deploy.tools import DEPLOY, output_of, tool
from tests.deploy.upgrade_script import upgrade
from tests.support.processes import ROOT, bura
from tests.support.source_trees import last_release, release

pytestmark = pytest.mark.deploy

OVERLAYS = sorted(os.listdir(DEPLOY / "kubernetes" / "overlays"))  # noqa: PTH208
WORKLOADS = ("Deployment", "StatefulSet", "CronJob")
AUTOSCALED = ("coach", "gateway", "players", "table")
STRICTLY = ("--dry-run=server", "--validate=strict", "-f", "-")
GUIDE = (ROOT / "docs" / "hosting/deploy.md").read_text()
UPGRADING = (ROOT / "docs" / "hosting/upgrading.md").read_text()
EXPECTED_WARNING = 'annotation "kubernetes.io/ingress.class" is deprecated'


@pytest.fixture(scope="module")
async def plane(tmp_path_factory):
    async with control_plane(tmp_path_factory.mktemp("manifests")) as plane:
        await plane.kubectl("apply", "-f", DEPLOY / "kubernetes" / "base" / "namespace.yaml")
        await plane.kubectl("create", "-f", "-", stdin=json.dumps(scaled_object_definition()))
        await plane.kubectl("wait", "--for=condition=Established", "crd", "--all")
        for account in ("edge", "prometheus"):
            await plane.kubectl("create", "serviceaccount", account, "--save-config")
        await plane.kubectl("wait", "--for=create", "serviceaccount/default", "--timeout=120s")
        yield plane


def scalers_in(objects):
    return sorted(
        (each["kind"], each["spec"]["scaleTargetRef"]["name"])
        for each in objects
        if "scaleTargetRef" in each.get("spec", {})
    )


def pod_of(workload):
    template = workload["spec"].get("jobTemplate", workload)["spec"]["template"]
    claims = [
        {"name": claim["metadata"]["name"], "persistentVolumeClaim": {"claimName": "any"}}
        for claim in workload["spec"].get("volumeClaimTemplates", [])
    ]
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": template["metadata"] | {"name": workload["metadata"]["name"]},
        "spec": template["spec"] | {"volumes": template["spec"].get("volumes", []) + claims},
    }


@pytest.mark.parametrize(("keda", "database"), [(False, "postgres"), (True, "managed-postgres")])
@pytest.mark.parametrize("overlay", OVERLAYS)
async def test_it_is_accepted_strictly_and_its_pods_are_restricted(
    plane, tmp_path, overlay, keda, database
):
    objects = await rendered(overlay, tmp_path, keda, database)
    # The restricted level is enforced on pods, and only warned of on what makes them.
    pods = map(pod_of, of_kind(objects, *WORKLOADS).values())
    text = yaml.safe_dump_all([*objects, *pods])
    done = await plane.try_kubectl("apply", *STRICTLY, "--output=json", stdin=text)
    assert [line for line in done.stderr.splitlines() if EXPECTED_WARNING not in line] == []
    assert done.returncode == 0
    assert not of_kind(objects, "Secret")
    scalers = [
        ("ScaledObject" if keda and name != "players" else "HorizontalPodAutoscaler", name)
        for name in AUTOSCALED
    ]
    assert scalers_in(objects) == sorted(scalers)
    for kind, name in scalers:
        assert "replicas" not in of_kind(objects, "Deployment")[name]["spec"]
        scaler = of_kind(objects, kind)[name]["spec"]
        least = scaler.get("minReplicas") or scaler["minReplicaCount"]
        assert least == (1 if overlay == "small" and kind != "ScaledObject" else 2)


@pytest.mark.parametrize("overlay", OVERLAYS)
async def test_the_last_releases_overlay_keeps_its_volumes_secrets_and_settings(tmp_path, overlay):
    released = last_release().root / "deploy" / "kubernetes"
    shutil.copytree(DEPLOY / "kubernetes", tmp_path, dirs_exist_ok=True)
    shutil.copytree(released / "overlays", tmp_path / "overlays", dirs_exist_ok=True)
    (edit,) = re.findall(r"(?m)^(sed .*) OVERLAY/kustomization.yaml$", UPGRADING)
    await output_of(*shlex.split(edit), tmp_path / "overlays" / overlay / "kustomization.yaml")

    async def built(root, database_options=""):
        text = await output_of(tool("kustomize"), "build", root / "overlays" / overlay)
        text = text.replace("@postgres/bura\n", f"@postgres/bura{database_options}\n")
        text = re.sub(r"bura-settings-\w+", "bura-settings", text.replace("archive", "players"))
        return list(yaml.safe_load_all(text))

    # The shipped database has no TLS, which its address must now say.
    objects = await built(tmp_path), await built(released, "?sslmode=disable")
    now, before = (of_kind(each, "PersistentVolumeClaim") for each in objects)
    assert now == before != {}
    now, before = (of_kind(each, *WORKLOADS) for each in objects)
    assert now.keys() == before.keys()
    old_env = pod_of(before["matchmaker"])["spec"]["containers"][0]["env"]
    (providers,) = [each for each in old_env if each["name"] == "BURA_OIDC_PROVIDERS"]
    old_env.remove(providers)
    pod_of(before["players"])["spec"]["containers"][0]["env"].append(providers)
    before["players"]["spec"].pop("replicas", None)  # It has an autoscaler.
    for name in now.keys() - {"backup"}:
        for fixed in ("selector", "volumeClaimTemplates", "replicas"):
            assert now[name]["spec"].get(fixed) == before[name]["spec"].get(fixed)
        new, old = (pod_of(each[name])["spec"]["containers"][0] for each in (now, before))
        for part in ("command", "args", "envFrom", "env", "ports", "volumeMounts"):
            assert all(each in new[part] for each in old.get(part, []))
        added = [each for each in new.get("env", []) if each not in old["env"]]
        assert all(each["valueFrom"]["secretKeyRef"]["optional"] for each in added)
    (backup,) = pod_of(now["backup"])["spec"]["containers"]
    assert [each["name"] for each in backup["env"]] == ["BURA_SECRET"]


@pytest.mark.parametrize(
    ("version", "advice"), [("0.1.0", "names no database"), ("0.2.0", "#an-overlay-of-your-own")]
)
async def test_the_upgrade_refuses_an_overlay_that_is_out_of_date(plane, tmp_path, version, advice):
    shutil.copytree(DEPLOY / "kubernetes", tmp_path, dirs_exist_ok=True)
    old = release(version).root / "deploy" / "kubernetes" / "overlays" / "small"
    done = await upgrade(plane, shutil.copytree(old, tmp_path / "overlays" / "own"))
    assert done.returncode == 1
    assert advice in done.stderr
    assert "stopped no service" in done.stderr


@pytest.mark.parametrize("keda", [False, True])
@pytest.mark.parametrize("overlay", OVERLAYS)
async def test_an_overlay_with_no_autoscaling_keeps_the_counts_that_it_sets(
    tmp_path, overlay, keda
):
    shutil.copytree(DEPLOY / "kubernetes", tmp_path, dirs_exist_ok=True)
    file = tmp_path / "overlays" / overlay / "kustomization.yaml"
    text = (
        release("0.1.0").root / "deploy" / "kubernetes" / file.relative_to(tmp_path)
    ).read_text()
    text += "replicas: [{name: table, count: 25}, {name: gateway, count: 6}]\n"
    file.write_text(text.replace("# - ../../components/", "- ../../components/") if keda else text)
    objects = list(yaml.safe_load_all(await output_of(tool("kustomize"), "build", file.parent)))
    deployments = of_kind(objects, "Deployment")
    assert [deployments[name]["spec"]["replicas"] for name in ("table", "gateway")] == [25, 6]
    assert scalers_in(objects) == [("ScaledObject" if keda else "HorizontalPodAutoscaler", "coach")]


async def test_autoscaling_is_turned_on_as_documented_and_no_pod_goes(tmp_path):
    copy = shutil.copytree(DEPLOY / "kubernetes", tmp_path / "kubernetes")
    file = (overlay := copy / "overlays" / "production-managed") / "kustomization.yaml"
    shipped = file.read_text()
    file.write_text(re.sub(r".*/autoscaling\n", "", shipped))
    (command,) = re.findall(r"KUBE_EDITOR=.*", GUIDE)
    editor, *words = shlex.split(command.removeprefix("KUBE_EDITOR="))
    async with control_plane(tmp_path) as plane:

        async def counts():
            found = (await plane.get("deployments", "apis/apps/v1"))["items"]
            return {each["metadata"]["name"]: each["spec"]["replicas"] for each in found}

        await plane.kubectl("apply", "-k", overlay)
        file.write_text(shipped)
        await plane.kubectl(*words[1:], env=os.environ | {"KUBE_EDITOR": editor})
        await plane.kubectl("apply", "-k", overlay)
        assert (await counts()).items() >= {"players": 2, "table": 2, "gateway": 2}.items()
        await plane.kubectl("scale", "deployment/table", "deployment/gateway", "--replicas=7")
        await plane.kubectl("apply", "-k", overlay)
        assert (await counts()).items() >= {"table": 7, "gateway": 7}.items()


async def test_the_api_server_refuses_what_is_wrong(plane, tmp_path):
    objects = await rendered("small", tmp_path, with_options=True)
    table, scaler = (
        of_kind(objects, "Deployment")["table"],
        of_kind(objects, "ScaledObject")["coach"],
    )
    pod = pod_of(table)
    del pod["spec"]["securityContext"]
    table["spec"]["replica"] = scaler["spec"]["maxReplicas"] = 2
    for wrong, why in (
        (pod, "violates PodSecurity"),
        (table, "unknown field"),
        (scaler, "unknown field"),
    ):
        done = await plane.try_kubectl("create", *STRICTLY, stdin=json.dumps(wrong))
        assert done.returncode
        assert why in done.stderr


@pytest.mark.parametrize("overlay", OVERLAYS)
async def test_only_these_may_reach_each_port(plane, tmp_path, overlay):
    objects = await rendered(overlay, tmp_path)
    text = yaml.safe_dump_all(of_kind(objects, "NetworkPolicy").values())
    filled_in = await plane.kubectl("apply", *STRICTLY, "--output=json", stdin=text)
    policies = json.loads(filled_in)["items"]
    pods = {n: pod_of(w) for n, w in of_kind(objects, *WORKLOADS).items()}
    labels = {name: pod["metadata"]["labels"] for name, pod in pods.items()} | {"anyone": None}
    reached_by = {
        f"{name} {port['name']}": callers
        for name, pod in pods.items()
        for port in pod["spec"]["containers"][0].get("ports", [])
        if (
            callers := {
                caller
                for caller in labels
                if allows(policies, labels[caller], labels[name], port["containerPort"])
            }
        )
    }
    storage = {"matchmaker", "table"} | ({"redis", "sentinel"} if "sentinel" in pods else set())
    assert reached_by == {
        "edge public": set(labels),
        "edge plain": set(labels),
        "edge metrics": {"prometheus"},
        "gateway http": {"edge"},
        "matchmaker grpc": {"edge", "gateway", "players", "table", "coach"},
        "table grpc": {"edge", "gateway", "players", "matchmaker", "coach"},
        "players grpc": {"edge", "gateway", "matchmaker", "table", "coach", "backup"},
        "postgres postgres": {"players"},
        "coach grpc": {"edge", "gateway", "table"},
        "prometheus http": {"grafana"},
        **{f"{service} metrics": {"prometheus"} for service in SERVICES},
        **{f"{name} {name}": storage for name in ("redis", "sentinel") if name in pods},
    }
    may_leave = {name for name in pods if allows(policies, labels[name], None, 6379)}
    assert may_leave == (set() if "redis" in pods else storage)
    may_call_out = {name for name in pods if allows(policies, labels[name], None, 443)}
    assert may_call_out == {"players", "edge", "prometheus"}
    upgrading = DEPLOY / "kubernetes" / "upgrade"
    more = await plane.kubectl(
        "apply", *STRICTLY, "--output=json", stdin=(upgrading / "network-policies.yaml").read_text()
    )
    migration = yaml.safe_load((upgrading / "pod.yaml").read_text())["metadata"]["labels"]
    meanwhile = policies + json.loads(more)["items"]
    stores = {name for name in labels if allows(meanwhile, migration, labels[name], 5432)}
    assert stores == {"redis", "sentinel", "postgres", "anyone"} & set(labels)
    solver, outside = (
        {"acme.cert-manager.io/http01-solver": "true"},
        Namespace({"bura-metrics": "allowed"}),
    )
    assert {name for name in labels if allows(policies, labels[name], solver, 8089)} == {"edge"}
    assert all(allows(policies, outside, labels[name], 9100) for name in (*SERVICES, "edge"))
    assert not allows(policies, outside, labels["table"], 50052)
    assert not allows(policies, Namespace({"name": "another"}), labels["table"], 9100)
    services = of_kind(objects, "Service").values()
    (public,) = [each["spec"] for each in services if "type" in each["spec"]]
    assert (
        port_number(pods["edge"]["spec"]["containers"][0], public["ports"][0]["targetPort"]) == 8443
    )


async def test_an_overlay_takes_a_site_folder_as_the_guide_says(tmp_path):
    overlay = shutil.copytree(DEPLOY / "kubernetes", tmp_path / "copy") / "overlays" / "small"
    assert bura("site", "init", overlay / "site").returncode == 0
    guide = (ROOT / "docs" / "hosting/branding.md").read_text()
    with (overlay / "kustomization.yaml").open("a") as file:
        file.write(re.search(r"```yaml\n(.*?)```", guide, re.S)[1])
    objects = list(yaml.safe_load_all(await output_of(tool("kustomize"), "build", overlay)))
    for name in ("gateway", "coach"):
        pod = pod_of(of_kind(objects, "Deployment")[name])["spec"]
        (mount,) = [m for m in pod["containers"][0]["volumeMounts"] if m["mountPath"] == "/site"]
        (volume,) = [each for each in pod["volumes"] if each["name"] == mount["name"]]
        files = of_kind(objects, "ConfigMap")[volume["configMap"]["name"]]["data"]
        assert files["words.en.json"] == (overlay / "site/words/en.json").read_text()
