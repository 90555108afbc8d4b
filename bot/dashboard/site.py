"""Turns the pages into routes: who is reading, the templates, headers and errors."""

import logging
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import partial
from urllib.parse import parse_qsl, urlencode

from jinja2 import Environment, PackageLoader
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from bot.comment import wording
from bot.config import Settings
from bot.dashboard import access, pages
from bot.weekly.html import CONTENT_POLICY, templates
from db.scope import Scope
from reproducers.model import InfrastructureError, InputError

log = logging.getLogger(__name__)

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
    "/jobs": (pages.jobs, "jobs.html"),
}


def routes(engine: Engine, settings: Settings) -> list[Route]:
    """The last takes every path, so these go after the server's other routes."""
    site = _Site(engine, settings)
    return [
        *(Route(path, site.endpoint(partial(site.page, *page))) for path, page in PAGES.items()),
        Route("/download", site.endpoint(site.download)),
        Route("/login", site.endpoint(site.login)),
        Route("/{path:path}", site.endpoint(site.unknown)),
    ]


class _Site:
    def __init__(self, engine: Engine, settings: Settings) -> None:
        self._engine, self._settings, self._templates = engine, settings, _templates()

    def endpoint(self, answer: Callable[[Request, pages.Visit], Response]) -> Callable[[Request], Response]:
        def respond(request: Request) -> Response:
            scope = Scope(private=access.is_signed_in(request))
            query = {name: value.replace("\0", "").strip() for name, value in request.query_params.items()}
            visit = pages.Visit(self._engine, self._settings, scope, query, datetime.now(UTC))
            try:
                return answer(request, visit)
            except (InputError, pages.NotFound) as error:
                message, code = str(error), 404 if isinstance(error, pages.NotFound) else 400
            except (SQLAlchemyError, InfrastructureError) as error:
                log.warning("A page could not be served: %s", error)
                message, code = "The database cannot be read just now. Try again shortly.", 503
            return self._render(request, visit, "error.html", {"message": message}, code)

        return respond

    def page(
        self, content: Callable[[pages.Visit], pages.Content], name: str, request: Request, visit: pages.Visit
    ) -> Response:
        return self._render(request, visit, name, content(visit))

    def download(self, _: Request, visit: pages.Visit) -> Response:
        name, content = pages.download(visit)
        headers = HEADERS | {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(content, headers=headers, media_type="application/zip")

    def login(self, request: Request, visit: pages.Visit) -> Response:
        """Leads back to the page in `next`, which can only be one of ours."""
        if visit.scope.private:
            page, _, query = visit.query.get("next", "").partition("?")
            back = _link(f"./{page}", dict(parse_qsl(query))) if f"/{page}" in PAGES else "./"
            return RedirectResponse(back, 303, HEADERS)
        message = f"Private repositories are shown to whoever gives the server's {access.PASSWORD_VARIABLE}."
        response = self._render(request, visit, "error.html", {"message": message}, 401)
        response.headers["WWW-Authenticate"] = 'Basic realm="triage", charset="UTF-8"'
        return response

    def unknown(self, request: Request, visit: pages.Visit) -> Response:
        path = request.path_params["path"]
        if path.endswith("/") and f"/{path[:-1]}" in PAGES:
            return RedirectResponse(_link(f"../{path[:-1]}", visit.query), 307, HEADERS)
        raise pages.NotFound("There is no such page.")

    def _render(
        self, request: Request, visit: pages.Visit, name: str, content: pages.Content, code: int = 200
    ) -> Response:
        here = request.url.path.rpartition("/")[2]
        reader = {
            "query": visit.query,
            "root": "../" * request.path_params.get("path", "").count("/"),
            "signed_in": visit.scope.private,
            "login": _link("login", {"next": _link(here, visit.query)}) if access.password() else "",
        }
        return HTMLResponse(self._templates.get_template(name).render(content | reader), code, HEADERS)


def _templates() -> Environment:
    environment = templates(PackageLoader("bot.dashboard"))
    environment.globals |= {
        "wording": wording,
        "link": _link,
        "issue_url": lambda key: _link("issue", {"key": key}),
    }
    for name in environment.list_templates():  # Compiled now, so that no reader waits for it.
        environment.get_template(name)
    return environment


def _link(page: str, query: Mapping[str, object]) -> str:
    return f"{page}?{urlencode({name: value for name, value in query.items() if value})}".rstrip("?")
