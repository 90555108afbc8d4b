"""From a report to a verdict: what was seen, and what may be claimed from it."""

from concurrent.futures import ThreadPoolExecutor

from reproducers.evaluate.session import Session
from reproducers.model import Report, Verdict
from reproducers.search.choice import choose
from reproducers.search.investigation import Investigation, investigate
from reproducers.search.plan import Plan
from reproducers.verdict.assemble import assemble, without_reproducer
from reproducers.verdict.follow_up import follow_up

__all__ = ["judge", "without_reproducer"]


def judge(session: Session, report: Report, plan: Plan) -> tuple[Verdict, Investigation]:
    """`report` has at least one reading."""
    choice = choose(session, report, plan)
    with ThreadPoolExecutor(1) as pool:
        further = pool.submit(follow_up, choice.candidate)
        investigation = investigate(choice.candidate)
    return assemble(report, choice, investigation, further.result()), investigation
