"""An explanation as the Markdown of a reply, and a finding as that of a new issue."""

from collections.abc import Iterator

from bot.comment import wording
from bot.comment.parts import bullets, folded, program, values
from bot.markdown import code, fence, issue_link, text
from reproducers.export.shell import command_line
from reproducers.model import Explanation, IssueRef, Thread

LONGEST_ISSUE = 25_000
LONGEST_REPRODUCER = 12_000


def render_explanation(thread: Thread, found: Explanation) -> str:
    before_pass = found.cause.reproducer or ""
    parts = [
        *_sections(found),
        folded("The IR just before the pass", [fence(before_pass, "mlir", LONGEST_REPRODUCER)])
        if 0 < len(before_pass) <= LONGEST_REPRODUCER
        else "`triage explain --json` gives the IR just before the pass." * bool(before_pass),
    ]
    if found.finding:
        issue = fence(render_issue(thread, found), "markdown", LONGEST_ISSUE)
        parts.append(folded("This is another bug than the reported one. Its text, ready to file", [issue]))
    return "\n\n".join(filter(None, parts)) + "\n"


def render_issue(thread: Thread, found: Explanation) -> str:
    """For a person to file. It is written so that the bot reads it as any other report."""
    form, cause = found.finding, found.cause
    assert form is not None
    symptom = "Wrong values" if found.mismatch else "A failure to run"
    origin = issue_link(thread.key) if IssueRef.parse(thread.key) else text(thread.title)
    parts = [
        f"# {symptom}{f' from {text(cause.op)}' if cause.op else ''} with IREE {text(cause.build)}",
        f"This was found with the program of {origin}, which no longer fails as reported there.",
        program(form),
        fence(command_line(form.commands), "shell", LONGEST_REPRODUCER),
        "`triage rerun --finding --export FOLDER` writes the input files."
        * ("=@" in command_line(form.commands)),
        values(found.mismatch) if found.mismatch else "",
        *_sections(found),
        f"### Version information\n\n{text(cause.build)}",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _sections(found: Explanation) -> Iterator[str]:
    cause = found.cause
    yield f"**On {code(cause.build)}:** {text(found.failure)}. {text(wording.cause_words(found))}"
    yield bullets([f"**{label}** {code(value)}" for label, value in wording.cause_facts(cause)])
    if cause.evidence:
        yield f"**Evidence**\n\n{bullets([text(line) for line in cause.evidence])}"
    listed = bullets([text(wording.workaround_words(each)) for each in found.workarounds])
    yield f"**Workarounds**\n\n{listed}" if listed else wording.NO_WORKAROUND
