"""One JSON object a line on standard error, without secrets."""

import json
import logging
import os
import re
from datetime import UTC, datetime

from sqlalchemy.engine import make_url

from bot.config import Settings

SECRET_VARIABLES = ("GITHUB_TOKEN", "TRIAGE_WEBHOOK_SECRET", "TRIAGE_DASHBOARD_PASSWORD")
# An App's tokens are made at run time, so they are known by their form.
_TOKEN = r"\b(?:gh[pousr]_|github_pat_|eyJ)[\w.-]{16,}"
_STANDARD = {*vars(logging.makeLogRecord({})), "message", "color_message"}


def without_secrets(settings: Settings, text: str) -> str:
    secrets = [os.environ.get(name, "").strip() for name in SECRET_VARIABLES]
    secrets.append(make_url(settings.database_url).password or "")
    return re.sub("|".join([*(re.escape(secret) for secret in secrets if secret), _TOKEN]), "[secret]", text)


class JsonFormatter(logging.Formatter):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings

    def format(self, record: logging.LogRecord) -> str:
        fields = {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if record.exc_info:
            fields["exception"] = self.formatException(record.exc_info)
        entry = {
            name: value if isinstance(value, int | float) else without_secrets(self._settings, str(value))
            for name, value in {"message": record.getMessage(), **fields}.items()
        }
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        return json.dumps({"time": time, "level": record.levelname.lower(), "logger": record.name, **entry})


def configure(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(settings))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logging.getLogger("bot").setLevel(logging.INFO)
    # Without a handler, DBOS adds one of its own that writes plain text.
    logging.getLogger("dbos").addHandler(logging.NullHandler())
