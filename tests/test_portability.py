import re

from tests.conftest import ROOT

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, such as Debian 12's, matches `(?:ab)*+` wrongly. Write `(?>(?:ab)*)`."""
    sources = [
        path for package in ("bot", "db", "reproducers", "rules") for path in (ROOT / package).rglob("*.*")
    ]
    assert len(sources) > 100
    assert not [
        path
        for path in sources
        if path.suffix in (".py", ".yaml") and POSSESSIVE_GROUP.search(path.read_text())
    ]
