"""An overlay as kustomize builds it."""

import shutil

import yaml

from tests.deploy.tools import DEPLOY, output_of, tool


async def rendered(overlay, folder, with_options=False, database="postgres"):
    shutil.copytree(DEPLOY / "kubernetes", folder, dirs_exist_ok=True)
    file = folder / "overlays" / overlay / "kustomization.yaml"
    file.write_text(file.read_text().replace("components/postgres", f"components/{database}"))
    if with_options:
        file.write_text(file.read_text().replace("# - ../../components/", "- ../../components/"))
    return list(yaml.safe_load_all(await output_of(tool("kustomize"), "build", file.parent)))


def of_kind(objects, *kinds):
    return {each["metadata"]["name"]: each for each in objects if each["kind"] in kinds}
