"""npm's oidc-provider on loopback, and a user who signs in at it."""

import hashlib
import json
import secrets
from urllib.parse import parse_qs

import httpx
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from joserfc.jwk import RSAKey

from bura_cli.hosting.children import free_port
from tests.support.processes import ROOT, Process

REDIRECT_URI = "https://bura.example/"


class Provider(Process):
    def __init__(self, folder, key=None):
        port = free_port()
        super().__init__([], folder / f"provider-{port}.log", port)
        self.issuer, self.key = f"http://{self.address}", key or RSAKey.generate_key(2048)

    def settings_as(self, name):
        return {
            "id": name,
            "name": name.title(),
            "issuer": self.issuer,
            "client_id": "bura",
            "client_secret": "only for: tests+",
            "app_client_ids": ["phone", "brief"],
        }

    async def start(self):
        program = ROOT / "clients" / "web" / "tests" / "provider.mjs"
        key = json.dumps(self.key.as_dict(private=True))
        self.command = ["node", program, self.port, REDIRECT_URI, key]
        return await super().start()

    async def rotate_keys(self):
        self.kill()
        self.key = RSAKey.generate_key(2048)
        await self.start()

    async def app_token(self, user, client="phone"):
        """An ID token as a mobile app gets it, and the secret behind its nonce."""
        secret, verifier = secrets.token_hex(16), secrets.token_hex(32)
        asking = {"client_id": client, "redirect_uri": REDIRECT_URI}
        query = asking | {
            "response_type": "code",
            "scope": "openid",
            "nonce": hashlib.sha256(secret.encode()).hexdigest(),
            "code_challenge": create_s256_code_challenge(verifier),
            "code_challenge_method": "S256",
        }
        answer = await sign_in_at(httpx.URL(f"{self.issuer}/auth", params=query), user)
        form = asking | {"code": parse_qs(answer)["code"][0], "code_verifier": verifier}
        async with httpx.AsyncClient(trust_env=False) as http:
            form["grant_type"] = "authorization_code"
            tokens = await http.post(f"{self.issuer}/token", data=form)
        return tokens.json()["id_token"], secret


async def sign_in_at(url, user):
    """As a browser would, up to the redirect back, whose query it returns."""
    async with httpx.AsyncClient(trust_env=False) as http:
        form = (await http.get(url)).next_request.url
        back = await http.send((await http.post(form, data={"user": user})).next_request)
    assert back.headers["location"].startswith(REDIRECT_URI)
    return back.next_request.url.query.decode()
