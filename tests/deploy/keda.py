"""A definition of KEDA's ScaledObject for the API server, from the schema that make fetched."""

import json

from tests.deploy.tools import TOOLS


def scaled_object_definition():
    schema = json.loads((TOOLS / "keda" / "scaled-object.json").read_text())
    whole = {"type": "object", "properties": {"spec": _structural(schema, schema["$defs"])}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "scaledobjects.keda.sh"},
        "spec": {
            "group": "keda.sh",
            "scope": "Namespaced",
            "names": {"kind": "ScaledObject", "plural": "scaledobjects"},
            "versions": [
                {
                    "name": "v1alpha1",
                    "served": True,
                    "storage": True,
                    "schema": {"openAPIV3Schema": whole},
                }
            ],
        },
    }


def _structural(schema, definitions):
    """Kubernetes takes no references, and no choice between a type and null."""
    if "anyOf" in schema:
        return _structural(schema["anyOf"][0], definitions)
    if "$ref" in schema:
        return _structural(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    kept = {key: schema[key] for key in ("type", "required", "enum") if key in schema}
    for key in schema.keys() & {"items", "additionalProperties"}:
        kept[key] = _structural(schema[key], definitions)
    if fields := schema.get("properties"):
        kept["properties"] = {name: _structural(each, definitions) for name, each in fields.items()}
    return kept
