"""Serving TLS, and trusting it between services."""

import ssl
from pathlib import Path

import grpc
import structlog

from bura_serving.errors import CannotStart
from bura_serving.settings import ListenSettings

log = structlog.get_logger()


def server_credentials(settings: ListenSettings) -> grpc.ServerCredentials | None:
    """The files are read again when they change, so a renewed certificate needs no restart."""
    certificate, key = settings.tls_cert, settings.tls_key
    if not certificate and not key:
        return None
    if not certificate or not key:
        raise CannotStart("To serve TLS, set both BURA_TLS_CERT and BURA_TLS_KEY.")
    try:
        loaded = _read_pair(certificate, key)
    except OSError:
        raise CannotStart(
            f"{certificate} and {key} are not a PEM certificate and its key."
        ) from None

    def renewed() -> grpc.ServerCertificateConfiguration | None:
        nonlocal loaded
        try:
            if certificate.read_bytes() == loaded[1]:
                return None
            loaded = _read_pair(certificate, key)
        except OSError:
            log.warning("the new certificate is unreadable, so the old one stays in use")
            return None
        return grpc.ssl_server_certificate_configuration([loaded])

    return grpc.dynamic_ssl_server_credentials(
        grpc.ssl_server_certificate_configuration([loaded]),
        renewed,  # type: ignore[arg-type]
    )


def peer_credentials(settings: ListenSettings) -> grpc.ChannelCredentials | None:
    return grpc.ssl_channel_credentials(settings.peer_ca.read_bytes()) if settings.peer_ca else None


def _read_pair(certificate: Path, key: Path) -> tuple[bytes, bytes]:
    # gRPC would only say that it failed to bind.
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    return key.read_bytes(), certificate.read_bytes()
