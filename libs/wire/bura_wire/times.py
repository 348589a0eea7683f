"""Unix times, to messages."""

from google.protobuf.timestamp_pb2 import Timestamp


def time_to_proto(seconds_since_1970: float) -> Timestamp:
    """To the millisecond."""
    message = Timestamp()
    message.FromMilliseconds(round(seconds_since_1970 * 1000))
    return message
