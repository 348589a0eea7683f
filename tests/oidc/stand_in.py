"""An HTTP server on loopback that answers in the place of any provider's hosts."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        answer = self.server.answers.get(f"https://{self.headers['host']}{self.path}")
        self.send_response(200 if answer else 404)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def do_POST(self):
        self.server.last_form = self.rfile.read(int(self.headers["content-length"])).decode()
        self.do_GET()


class _ToLoopback(httpx.AsyncHTTPTransport):
    def __init__(self, port):
        super().__init__(verify=False)  # It never speaks TLS, and loading authorities is slow.
        self._port = port

    async def handle_async_request(self, request):
        request.url = request.url.copy_with(scheme="http", host="127.0.0.1", port=self._port)
        return await super().handle_async_request(request)


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answers, self.last_form = {}, ""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def transport(self):
        return _ToLoopback(self.server_port)
