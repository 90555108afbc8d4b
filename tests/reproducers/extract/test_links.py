import base64
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from urllib.parse import quote

import prison
import pytest
from lzstring import LZString

from reproducers.extract import limits
from reproducers.model import LinkError, Reason
from tests.fakes.downloads import zipped
from tests.reproducers.extract.threads import COMPILE, ERROR, IR, LLVM, OTHER_IR, RUN, fence, report, spelt

ATTACHED = "https://github.com/user-attachments/files/1/repro.zip"
GIST = "0123456789abcdef0123456789abcdef"


def serving(pages):
    def fetch(url):
        if url not in pages:
            raise LinkError("the server answered 404 Not Found")
        return pages[url] if isinstance(pages[url], bytes) else pages[url].encode()

    return fetch


def tarred(name, content):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        link, entry = tarfile.TarInfo("link.mlir"), tarfile.TarInfo(name)
        link.type, link.linkname, entry.size = tarfile.SYMTYPE, "elsewhere", len(content)
        archive.addfile(link)
        archive.addfile(entry, io.BytesIO(content))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("link", "pages"),
    [
        (
            f"https://gist.github.com/me/{GIST}#file-a-mlir",
            {f"https://api.github.com/gists/{GIST}": json.dumps({"files": {"a.mlir": {"content": IR}}})},
        ),
        (
            f"https://gist.github.com/{GIST}",
            {
                f"https://api.github.com/gists/{GIST}": json.dumps(
                    {"files": {"a.mlir": {"truncated": True, "raw_url": "https://raw/a"}}}
                ),
                "https://raw/a": IR,
            },
        ),
        (
            "https://github.com/o/r/blob/release/1/t/a.mlir#L3",
            {"https://raw.githubusercontent.com/o/r/release/1/t/a.mlir": IR},
        ),
        (
            "[a](https://github.com/o/r/files/1/a.txt)",
            {"https://github.com/o/r/files/1/a.txt": IR.replace("\n", "\r\n")},
        ),
        ("gs://bucket/a.mlir.", {"https://storage.googleapis.com/bucket/a.mlir": IR}),
        (ATTACHED, {ATTACHED: zipped({"d/a.mlir": IR, "__MACOSX/._a.mlir": OTHER_IR, "a.vmfb": b"\0"})}),
        (ATTACHED, {ATTACHED: zipped({"a.tar.gz": tarred("../a.mlir", IR.encode())})}),
        (ATTACHED, {ATTACHED: gzip.compress(IR.encode())}),
        (ATTACHED, {ATTACHED: lzma.compress(IR.encode())}),
    ],
)
def test_ir_behind_a_link(link, pages):
    found = report(f"The input is at {link}{fence(ERROR)}", fetch=serving(pages))
    assert ([candidate.ir for candidate in found.readings], found.broken_links) == ([IR], ())


STATE = json.dumps(
    {
        "sessions": [
            {"language": "mlir", "source": IR, "compilers": [{"id": "mliropt1600", "options": "--cse"}]}
        ]
    }
)


EDITOR = {"h": "codeEditor", "i": {"j": 1, "lang": "mlir", "source": IR}}
COMPILER = {"h": "compiler", "i": {"compiler": "mliropttrunk", "options": "--cse", "source": 1}}
LAYOUT = quote(prison.dumps({"g": [{"g": [EDITOR, COMPILER]}], "version": 4})[1:-1], safe="!(),:'")


@pytest.mark.parametrize(
    "link",
    [
        "godbolt.org/z/abc",
        "godbo.lt/z/abc",
        "mlir.godbolt.org/z/abc/code/1",
        "godbolt.org/clientstate/" + base64.urlsafe_b64encode(STATE.encode()).decode(),
        f"godbolt.org/#{LAYOUT}",
        f"godbolt.org/#z:{quote(LZString.compressToBase64(LAYOUT), safe='')}",
    ],
    ids=lambda link: link[:20],
)
def test_compiler_explorer_gives_the_command_too(link):
    fetch = serving({"https://godbolt.org/api/shortlinkinfo/abc": STATE})
    [candidate] = report(f"It crashes: https://{link}", repo=LLVM, fetch=fetch).readings
    assert (candidate.ir.startswith(IR), spelt(candidate)) == (True, "mlir-opt --cse")


