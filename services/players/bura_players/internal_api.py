"""How this service offers one of its gRPC services to the others."""

from google.protobuf.descriptor import FileDescriptor

from bura_serving.auth.tokens import Role
from bura_serving.calls.rpc import Api

MAX_MESSAGE_BYTES = 4 * 1024 * 1024


def internal_api(file: FileDescriptor, servicer: object) -> Api:
    [service] = file.services_by_name.values()
    return Api(service, servicer, Role.SERVICE, max_message_bytes=MAX_MESSAGE_BYTES)
