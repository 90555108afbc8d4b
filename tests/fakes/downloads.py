"""A download host on loopback: a package index, a find-links page, or any file."""

import hashlib
import io
import zipfile
from http.server import BaseHTTPRequestHandler

from tests.fakes.loopback import LoopbackServer


class Downloads(LoopbackServer):
    def __init__(self):
        super().__init__(_Handler)
        self.files = {}  # By path: bytes, or a function that returns them.
        self.cut = set()  # Paths whose download stops halfway.
        self.requests = []

    def list_wheels(self, page, wheels):
        """`wheels` maps file names to content. Hashes are given for those that are bytes."""
        links = []
        for name, content in wheels.items():
            self.files[f"/wheels/{name}"] = content
            fragment = f"#sha256={hashlib.sha256(content).hexdigest()}" if isinstance(content, bytes) else ""
            links.append(f'<a href="{self.url}/wheels/{name}{fragment}">{name}</a>')
        self.files[page] = "\n".join(links).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers.get("Authorization")))
        content = self.server.files.get(self.path)
        if content is None:
            self.send_error(404)
            return
        content = content() if callable(content) else content
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if self.path in self.server.cut else content)

    def log_message(self, *args):
        pass


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
