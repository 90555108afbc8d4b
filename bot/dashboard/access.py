"""Who may see private repositories: whoever gives the password, from any address."""

import base64
import hmac
import os

from starlette.requests import Request

PASSWORD_VARIABLE = "TRIAGE_DASHBOARD_PASSWORD"


def password() -> bytes:
    return os.fsencode(os.environ.get(PASSWORD_VARIABLE, "").strip())


def is_signed_in(request: Request) -> bool:
    """HTTP Basic authentication, with any user name."""
    scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
    if not password() or scheme.lower() != "basic":
        return False
    try:
        given = base64.b64decode(credentials).partition(b":")[2]
    except ValueError:
        return False
    return hmac.compare_digest(given, password())
