"""Turns the pages into routes: who is reading, the templates, headers and errors."""

import shlex
from collections.abc import Callable
from datetime import UTC, datetime
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader
from sqlalchemy import Engine
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from bot.comment import wording
from bot.config import Settings
from bot.dashboard import access, pages
from bot.weekly.html import CONTENT_POLICY, templates
from db.scope import Scope
from reproducers.model import InputError

HEADERS = {
    "Content-Security-Policy": f"{CONTENT_POLICY}; frame-ancestors 'none'",
    "Cache-Control": "no-store",  # A proxy must not hand one reader's page to another.
    "X-Content-Type-Options": "nosniff",
}
# All at one level, so that relative links hold behind a proxy that adds a prefix.
PAGES = {
    "/": (pages.overview, "overview.html"),
    "/issues": (pages.issues, "issues.html"),
    "/issue": (pages.issue, "issue.html"),
    "/log": (pages.log, "log.html"),
    "/signatures": (pages.signatures, "signatures.html"),
    "/signature": (pages.signature, "signature.html"),
}


def routes(engine: Engine, settings: Settings) -> list[Route]:
    environment = _templates()

    def endpoint(
        page: Callable[[pages.Visit], pages.Content], template: str
    ) -> Callable[[Request], Response]:
        def respond(request: Request) -> Response:
            scope = Scope(private=access.is_signed_in(request))
            query = {name: value.replace("\0", "").strip() for name, value in request.query_params.items()}
            name, code = template, 200
            try:
                content = page(pages.Visit(engine, scope, query, datetime.now(UTC)))
            except (InputError, pages.NotFound) as error:
                name, content = "error.html", {"message": str(error)}
                code = 404 if isinstance(error, pages.NotFound) else 400
            reader = {"signed_in": scope.private, "can_sign_in": bool(access.password())}
            return HTMLResponse(
                environment.get_template(name).render(content | reader, query=query), code, HEADERS
            )

        return respond

    def login(request: Request) -> Response:
        if access.is_signed_in(request):
            return RedirectResponse("./", 303, HEADERS)
        message = f"Private repositories are shown to whoever gives the server's {access.PASSWORD_VARIABLE}."
        page = environment.get_template("error.html").render(
            message=message, signed_in=False, can_sign_in=False
        )
        return HTMLResponse(
            page, 401, HEADERS | {"WWW-Authenticate": 'Basic realm="triage", charset="UTF-8"'}
        )

    return [*(Route(path, endpoint(*page)) for path, page in PAGES.items()), Route("/login", login)]


def _templates() -> Environment:
    environment = templates(PackageLoader("bot.dashboard"))
    environment.globals |= {
        "wording": wording,
        "link": _link,
        "issue_url": lambda key: _link("issue", {"key": key}),
        "pipeline": lambda commands: " |\n  ".join(shlex.join((each.tool, *each.args)) for each in commands),
    }
    for name in environment.list_templates():  # Compiled now, so that no reader waits for it.
        environment.get_template(name)
    return environment


def _link(page: str, query: dict[str, object]) -> str:
    return f"{page}?{urlencode({name: value for name, value in query.items() if value})}".rstrip("?")
