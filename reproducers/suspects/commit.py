"""A commit, as much of it as the ranking reads."""

import re
from dataclasses import dataclass
from datetime import datetime

from reproducers.model import Range

MAX_COMMITS = 2000  # IREE's releases are up to 700 apart, and LLVM's 20,000.
LLVM_SUBMODULE = "third_party/llvm-project"


@dataclass(frozen=True)
class Change:
    path: str
    patch: str = ""  # Hunk headers and changed lines.

    @property
    def is_test(self) -> bool:
        return bool(re.search(r"(?:^|/)(?:tests?|unittests|cts)/|_test\.\w+$", self.path))


@dataclass(frozen=True)
class Commit:
    sha: str
    title: str
    body: str
    date: datetime
    changes: tuple[Change, ...] = ()  # Empty when only the message is known.

    @property
    def llvm_range(self) -> Range | None:
        for change in self.changes:
            if change.path == LLVM_SUBMODULE:
                ends = re.findall(r"(?m)^[-+]Subproject commit ([0-9a-f]{40})", change.patch)
                return (ends[0], ends[1]) if len(ends) == 2 else None
        return None
