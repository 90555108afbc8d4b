"""How well signatures hold over builds, and how well duplicates are found, on `tests/cases`.

python -m benchmarks.signatures

Sweeps every case over every build. Runs that are already in the configured database are reused.
"""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from math import comb
from pathlib import Path

from bot import duplicates
from bot.cli import subjects
from bot.config import load_settings
from bot.triager import Options, Triager
from db.engine import connect
from reproducers.extract import read_report
from reproducers.model import Kind, Outcome, Post, Thread, Verdict
from rules.signatures import sharpen

CASES = Path(__file__).parents[1] / "tests" / "cases"
# Each is filed again under other names, on this date and with these shapes, values and versions.
REFILED = {
    "exp2-undefined-symbol": ("2023-03-01", {"3xf32": "5x7xf32"}),
    "softmax-f16-fmaxf-came-back": ("2025-06-01", {"40xf16": "24xf16"}),
    "tosa-maxpool-dynamic-fragment": ("2024-03-01", {"x8xf32": "x20xf32"}),
    "cuda-sm90-missing-target-python": ("2024-12-01", {"32xf32": "4x48xf32", "3.7.1": "3.0.0"}),
    "f16-conv-default-target": (
        "2025-02-01",
        {"1x8x34x34": "1x4x66x66", "3x8x3x3": "3x4x3x3", "1x3x32x32": "1x3x64x64", "20240129.785": "3.1.0"},
    ),
    "addi-i1-mask": ("2025-11-01", {"3x5x": "6x7x", "20240410.859": "3.8.0"}),
    "three-backends-segfault": ("2025-05-20", {"1x8x": "2x6x", "1x3x": "4x5x", "20231113.707": "3.4.0"}),
    "f64-result-unreadable": ("2024-02-01", {"2x4x": "3x5x", "20230209.425": "20240129.785"}),
    "square-keeps-sign": (
        "2023-03-01",
        {
            "3xf32": "2xf32",
            "[-1, -2, 4]": "[-3, 5]",
            "[ 1.  4. 16.]": "[ 9. 25.]",
            "[-1. -4. 16.]": "[-9. 25.]",
            "20230419.494": "20230228.444",
        },
    ),
    "empty-loop-yields-iv": ("2022-12-01", {"0 to 9": "2 to 40"}),
}


def filed_again(thread: Thread, date: str, changes: dict[str, str]) -> Thread:
    def changed(text: str) -> str:
        for old, new in changes.items():
            text = text.replace(old, new)
        for function in re.findall(r"func\.func @(\w+)", "\n".join(post.body for post in thread.posts)):
            text = re.sub(rf"(?<=[@=.]){function}\b", f"{function}_v2", text)
        return re.sub(r"%([a-z]\w*)", r"%my_\1", text)

    filed = datetime.fromisoformat(date).replace(tzinfo=UTC)
    posts = tuple(Post(changed(post.body), "someone", filed) for post in thread.posts)
    return replace(thread, number=(thread.number or 0) + 1_000_000, posts=posts)


def agreeing_pairs(thread: Thread, verdict: Verdict) -> tuple[int, int]:
    """Of all pairs of failing builds, those whose logs give the issue the same signature."""
    failing = [seen.signature for seen in verdict.timeline if seen.outcome is Outcome.FAIL and seen.signature]
    if not failing:
        return 0, 0
    reproducer = read_report(thread, None).readings[0]
    ids = Counter(sharpen(signature, reproducer.ir, reproducer.commands).id for signature in failing)
    return sum(comb(count, 2) for count in ids.values()), comb(len(failing), 2)


def main() -> None:
    settings = load_settings()
    engine = connect(settings.database_url)
    triager = Triager(settings, engine, Options())
    threads = {
        path.parent.name: subjects.read(path, settings) for path in sorted(CASES.glob("*/*/issue.json"))
    }
    verdicts = {name: triager.triage(thread, Options(sweep=True)) for name, thread in threads.items()}

    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for name, verdict in verdicts.items():
        same, pairs = agreeing_pairs(threads[name], verdict)
        # Hangs and wrong results are described from the program alone, so they always agree.
        has_log = verdict.kind not in (Kind.HANG, Kind.WRONG_RESULT)
        for group in ("all", "with a log", str(verdict.kind)) if has_log else ("all",):
            if pairs:
                totals[group].update(same=same, pairs=pairs)
        if same < pairs:
            print(f"  {name}: {same} of {pairs}")
    for group, total in totals.items():
        share = total["same"] / total["pairs"]
        print(f"One signature, {group}: {total['same']} of {total['pairs']} pairs ({share:.1%})")

    names = {thread.key: name for name, thread in threads.items()}
    offered = {
        tuple(sorted((name, names[duplicate.key])))
        for name, thread in threads.items()
        for duplicate in duplicates.find(engine, thread, verdicts[name])
        if duplicate.key in names
    }
    print(f"Cases offered as each other's duplicates: {sorted(offered) or 'none'}")

    found = 0
    for name, (date, changes) in REFILED.items():
        verdict = triager.triage(filed_again(threads[name], date, changes), Options())
        named = [names.get(duplicate.key) for duplicate in verdict.duplicates]
        found += name in named
        if named != [name]:
            print(f"  {name}, filed again: {verdict.status}, offered {named}")
    print(f"Filed again and found: {found} of {len(REFILED)}")


if __name__ == "__main__":
    main()
