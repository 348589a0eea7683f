"""Writes docs/building/api-reference.md from proto/. With --check, only checks that it is fresh."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from google.protobuf import descriptor_pb2 as proto

ROOT = Path(__file__).resolve().parents[1]
PROTOS = ROOT / "proto"
REFERENCE = ROOT / "docs" / "building/api-reference.md"
PACKAGE = ".bura.v1."
READING_ORDER = ["account", "matchmaker", "invitation", "table", "game", "coach", "standings"]

OPENING = """# API reference

<!-- Generated from proto/ by scripts/generate_reference.py. Do not edit. -->

Every call and message of the package `bura.v1`. Start with [Writing a client](writing-a-client.md);
[the API page](api.md) lists the refusals and limits. In JSON, field names are in lowerCamelCase,
enum values go by name, bytes are base64, and a field at its zero value is left out.
"""

File = proto.FileDescriptorProto


def compiled() -> list[File]:
    sources = sorted(map(str, (PROTOS / "bura" / "v1").glob("*.proto")))
    with tempfile.NamedTemporaryFile() as output:
        options = [f"-I{PROTOS}", "--include_source_info", f"--descriptor_set_out={output.name}"]
        subprocess.run([sys.executable, "-m", "grpc_tools.protoc", *options, *sources], check=True)
        files = proto.FileDescriptorSet.FromString(output.read()).file
    order = {f"bura/v1/{name}.proto": place for place, name in enumerate(READING_ORDER)}
    return sorted(files, key=lambda file: (order.get(file.name, len(order)), file.name))


def link(type_name: str) -> str:
    if not type_name.startswith(PACKAGE):
        return f"`{type_name[1:]}`"
    name = type_name.removeprefix(PACKAGE)
    return f"[{name}](#{name.lower()})"


def type_of(field: proto.FieldDescriptorProto) -> str:
    scalar = field.Type.Name(field.type).removeprefix("TYPE_").lower()
    return link(field.type_name) if field.type_name else scalar


class Chapter:
    """One file. A comment is found by the field numbers that lead to what it describes."""

    def __init__(self, file: File) -> None:
        self.file = file
        self._comments = {
            tuple(place.path): place.leading_comments for place in file.source_code_info.location
        }

    def lines(self) -> Iterator[str]:
        yield f"## {Path(self.file.name).name}\n"
        for index, service in enumerate(self.file.service):
            yield from self._service(service, (File.SERVICE_FIELD_NUMBER, index))
        for index, message in enumerate(self.file.message_type):
            yield from self._message(message, (File.MESSAGE_TYPE_FIELD_NUMBER, index))
        for index, enum in enumerate(self.file.enum_type):
            yield from self._enum(enum, (File.ENUM_TYPE_FIELD_NUMBER, index))

    def _prose(self, *path: int) -> str:
        paragraphs = self._comments.get(path, "").split("\n\n")
        return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)

    def _cell(self, *path: int) -> str:
        return " ".join(self._prose(*path).split()).replace("|", "\\|")

    def _service(self, service: proto.ServiceDescriptorProto, at: tuple[int, int]) -> Iterator[str]:
        yield f"### {service.name}\n\n{self._prose(*at)}\n"
        for index, method in enumerate(service.method):
            request = "a stream of " * method.client_streaming + link(method.input_type)
            response = "a stream of " * method.server_streaming + link(method.output_type)
            only = " (gRPC or WebSocket)" * method.client_streaming
            only += " (gRPC only)" * (service.name == "AdminService")
            yield f"#### {method.name}\n"
            yield f"{request} → {response}{only}\n"
            yield f"{self._prose(*at, service.METHOD_FIELD_NUMBER, index)}\n"

    def _message(self, message: proto.DescriptorProto, at: tuple[int, int]) -> Iterator[str]:
        maps = {each.name: each.field for each in message.nested_type if each.options.map_entry}
        if len(maps) < len(message.nested_type) or message.enum_type:
            sys.exit(f"{message.name} has a nested type, which this script cannot show.")
        yield f"### {message.name}\n\n{self._prose(*at)}\n"
        if not message.field:
            return
        yield "| field | type | meaning |\n|---|---|---|"
        for index, field in enumerate(message.field):
            kind = type_of(field)
            if entry := maps.get(field.type_name.rpartition(".")[2]):
                kind = f"map of {type_of(entry[0])} to {type_of(entry[1])}"
            elif field.label == field.LABEL_REPEATED:
                kind = f"list of {kind}"
            elif field.proto3_optional:
                kind = f"optional {kind}"
            elif field.HasField("oneof_index"):
                kind = f"{kind}, one of `{message.oneof_decl[field.oneof_index].name}`"
            meaning = self._cell(*at, message.FIELD_FIELD_NUMBER, index)
            yield f"| `{field.name}` | {kind} | {meaning} |"
        yield ""

    def _enum(self, enum: proto.EnumDescriptorProto, at: tuple[int, int]) -> Iterator[str]:
        yield f"### {enum.name}\n\n{self._prose(*at)}\n"
        yield "| value | number | meaning |\n|---|---|---|"
        for index, value in enumerate(enum.value):
            meaning = self._cell(*at, enum.VALUE_FIELD_NUMBER, index)
            yield f"| `{value.name}` | {value.number} | {meaning} |"
        yield ""


def reference() -> str:
    files = compiled()
    lines = [OPENING, "| service | calls |\n|---|---|"]
    for service in (service for file in files for service in file.service):
        calls = ", ".join(link(PACKAGE + method.name) for method in service.method)
        lines.append(f"| {link(PACKAGE + service.name)} | {calls} |")
    lines.append("")
    return "\n".join(lines + [line for file in files for line in Chapter(file).lines()])


def main() -> None:
    if "--check" not in sys.argv:
        REFERENCE.write_text(reference(), encoding="utf-8")
    elif REFERENCE.read_text(encoding="utf-8") != reference():
        sys.exit("docs/building/api-reference.md is out of date. Run: make web")


if __name__ == "__main__":
    main()
