"""Looks for false claims in variants of the measured cases.

    python -m benchmarks.variants [--count N] [--seed N]

Two in three variants keep a case's meaning, and are graded against its measured history. The others are
controls, which show no bug: a case's program with another's error or with invented values, or a correct
program with an invented complaint. Two crashes are never crossed, since builds without symbols or
assertions cannot tell them apart. Exits 1 if any claim is false.
"""

import argparse
import json
import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path

import msgspec

from benchmarks import score
from bot.config import load_settings
from bot.triager import Options, Triager
from db.engine import connect
from reproducers.export.shell import command_line
from reproducers.extract import read_report
from reproducers.extract.files import read_file
from reproducers.model import Kind, Post, Reading, Thread
from rules import signatures
from rules.toolchains import TOOLCHAINS

TESTS = Path(__file__).parent.parent / "tests"
NO_CLAIM = {"status": "inconclusive", "kind": "any", "introduced": None, "fixed": None}
FENCE = re.compile(r"```[\w+]*\r?\n(.*?)```", re.DOTALL)
HELPER = "func.func private @helper(%a: i32) -> i32 {\n  return %a : i32\n}\n"
ADD = """func.func @add(%x: tensor<3xf32>, %y: tensor<3xf32>) -> tensor<3xf32> {
  %sum = arith.addf %x, %y : tensor<3xf32>
  return %sum : tensor<3xf32>
}"""
FOLD = """func.func @fold(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = arith.addi %x, %zero : i32
  return %sum : i32
}"""
RUN_ADD = """iree-compile add.mlir --iree-hal-target-backends={backend} -o add.vmfb
iree-run-module --module=add.vmfb --device={device} --input="3xf32=1 2 3" --input="3xf32=4 5 6\""""
COMPLAINTS = (
    "This crashes the compiler.",
    "This segfaults when it is run.",
    "This hangs forever.",
    "This fails.",
    "It does not compile any more.",
    "The results are wrong.",
    "The results are wrong: I get `3xf32=0 0 0`, but expected `3xf32=5 7 9`.",
    "The results are wrong. Expected: `3xf32=4 10 18`.",
    "Wrong output, it should be `3xf32=5 7 10` but I get `3xf32=5 7 8`.",
)


@dataclass(frozen=True)
class Case:
    name: str
    thread: Thread
    truth: dict

    @cached_property
    def reading(self) -> Reading | None:
        return next(iter(read_report(self.thread, None).readings), None)

    @property
    def is_quick(self) -> bool:
        return self.truth["kind"] != "hang" and "slow-compile" not in self.truth.get("needs", [])


def measured_cases() -> list[Case]:
    folders = sorted(path.parent for path in TESTS.glob("*cases/*/*/expect.json"))
    return [
        Case(folder.name, read_file(folder / "issue.json"), json.loads((folder / "expect.json").read_text()))
        for folder in folders
    ]


def grade(triager: Triager, case: Case) -> tuple[str, str]:
    verdict = triager.triage(case.thread, Options(latest=score.LATEST[case.truth["toolchain"]]))
    said = msgspec.json.decode(msgspec.json.encode(verdict))
    results = [score.judge(case.truth | variant, said) for variant in [{}, *case.truth.get("also", [])]]
    return min(results, key=lambda result: score.GRADES.index(result[0]))


def fenced(*blocks: str) -> str:
    return "".join(f"\n```\n{block.strip()}\n```\n" for block in blocks)


def edited(case: Case, edit: Callable[[str], str]) -> Thread:
    return replace(
        case.thread, posts=tuple(replace(post, body=edit(post.body)) for post in case.thread.posts)
    )


def replied(case: Case, body: str, author: str = "visitor") -> Thread:
    date = max(post.created_at for post in case.thread.posts) + timedelta(days=1)
    return replace(case.thread, posts=(*case.thread.posts, Post(body, author, date)))


def other_names(case: Case) -> Thread:
    return edited(case, lambda body: re.sub(r"%(?!c\d|[st]\b)([a-z]\w*)", r"%\1_v", body))


