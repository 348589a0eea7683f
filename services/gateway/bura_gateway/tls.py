"""Serving HTTPS, from the same settings as the other services' TLS."""

import ssl
from pathlib import Path

import structlog

from bura_serving.auth.tls import server_credentials
from bura_serving.settings import ListenSettings

log = structlog.get_logger()


def https_context(settings: ListenSettings) -> ssl.SSLContext | None:
    """The files are read again when they change, so a renewed certificate needs no restart."""
    server_credentials(settings)  # It refuses a missing or mismatched file, and says which.
    certificate, key = settings.tls_cert, settings.tls_key
    if not certificate or not key:
        return None
    loaded = certificate.read_bytes()
    first = current = _context(certificate, key)

    def use_latest(connection: ssl.SSLObject, *_: object) -> None:
        nonlocal loaded, current
        try:
            if (found := certificate.read_bytes()) != loaded:
                current, loaded = _context(certificate, key), found
        except OSError:
            log.warning("the new certificate is unreadable, so the old one stays in use")
        connection.context = current

    first.sni_callback = use_latest
    return first


def _context(certificate: Path, key: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key, password="")
    return context
