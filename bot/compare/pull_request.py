"""`/triage compare`: which issues a pull request fixes, and which it brings back."""

from bot.compare import backlog, rendering
from bot.github.reader import RepoReader
from bot.targets import Target
from bot.triager import Triager
from reproducers.builds.model import Build
from reproducers.builds.sources.pull_requests import base_and_head
from reproducers.builds.unlisted import described
from reproducers.model import BuildUnavailable, InputError, Thread
from rules.toolchains import IREE

LONGEST = 50_000
FOOTER = (
    "<sub>From the CI packages of this pull request and of its base. CI builds a pull request merged into "
    "its branch, so what landed there meanwhile can show here too.</sub>"
)


def reply(triager: Triager, pull: Thread) -> str:
    """The Markdown of the answer. Raises InputError with the reason if the two cannot be compared.

    The pull request's own code sees each reproducer and writes part of the answer. So only the issues of
    the same repository are run, and no private one unless the pull request is private too.
    """
    if not (pull.is_pull_request and pull.number):
        raise InputError("It compares the head and the base of a pull request, and this is not one.")

    def is_wanted(issue: Thread) -> bool:
        is_visible = pull.is_private or not issue.is_private
        return (
            issue.repo.lower() == pull.repo.lower()
            and is_visible
            and not issue.path
            and issue.key != pull.key
        )

    base, head = base_and_head(RepoReader(triager.settings, pull.repo), pull.number)
    comparison = backlog.compare(triager, _target(triager, base), _target(triager, head), is_wanted)
    return f"{rendering.as_markdown(comparison, LONGEST)}\n{FOOTER}\n"


def _target(triager: Triager, build: Build) -> Target:
    with triager.services.session(IREE.name) as session:
        try:
            return Target(described(session.source, build))
        except BuildUnavailable as error:
            raise InputError(f"The CI packages of {build.name} cannot be used: {error}.") from None