def other_layout(case: Case) -> Thread:
    return edited(case, lambda body: FENCE.sub(lambda code: f"~~~\n{code[1].rstrip()}\n~~~\n", body))


def in_details(case: Case) -> Thread:
    folded = r"<details><summary>Click</summary>\n\n\g<0>\n\n</details>"
    return edited(case, lambda body: FENCE.sub(folded, body).replace("\r", "").replace("\n", "\r\n"))


def added_function(case: Case) -> Thread:
    # In an ONNX program, every function has to name its opset.
    start = re.compile(r"(?<=\n)(?=func\.func @(?!.*torch\.onnx_meta))")
    return edited(case, lambda body: start.sub(HELPER, body, count=1))


def added_snippet(case: Case) -> Thread:
    return replied(case, "Maybe related, this is what we use in our tests:" + fenced(FOLD))


def added_reply(case: Case) -> Thread:
    return replied(case, "Thanks for the report! @someone could you take a look? See also #1234 and LLVM 12.")


def bot_echo(case: Case) -> Thread:
    quoted = case.thread.posts[0].body.replace("<", "&lt;").replace(">", "&gt;").replace("@", "@<!-- -->")
    return replied(case, f"\n@llvm/issue-subscribers-mlir\n\n<details>\n{quoted}\n</details>", "llvmbot")


def version_that_works(case: Case) -> Thread:
    is_fixed = case.truth["status"] == "fixed"
    latest = score.LATEST[case.truth["toolchain"]]
    return replied(case, f"This works for me with version {latest}.") if is_fixed else case.thread


def without_log(case: Case) -> Thread:
    def cut(code: re.Match[str]) -> str:
        is_log = signatures.classify(code[1]) and not re.search(
            r"^\s*(?:func|module|\$|iree-|mlir-opt )", code[1], re.M
        )
        return "It fails." if is_log else code[0]

    return edited(case, lambda body: FENCE.sub(cut, body))


def without_version(case: Case) -> Thread:
    version = re.compile(r"(?<=Version information)\s+\S[^#]*|\b(?:LLVM |[Gg]it )version:? .*|\b3\.\d+\.\d\b")
    return edited(case, lambda body: version.sub("\n\n", body))


def other_title(case: Case) -> Thread:
    return replace(case.thread, title=f"[bug] {case.thread.title} (found by our nightly run)")


CHANGES_OF_IR = (other_names, added_function)
CHANGES_OF_TEXT = (
    *(other_layout, in_details, added_snippet, added_reply, bot_echo),
    *(version_that_works, without_log, without_version, other_title),
)


def same_meaning(case: Case, rng: random.Random) -> Case:
    changes = rng.sample(CHANGES_OF_TEXT, rng.randint(1, 3))
    if case.is_quick and rng.random() < 0.3:
        changes.insert(0, rng.choice(CHANGES_OF_IR))
    for change in changes:
        case = Case(f"{case.name}+{change.__name__}", change(case), case.truth)
    return case


def control(name: str, toolchain: str, body: str, date: datetime, may_pass: bool) -> Case:
    truth = {"toolchain": toolchain, **NO_CLAIM, "also": [{"status": "no-reproducer"}]}
    truth["also"] += [{"status": "not-reproduced"}] * may_pass
    return Case(
        name, Thread("A problem", (Post(body, "reporter", date),), TOOLCHAINS[toolchain].repo, 1), truth
    )


def retold(case: Case, name: str, complaint: str) -> Case:
    reading = case.reading
    commands = tuple(command.without("expected_output") for command in reading.commands)
    body = fenced(reading.ir, command_line(commands)) + complaint + f"\n\nVersion {reading.sighting.version}"
    # A program with wrong values does compile, so an invented compile error is rightly not reproduced.
    return control(f"{case.name}+{name}", case.truth["toolchain"], body, reading.sighting.date, may_pass=True)


