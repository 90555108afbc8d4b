"""From a report to a verdict: what was seen, and what may be claimed from it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from reproducers.model import Report, Verdict
from reproducers.search.candidate import Candidate
from reproducers.search.choice import Choice
from reproducers.search.investigation import Investigation, investigate
from reproducers.verdict.assemble import assemble, without_reproducer
from reproducers.verdict.follow_up import follow_up

__all__ = ["finding_of", "judge", "without_reproducer"]


def judge(
    choice: Choice, search: Callable[[Candidate], Investigation] = investigate
) -> tuple[Verdict, Investigation]:
    """The latest build is taken further while `search` looks for the ranges."""
    with ThreadPoolExecutor(1) as pool:
        further = pool.submit(follow_up, choice.candidate)
        investigation = search(choice.candidate)
    return assemble(choice, investigation, further.result()), investigation


def finding_of(choice: Choice) -> Report | None:
    """The problem that the latest build has beyond the reported failure, as a report of its own."""
    return follow_up(choice.candidate).problem
