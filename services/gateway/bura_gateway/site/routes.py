"""Which path serves what."""

import json

from starlette.routing import Route

from bura_gateway.site.assets import Assets
from bura_gateway.site.descriptions import manifest
from bura_gateway.site.documents import Documents
from bura_gateway.site.files import File, built_files
from bura_site.site import Site


def site_routes(site: Site, has_console: bool) -> list[Route]:
    built, assets = built_files(), Assets(site)
    documents = Documents(site, assets, built)
    made = [
        *assets.files,
        File("manifest.webmanifest", json.dumps(manifest(site, assets)).encode()),
    ]
    files = built | {file.path: file for file in made}
    files["release"] = File("release.txt", documents.release.encode())
    if console := files.pop("console.html", None):
        files["console"] = console
    endpoints = {
        "": documents.table,
        **{path: file.serve for path, file in files.items()},
        "index.html": documents.table,
        "offline": documents.offline,
        **dict.fromkeys(site.pages, documents.page),
    }
    hidden = () if has_console else [path for path in files if path.startswith("console")]
    return [Route(f"/{path}", each) for path, each in endpoints.items() if path not in hidden]
