"""Redis as a provider runs it: behind a private CA, with a user who is denied @admin."""

from contextlib import asynccontextmanager
from datetime import datetime
from ipaddress import ip_address

import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_pem_private_key,
)

from tests.support.redis_servers import Single

_USER = "user bura on >only-for-tests ~bura:* &bura:* +@all -@admin"


class Managed(Single):
    @property
    def url(self):
        primary = self.nodes[0].address
        return f"rediss://bura:only-for-tests@{primary}?ssl_ca_certs={self.ca}"

    async def start(self):
        primary = await self._add_node()
        for _ in range(self.replicas):
            await self.add_replica_of(primary)
        await self.settled()

    async def add_replica_of(self, primary):
        await self._add_node(f"replicaof 127.0.0.1 {primary.port}")

    def issue_like_memorystore(self):
        """A certificate with no Authority Key Identifier, which Python 3.13 refuses."""
        own, key = (
            x509.Name.from_rfc4514_string("CN=redis"),
            ec.generate_private_key(ec.SECP256R1()),
        )
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca)
        issuer = x509.load_pem_x509_certificate(authority.cert_pem.bytes())
        valid = issuer.not_valid_before_utc.replace(tzinfo=None), datetime(2049, 1, 1)
        certificate = (
            x509.CertificateBuilder(issuer.subject, own, key.public_key(), 1, *valid)
            .add_extension(
                x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False
            )
            .sign(load_pem_private_key(authority.private_key_pem.bytes(), None), hashes.SHA256())
        )
        private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        (self.folder / "server.pem").write_bytes(private + certificate.public_bytes(Encoding.PEM))

    async def denials(self):
        return await self.nodes[0].do("ACL", "LOG")


@asynccontextmanager
async def managed_redis(folder, replicas=0, settings=(), like_memorystore=False):
    redis = Managed(folder, tls=True, settings=[_USER, *settings])
    redis.replicas = replicas
    if like_memorystore:
        redis.issue_like_memorystore()
    try:
        await redis.start()
        yield redis
    finally:
        redis.stop()
