import re
from dataclasses import replace

from markdown_it import MarkdownIt

from bot.weekly.build import build
from bot.weekly.markdown import to_markdown
from db.scope import Scope
from db.verdicts import save
from reproducers.model import Suspect
from tests.bot.weekly.samples import AFTER, BEFORE, DURING, WEEK, history, hostile_stories, thread


def written(engine):
    return to_markdown(build(engine, WEEK, Scope(), AFTER))


def test_it_leads_with_what_to_do(engine):
    save(engine, thread(1), history("fp"), BEFORE)
    save(engine, thread(2, "Matmul crashes"), history("ppf"), DURING)

    markdown = written(engine)

    assert re.findall(r"^#+ (.*)", markdown, re.MULTILINE) == [
        "Triage report 2025-W10",
        "New regressions (1)",
        "Fixed, still open (1)",
        "Against the week before",
        "Oldest still failing (1)",
        "The bot's health",
    ]
    regression = markdown.split("###")[1]
    for fact in ("Matmul crashes", "3.1.0", "3.2.0", "/compare/v3.1.0...v3.2.0", "Suspect: [`0123456789`]"):
        assert fact in regression
    assert "| `legalization` | 1 | +1 |" in markdown


def test_a_quiet_week_is_three_lines(engine):
    save(engine, thread(1), history("fp"), BEFORE)
    save(engine, thread(2), history("pf"), BEFORE)
    assert written(engine).splitlines() == [
        "## Triage report 2025-W10",
        "A quiet week (3 Mar to 9 Mar 2025 UTC): no status changed, and there is nothing new to act on.",
        "Still failing: 1 of 2 issues. Fixed, still open: 1.",
    ]


def test_quoted_text_mentions_no_one_and_no_link_leaves_a_backlink(engine):
    hostile = "@someone fixes #12 https://github.com/o/r/issues/3 <img src=x> [a](http://b) | `\n# ```"
    for issue, verdict in hostile_stories(hostile):
        save(engine, issue, verdict, DURING)

    blocks = MarkdownIt().enable("table").parse(written(engine))
    tokens = [token for block in blocks for token in (block, *(block.children or ()))]

    assert not {token.type for token in tokens} & {"html_inline", "html_block", "image", "fence"}
    prose = " ".join(token.content for token in tokens if token.type == "text")
    assert "someone" in prose
    assert not re.search(r"@\w|#\d|://", prose)
    for url in (token.attrs["href"] for token in tokens if token.type == "link_open"):
        assert re.match(r"https://(redirect\.github\.com/|github\.com/iree-org/iree/(compare|commit)/)", url)


def test_the_longest_report_fits_in_one_comment(engine):
    long = "*" * 1000
    for number in range(1, 31):
        verdict = history("fpf" if number % 2 else "pf")
        edges = tuple(replace(edge, suspects=(Suspect("a" * 40, long, ()),) * 5) for edge in verdict.edges)
        save(engine, thread(number, long, repo=f"o/{'r' * 1000}"), replace(verdict, edges=edges), DURING)
    markdown = written(engine)
    assert 30_000 < len(markdown) < 65_000
    assert "The bot's health" in markdown