def test_a_command_may_name_a_test_of_the_repository():
    path = "mlir/test/Transforms/cse.mlir"
    fetch = serving({f"https://raw.githubusercontent.com/{LLVM}/HEAD/{path}": IR})
    [reading] = report(f"This crashes:{fence(f'mlir-opt ../{path} -cse')}", repo=LLVM, fetch=fetch).readings
    assert (reading.ir.strip(), spelt(reading)) == (IR, "mlir-opt -cse")


def test_an_archive_gives_bytecode_commands_and_inputs():
    script = f"{COMPILE}\n{RUN.replace('3xf32=1,2,3', '@in/x.npy')} --expected_output=@y.npy"
    files = {"a.mlirbc": b"ML\xefR1", "run.sh": script, "in/x.npy": b"x", "y.npy": b"y", "unused.npy": b"z"}
    [candidate] = report(f"Wrong results: {ATTACHED}", fetch=serving({ATTACHED: zipped(files)})).readings
    assert (candidate.bytecode, candidate.files) == (b"ML\xefR1", {"x.npy": b"x", "y.npy": b"y"})
    assert (candidate.commands[-1].values("input"), candidate.expectation.values) == (["@x.npy"], ("@y.npy",))


def test_of_several_files_the_one_that_the_command_reads_comes_first():
    fetch = serving({ATTACHED: zipped({"good.mlir": OTHER_IR, "a.mlir": IR})})
    assert report(f"{ATTACHED}{fence(COMPILE)}{fence(ERROR)}", fetch=fetch).readings[0].ir == IR


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (None, "404"),
        (zipped({"a.mlir": IR})[:-30], "cannot be opened"),
        (gzip.compress(IR.encode())[:-10], "cannot be opened"),
        (zipped({"a.gz": gzip.compress(b" " * 2 * limits.MB)}), "when unpacked"),
        (zipped({f"{n}.txt": "" for n in range(limits.ARCHIVE_MEMBERS + 1)}), "more than 1000 files"),
        (zipped({"a.mlir": IR}, zipfile.ZIP_BZIP2), "not compressed with deflate"),
    ],
    ids=["dead", "cut zip", "cut gzip", "bomb", "many", "bzip2"],
)
def test_a_broken_link_is_named(content, problem, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MB)
    found = report(f"{ATTACHED}{fence(ERROR)}", fetch=serving({ATTACHED: content} if content else {}))
    [link] = found.broken_links
    assert (found.reason, link.url, problem in link.problem) == (Reason.LINK_NOT_FETCHED, ATTACHED, True)


def test_offline_only_links_that_look_like_reproducers_are_named():
    others = "https://iree.dev/guides https://github.com/o/r/blob/main/a.cpp https://github.com/o/r/pull/1"
    found = report(f"{others} {ATTACHED} {ATTACHED}{fence(ERROR)}")
    assert [(link.url, link.problem) for link in found.broken_links] == [
        (ATTACHED, "not fetched: needs --online")
    ]


def test_only_so_many_links_are_followed():
    asked = []
    found = report(
        " ".join(f"https://host/{n}.mlir" for n in range(50)), fetch=lambda url: asked.append(url) or b""
    )
    assert (len(asked), len(found.broken_links)) == (limits.LINKS, 1)


def test_a_gist_of_many_large_files_is_refused_before_any_is_fetched():
    files = {
        f"{n}.mlir": {"truncated": True, "raw_url": f"https://host/{n}"} for n in range(limits.LINKS + 1)
    }
    fetch = serving({f"https://api.github.com/gists/{GIST}": json.dumps({"files": files})})
    [link] = report(f"https://gist.github.com/me/{GIST}{fence(ERROR)}", fetch=fetch).broken_links
    assert f"more than {limits.LINKS} large files" in link.problem
