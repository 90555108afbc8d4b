"""Picks the source files that a report points at, for ranges too long to read every commit of."""

import math
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from reproducers.suspects.clues import Clues
from reproducers.suspects.commit import Change
from reproducers.suspects.words import spaced, words_of

SOURCES = (".cpp", ".cc", ".c", ".h", ".td")
NAMED_FILE = 4.0  # The worth of a clue that is a file's whole name, against one that is part of it.
IN_FOLDER = 0.4  # And of one that is only in the name of a folder above it.


def likeliest_paths(paths: Sequence[str], clues: Clues, count: int) -> dict[str, float]:
    """Files, and the folders of the likeliest, each with how well it fits from 0 to 1.

    Where a failure shows is often beside its cause, which is why folders are asked for too.
    """
    sources = [PurePosixPath(path) for path in paths if path.endswith(SOURCES) and not Change(path).is_test]
    names = [spaced(words_of(re.sub("Pass$", "", path.stem))) for path in sources]
    spelt = {folder: spaced(words_of(str(folder))) for folder in {path.parent for path in sources}}
    scores = [0.0] * len(sources)
    for clue in clues.terms:
        needle = spaced(clue.words).removesuffix("cpp ")
        whole = 1.0 if clue.is_plain else NAMED_FILE
        hits = [
            whole if name == needle else 1.0 if needle in name else IN_FOLDER * (needle in spelt[path.parent])
            for name, path in zip(names, sources, strict=True)
        ]
        rarity = math.log((len(sources) + 1) / (len(hits) - hits.count(0) + 0.5))
        scores = [score + clue.weight * hit * rarity for score, hit in zip(scores, hits, strict=True)]
    # A header changes with its source file, and far less often.
    ranked = sorted(
        (
            (score / (1 + (path.suffix == ".h")), path)
            for score, path in zip(scores, sources, strict=True)
            if score
        ),
        key=lambda pair: (-pair[0], pair[1]),
    )[:count]
    chosen: dict[str, float] = {}
    for at, (score, path) in enumerate(ranked):
        chosen[str(path)] = score / ranked[0][0]
        if at < count // 3:
            chosen.setdefault(str(path.parent), IN_FOLDER * chosen[str(path)])
    return dict(list(chosen.items())[:count])
