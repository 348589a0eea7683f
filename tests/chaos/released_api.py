"""Messages as the last release sends them: without the fields that were added since."""

from functools import cache

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.message_factory import GetMessages

from tests.support.processes import ROOT


@cache
def _released_classes():
    baseline = FileDescriptorSet.FromString((ROOT / "proto/baselines/0.1.0.binpb").read_bytes())
    return GetMessages(baseline.file)


def as_released(message):
    older = _released_classes()[message.DESCRIPTOR.full_name].FromString(
        message.SerializeToString()
    )
    older.DiscardUnknownFields()
    return type(message).FromString(older.SerializeToString())