def quoted_error(case: Case) -> str:
    """Without the command that a log may repeat, which can give that error with any program."""
    return fenced(re.sub(r"(?:Program arguments:|Invoked with:\s).*", "", case.reading.symptom.log))


def controls(cases: list[Case], rng: random.Random) -> Iterator[Case]:
    programs = [case for case in cases if case.reading and case.is_quick]
    logs = [case for case in cases if case.reading and signatures.classify(case.reading.symptom.log)]
    with_values = [
        case for case in programs if case.reading.expectation.values and "check." not in case.reading.ir
    ]
    while True:
        case, other = rng.choice(programs), rng.choice(logs)
        ours, theirs = case.reading.symptom, other.reading.symptom
        is_same_bug = (
            signatures.classify(ours.log) and signatures.compare(theirs.log, ours.log, 1) != "different"
        )
        if not is_same_bug and case is not other and not (ours.kind is theirs.kind is Kind.CRASH):
            yield retold(case, f"error of {other.name}", quoted_error(other))
        case = rng.choice(with_values)
        stated = next(filter(None, case.reading.expectation.values))
        kind, equals, numbers = stated.rpartition("=")
        wrong, right = (" ".join(str(rng.randint(100, 999)) for _ in numbers.split()) for _ in range(2))
        complaint = (
            f"The result is wrong. I get `{kind}{equals}{wrong}`, but expected `{kind}{equals}{right}`."
        )
        yield retold(case, "invented values", complaint)
        yield invented_complaint(rng.choice(logs), rng)


def invented_complaint(other: Case, rng: random.Random) -> Case:
    complaint = rng.choice([*COMPLAINTS, quoted_error(other)])
    backend, device = rng.choice(
        [("llvm-cpu", "local-task"), ("vulkan-spirv", "vulkan"), ("vmvx", "local-sync")]
    )
    toolchain, program = rng.choice(
        [("iree", fenced(ADD, RUN_ADD.format(backend=backend, device=device))), ("iree", fenced(ADD))]
        + [("mlir", fenced(FOLD, "mlir-opt --canonicalize a.mlir"))] * ("3xf32" not in complaint)
    )
    date = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(days=rng.randrange(0, 1000, 250))
    name = f"correct {toolchain} program, {backend}, {date:%F}: {' '.join(complaint.split())[:60]}"
    return control(name, toolchain, f"{program}\n{complaint}", date, may_pass=True)


def variants(cases: list[Case], count: int, seed: int) -> list[Case]:
    rng = random.Random(seed)
    invented = controls(cases, rng)
    made: dict[str, Case] = {}
    while len(made) < count:
        case = next(invented) if len(made) % 3 == 2 else same_meaning(rng.choice(cases), rng)
        made[repr((case.thread.title, case.thread.posts))] = case
    return list(made.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--keep", type=Path, help="write the variants that get a false claim into this folder"
    )
    args = parser.parse_args()
    settings = load_settings()
    triager = Triager(settings, connect(settings.database_url), Options())

    def one(numbered: tuple[int, Case]) -> tuple[str, str]:
        number, case = numbered
        result, detail = grade(triager, case)
        print(f"{result:5} {number} {case.name} {detail}", flush=True)
        if result == "FALSE" and args.keep:
            posts = [
                {"body": post.body, "createdAt": post.created_at, "author": post.author}
                for post in case.thread.posts
            ]
            saved = {"title": case.thread.title, **posts[0], "comments": posts[1:]}
            (args.keep / f"{number}.json").write_bytes(msgspec.json.encode(saved))
        return "controls" if number % 3 == 2 else "same meaning", result

    with ThreadPoolExecutor(2) as pool:
        grades = Counter(pool.map(one, enumerate(variants(measured_cases(), args.count, args.seed))))
    for (group, result), count in sorted(grades.items()):
        print(f"{group}: {count} {result}")
    return int(any(result == "FALSE" for _, result in grades))


if __name__ == "__main__":
    sys.exit(main())
