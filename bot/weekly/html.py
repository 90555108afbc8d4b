"""A report as one HTML page that loads nothing, and the templates that the dashboard shares."""

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined

from bot.comment.wording import compare_url
from bot.markdown import printable, shorten
from bot.weekly import words
from bot.weekly.matrix import marks
from bot.weekly.model import WeeklyReport
from bot.weekly.trend import trend_svg
from reproducers.model import IssueRef

# No page has a script, so none that slipped through escaping could run.
CONTENT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; base-uri 'none'"
)


def to_html(report: WeeklyReport) -> str:
    return templates().get_template("standalone.html").render(report=report)


def templates(*loaders: BaseLoader) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([*loaders, PackageLoader("bot.weekly")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"clip": _clip, "number": "{:,}".format, "short_key": _short_key}
    environment.globals |= {
        "CONTENT_POLICY": CONTENT_POLICY,
        "compare_url": compare_url,
        "github_url": github_url,
        "issue_url": github_url,
        "link": None,
        "marks": marks,
        "trend_svg": trend_svg,
        "words": words,
    }
    return environment


def github_url(key: str) -> str:
    """Empty for a file."""
    issue = IssueRef.parse(key)
    return f"https://github.com/{issue.repo}/issues/{issue.number}" if issue else ""


def _clip(untrusted: str, limit: int = 300) -> str:
    return printable(shorten(untrusted, limit))


def _short_key(key: str) -> str:
    """`iree#123`, or a file with its folder."""
    return printable("/".join(key.split("/")[-1 if github_url(key) else -2 :]))
