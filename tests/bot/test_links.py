import ipaddress
import ssl
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from bot import links
from bot.config import GitHubSettings, Settings
from reproducers.model import InfrastructureError, LinkError
from tests.fakes.loopback import LoopbackServer

GIST = "https://api.github.com/gists/abc123"


class Site(LoopbackServer):
    """Answers each path with a status, headers and a body, and notes the token of each request."""

    def __init__(self, certificate=None):
        super().__init__(Page)
        self.pages, self.tokens = {}, []
        if certificate:
            self.url = f"https://{self.host}"
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)


class Page(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.tokens.append(self.headers["Authorization"])
        status, headers, body = self.server.pages.get(self.path, (404, {}, b""))
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test")])
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    pem = serialization.Encoding.PEM
    path = tmp_path / "site.pem"
    path.write_bytes(
        builder.add_extension(address, False).sign(key, hashes.SHA256()).public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(path))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("GITHUB_TOKEN", "secret")
    return path


@pytest.fixture
def site(certificate):
    with Site(certificate) as site:
        yield site


@pytest.fixture
def stranger(certificate):
    with Site(certificate) as site:
        yield site


@pytest.fixture
def api():
    with Site() as site:
        yield site


@pytest.fixture
def fetch(site, api):
    return links.LinkFetcher(Settings(link_hosts=(site.host,), github=GitHubSettings(api_url=api.url)))


def test_a_redirect_is_followed_without_the_token(site, fetch):
    site.pages = {"/a": (302, {"Location": "/b"}, b""), "/b": (200, {}, b"IR")}
    assert (fetch(f"{site.url}/a"), site.tokens) == (b"IR", [None, None])


def test_other_hosts_and_plain_http_are_refused_also_after_a_redirect(site, stranger, api, fetch):
    refused = (
        stranger.url,
        f"https://{site.host}@{stranger.host}/",
        f"{api.url}/gists/abc123",
        f"http://{site.host}/",
    )
    for url in refused:
        site.pages = {"/a": (302, {"Location": url}, b"")}
        for link in (url, f"{site.url}/a"):
            with pytest.raises(LinkError, match="refused"):
                fetch(link)
    assert stranger.tokens == api.tokens == []


def test_the_token_goes_to_the_api_alone(site, api, fetch):
    api.pages = {"/gists/abc123": (302, {"Location": f"{site.url}/b"}, b"")}
    site.pages = {"/b": (200, {}, b"{}")}
    assert (fetch(GIST), api.tokens, site.tokens) == (b"{}", ["Bearer secret"], [None])


def test_a_gist_that_the_token_may_not_read_is_asked_for_without_it(api, fetch):
    api.pages = {"/gists/abc123": (403, {}, b"")}
    with pytest.raises(LinkError, match="403"):
        fetch(GIST)
    assert api.tokens == ["Bearer secret", None]


def test_nothing_else_of_the_api_can_be_reached(api, fetch):
    with pytest.raises(LinkError, match="refused"):
        fetch(f"{GIST}/../../repos/o/private")
    assert api.tokens == []


@pytest.mark.parametrize(
    ("page", "error", "message"),
    [
        ((404, {}, b""), LinkError, "404"),
        ((302, {"Location": "/a"}, b""), LinkError, "redirects"),
        ((200, {"Content-Length": "999999999"}, b""), LinkError, "larger than"),
        ((200, {}, b"x" * 2000), LinkError, "larger than"),
        ((200, {"Content-Length": "100"}, b"cut"), InfrastructureError, "could not download"),
        ((503, {}, b""), InfrastructureError, "503"),
        ((403, {"x-ratelimit-remaining": "0"}, b""), InfrastructureError, "403"),
    ],
)
def test_what_a_retry_may_mend_is_a_fault(site, fetch, monkeypatch, page, error, message):
    monkeypatch.setattr(links, "DOWNLOAD_BYTES", 1000)
    site.pages = {"/a": page}
    with pytest.raises(error, match=message):
        fetch(f"{site.url}/a")
