"""Words the machine's own trouble as a cause and a remedy, in place of a library's message.

It reads the message, because the libraries for PyPI, conda and GitHub share no type of error.
"""

import re
from pathlib import Path

import platformdirs

from bot.config import APP

_NO_CONNECTION = {
    "its name cannot be looked up": re.compile(r"Failed to resolve|dns error"),
    "there is no route to it": re.compile(r"Network is unreachable|No route to host"),
    "it refuses the connection": re.compile(r"Connection refused"),
    "it does not answer": re.compile(r"ConnectTimeoutError|operation timed out"),
}
_LIBRARY_TEXT = re.compile(
    r": (?:HTTPS?ConnectionPool\(host='|error sending request for url \(https?://)(?P<host>[\w.-]+)"
)
_NOT_WRITABLE = re.compile(r"Read-only file system|Permission denied")
_PATH = re.compile(r"['`](/[^'`]+)['`]")


def explained(error: BaseException) -> str:
    """The error's own message, unless it is about the network or a home folder that cannot be written."""
    message = str(error)
    return _no_network(message) or _unwritable_home(message) or message


def _no_network(message: str) -> str:
    cause = next((cause for cause, words in _NO_CONNECTION.items() if words.search(message)), "")
    if not cause or not (found := _LIBRARY_TEXT.search(message)):
        return ""
    return (
        f"{message[: found.start()]}. There is no connection to {found['host']}: {cause}. "
        "Check the network, or set HTTPS_PROXY if it needs a proxy."
    )


def _unwritable_home(message: str) -> str:
    """Any other path was named by the user, who needs no hint."""
    cause, found = _NOT_WRITABLE.search(message), _PATH.search(message)
    if not cause or not found:
        return ""
    path = Path(found[1])
    remedies = {
        platformdirs.user_cache_path(APP): "Set TRIAGE_CACHE_DIR to a folder",
        platformdirs.user_data_path(APP): "Set TRIAGE_DATABASE_URL to sqlite:///FILE, in a folder",
    }
    needed = [
        f"{remedy} that you can write to."
        for folder, remedy in remedies.items()
        if folder.is_relative_to(path) or path.is_relative_to(folder)
    ]
    return " ".join([f"{path} cannot be written: {cause[0].lower()}.", *needed]) if needed else ""
