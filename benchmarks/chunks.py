"""How much of IREE's own old test IR verifies on a build after `triage upgrade`.

python -m benchmarks.chunks GIT_DIR [BUILD [TAG...]]

GIT_DIR is a clone of IREE, bare or not. Its tests at each tag are split at `// -----`. Input-level
chunks are all of tests/e2e, and mid-level ones a fixed sample of the compiler's lit tests. Chunks
that expect an error or hold only comments are left out.
"""

import hashlib
import io
import re
import subprocess
import sys
import tarfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.config import load_settings
from bot.services import Services
from db.engine import connect
from db.runs import StoredRuns
from reproducers.builds import history
from reproducers.evaluate.session import Session
from reproducers.sandbox.job import Job
from rules.model import Release
from rules.tokens import tokenize

# No rule was written against the failures of these.
HELD_OUT_TAGS = (
    "candidate-20220817.238",
    "candidate-20221221.365",
    "candidate-20230419.494",
    "candidate-20230919.650",
    "candidate-20240129.785",
    "candidate-20240511.890",
    "candidate-20240907.1009",
    "v3.1.0",
    "v3.5.0",
    "v3.9.0",
)
COMPILER_DIR = "compiler/src/iree/compiler"
MID_AREAS = ("Codegen/SPIRV", "Codegen/Common", "Dialect/Flow", "Dialect/HAL")
CHUNKS_PER_AREA = 60

SEPARATOR = re.compile(r"^[ \t]*// -----[ \t]*\n", re.MULTILINE)
CODE_LINE = re.compile(r"^[ \t]*(?!//)\S", re.MULTILINE)
OP_NAME = re.compile(r'"?[a-z_]\w*\.[\w.-]+"?')


def read_files(git_dir: str, tag: str, root: str, folder: str = "") -> dict[str, str]:
    """The `.mlir` files of a folder at a tag, by their paths below `root`."""
    command = ["git", "-C", git_dir, "archive", tag, "--", f"{Path(root, folder)}/*.mlir"]
    archive = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        members = ((member.name, tar.extractfile(member)) for member in filter(tarfile.TarInfo.isfile, tar))
        return {str(Path(name).relative_to(root)): file.read().decode() for name, file in members if file}


def read_chunks(git_dir: str, tag: str, root: str, folder: str = "") -> dict[str, str]:
    return {
        f"{'-'.join(Path(path).with_suffix('').parts)}.{index:03}.mlir": chunk
        for path, text in read_files(git_dir, tag, root, folder).items()
        for index, chunk in enumerate(SEPARATOR.split(text))
        if CODE_LINE.search(chunk) and "expected-error" not in chunk
    }


def sample(chunks: dict[str, str], count: int) -> dict[str, str]:
    """The chunks whose names have the smallest hashes."""
    names = sorted(chunks, key=lambda name: hashlib.sha256(name.encode()).digest())
    return {name: chunks[name] for name in names[:count]}


def levels(git_dir: str, tag: str) -> dict[str, dict[str, str]]:
    mid: dict[str, str] = {}
    for area in MID_AREAS:
        mid |= sample(read_chunks(git_dir, tag, COMPILER_DIR, area), CHUNKS_PER_AREA)
    return {"input": read_chunks(git_dir, tag, "tests/e2e"), "mid": mid}


def ops_and_values(ir: str) -> tuple[int, set[str]]:
    tokens = [token for token in tokenize(ir) if token.kind not in ("space", "comment")]
    followers = [token.text for token in tokens[1:]]
    pairs = zip(tokens, [*followers, ""], strict=True)
    ops = sum(bool(OP_NAME.fullmatch(token.text)) and follower != "=" for token, follower in pairs)
    return ops, {token.text for token in tokens if token.kind == "value"}


def lost_something(before: str, after: str) -> bool:
    (old_ops, old_values), (new_ops, new_values) = ops_and_values(before), ops_and_values(after)
    return new_ops < old_ops or not old_values <= new_values


@contextmanager
def iree_session() -> Iterator[Session]:
    settings = load_settings(None)
    with Services(settings, StoredRuns(connect(settings.database_url))).session("iree") as session:
        yield session


def main(git_dir: str, name: str = "3.14.0", *tags: str) -> None:
    totals: dict[str, Counter[str]] = {"input": Counter(), "mid": Counter()}
    with iree_session() as session:
        build = history.named(session.source.releases, name)

        def verifies(ir: str) -> bool:
            job = Job(
                ("iree-opt", "--mlir-disable-threading", "in.mlir", "-o=/dev/null"), {"in.mlir": ir.encode()}
            )
            return session.runner.run(build, job).code == 0

        for tag in tags or HELD_OUT_TAGS:
            for level, chunks in levels(git_dir, tag).items():
                counts: Counter[str] = Counter()
                for ir in chunks.values():
                    upgraded = session.translator.translate(ir, (), Release("iree", name))
                    before, after = verifies(ir), verifies(upgraded.ir)
                    counts.update(
                        chunks=1,
                        before=before,
                        after=after,
                        lossy=after and any(rewrite.lossy for rewrite in upgraded.rewrites),
                        broken=before and not after,
                        dropped=upgraded.ir != ir and lost_something(ir, upgraded.ir),
                    )
                totals[level].update(counts)
                print(
                    f"{tag:24}{level:6}{counts['before']:4} ->{counts['after']:4} of {counts['chunks']}",
                    flush=True,
                )
    for level, counts in totals.items():
        before, after = (counts[key] / counts["chunks"] for key in ("before", "after"))
        print(
            f"{level}: {before:.1%} -> {after:.1%} of {counts['chunks']} chunks; "
            f"{counts['lossy']} with a lossy rule, {counts['broken']} broken, "
            f"{counts['dropped']} that lost an op or a value"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
