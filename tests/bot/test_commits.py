"""Suspects from a real git server on loopback, and from an API that serves the same commits."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, urlsplit

import pytest

from bot.commits import clone_url, suspects
from bot.config import GitHubSettings, Settings
from reproducers.model import Edge, Post, Thread
from rules.signatures import classify
from tests.fakes.loopback import LoopbackServer

REPO = "iree-org/iree"
THREAD = Thread("Does not compile", (Post(""),), REPO, 77)
SIGNATURE = classify("error: 'linalg.vecmat' op should not remain after vectorization")
OLD_LLVM, NEW_LLVM = "a" * 40, "b" * 40


class Host(LoopbackServer):
    def __init__(self, root):
        super().__init__(Handler)
        self.root, self.requests, self.serves = root, [], {"git", "api"}
        self.clock = 1_700_000_000
        self.work = root / f"{REPO}.git"
        self.work.mkdir(parents=True)
        self.git("init", "-q")
        self.git("config", "uploadpack.allowFilter", "true")

    def git(self, *arguments):
        identity = ("-c", "user.name=A", "-c", "user.email=a@example.com")
        return subprocess.check_output(["git", "-C", self.work, *identity, *arguments], text=True).strip()

    def commit(self, message, path, text):
        if path.startswith("third_party"):
            self.git("update-index", "--add", "--cacheinfo", f"160000,{text},{path}")
        else:
            (self.work / path).parent.mkdir(parents=True, exist_ok=True)
            (self.work / path).write_text(text)
            self.git("add", path)
        self.clock += 60
        os.environ["GIT_COMMITTER_DATE"] = f"{self.clock} +0000"
        self.git("commit", "-qm", message)
        del os.environ["GIT_COMMITTER_DATE"]
        return self.git("rev-parse", "HEAD")

    def described(self, sha):
        date, message = self.git("log", "-1", "--format=%cI %B", sha).split(" ", 1)
        return {"sha": sha, "commit": {"message": message, "committer": {"date": date}}}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        kind = "api" if url.path.startswith("/repos/") else "git"
        self.server.requests.append(kind)
        if kind not in self.server.serves:
            self.send_error(404)
        else:
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + getattr(self, kind)(url))

    def do_POST(self):
        self.do_GET()

    def git(self, url):
        request = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "PATH_INFO": url.path,
            "QUERY_STRING": url.query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        return subprocess.run(["git", "http-backend"], env=request, input=body, capture_output=True).stdout

    def api(self, url):
        host, (action, target) = self.server, url.path.split("/")[-2:]
        query = {name: value for name, [value] in parse_qs(url.query).items()}
        if action == "trees":
            reply = {
                "tree": [
                    {"path": path} for path in host.git("ls-tree", "-r", "--name-only", target).splitlines()
                ]
            }
        elif target == "commits":
            reply = [
                host.described(sha) for sha in host.git("rev-list", query["sha"], "--", query["path"]).split()
            ]
        elif action == "compare":
            shas = host.git("rev-list", "--reverse", target.replace("...", "..")).split()
            start = (int(query["page"]) - 1) * 4  # Small pages, so that there are several.
            reply = {
                "total_commits": len(shas),
                "merge_base_commit": host.described(host.git("merge-base", *target.split("..."))),
                "commits": [host.described(sha) for sha in shas[start : start + 4]],
            }
        else:
            file = {
                "filename": host.git("show", "--format=", "--name-only", target),
                "patch": host.git("show", "--format=", target),
            }
            reply = host.described(target) | {"files": [file]}
        return b"Content-Type: application/json\r\n\r\n" + json.dumps(reply).encode()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Host(tmp_path_factory.mktemp("host")) as host:
        host.commit("Start", "third_party/llvm-project", OLD_LLVM)
        host.commit("Check", "Check.cpp", 'emitOpError("should not remain after vectorization");\n')
        host.commit("Add it", "mlir/lib/Transforms/Vectorization.cpp", "int a;\n")
        host.git("tag", "v1")
        host.nearby = host.commit(
            "Handle one more shape", "mlir/lib/Transforms/Vectorization.cpp", "int b;\n"
        )
        for number in range(6):
            host.commit("Tidy up", f"Other{number}.cpp", "int a;\n")
        host.bump = host.commit("Integrate LLVM for vecmat", "third_party/llvm-project", NEW_LLVM)
        host.emitter = host.commit("Reword", "Check.cpp", "return;\n")
        host.fix = host.commit(
            "Generalize more ops (#80)\n\nFixes #77", "Named ops.cpp", "isa<VecmatOp>(op)\n"
        )
        yield host


@pytest.fixture
def host(served):
    served.requests.clear()
    served.serves = {"git", "api"}
    return served


@pytest.fixture
def ask(host, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "token")
    settings = Settings(cache_dir=str(tmp_path), github=GitHubSettings(api_url=host.url))
    edge = Edge("fixed", ("1.0", "2.0"), REPO, ("v1", host.fix))
    return lambda **changes: suspects(settings, replace(edge, **changes), THREAD, SIGNATURE, "", ())


def test_a_clone_gives_suspects_with_their_evidence(host, ask):
    fix, emitter, bump = ask()
    assert (fix.commit, fix.title) == (host.fix, "Generalize more ops")
    assert fix.evidence[:2] == ("refers to this issue", "the op linalg.vecmat in its diff")
    assert (emitter.commit, emitter.evidence[0]) == (host.emitter, "changes Check.cpp, which emits the error")
    assert (bump.commit, bump.llvm_range) == (host.bump, (OLD_LLVM, NEW_LLVM))
    assert set(host.requests) == {"git"}


def test_the_clone_is_shared_and_kept(host, ask):
    with ThreadPoolExecutor(3) as pool:
        answers = set(pool.map(lambda _: ask(), range(3)))
    assert "api" not in host.requests
    host.requests.clear()
    assert answers == {ask()} and not host.requests
    assert [suspect.commit for suspect in ask(commits=(host.bump, host.emitter))] == [host.emitter]


def test_the_api_stands_in_for_a_clone(host, ask):
    host.serves = {"api"}
    found = {suspect.commit: suspect for suspect in ask()}
    assert next(iter(found)) == host.fix
    assert found[host.bump].llvm_range == (OLD_LLVM, NEW_LLVM)


def test_llvm_is_never_cloned_and_a_long_range_is_searched_by_its_files(host, ask, monkeypatch):
    monkeypatch.setattr("bot.commits.api.MAX_COMMITS", 5)
    monkeypatch.setattr("bot.commits.api.PAGE_SIZE", 4)
    [suspect] = ask(repo="llvm/llvm-project")
    assert (suspect.commit, suspect.evidence[0]) == (
        host.nearby,
        "changes Vectorization.cpp, which the report points at",
    )
    assert set(host.requests) == {"api"}
    assert len(host.requests) <= 10


def test_without_history_there_are_no_suspects_until_it_is_back(host, ask):
    host.serves = set()
    assert ask() == ()
    host.serves = {"git"}
    assert ask()[0].commit == host.fix


@pytest.mark.parametrize(
    "changes", [{"commits": ("", "v1")}, {"commits": ("--all", "v1")}, {"repo": "../iree"}]
)
def test_what_is_no_name_goes_nowhere(host, ask, changes):
    assert ask(**changes) == () and not host.requests


def test_git_is_served_beside_the_api():
    assert clone_url("https://api.github.com", REPO) == "https://github.com/iree-org/iree.git"
    assert clone_url("https://git.example.com/api/v3", REPO) == "https://git.example.com/iree-org/iree.git"
