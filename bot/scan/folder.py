"""The saved issues in a folder."""

import json
from collections.abc import Iterator
from pathlib import Path

from bot.scan.model import Group, Row, Selection
from reproducers.extract.files import read_file
from reproducers.model import InputError, Thread

SUFFIXES = (".json", ".md", ".markdown", ".txt", ".mlir", ".patch", ".diff")
# Every saved issue is smaller, and `read_file` refuses what is larger.
LARGEST_OTHER_JSON = 32 << 20


def threads_in(folder: Path, selection: Selection) -> Iterator[Thread | Row]:
    """A Row names a file that could not be read. Hidden files and JSON that is no issue are passed over."""
    for path in _files(folder):
        try:
            fields = _json_fields(path)
            if fields is not None and not {"title", "body"} & fields.keys():
                continue
            thread = read_file(path)
        except (InputError, OSError) as error:
            yield Row(str(path), Group.NOT_TRIAGED, str(error), path=str(path))
            continue
        if selection.admits(thread.is_open, _labels(fields or {}), thread.posts[0].created_at):
            yield thread


def _files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _files(path)
        elif path.suffix.lower() in SUFFIXES and path.is_file():
            yield path


def _json_fields(path: Path) -> dict[str, object] | None:
    """None unless it is a JSON object. `read_file` then says what is wrong."""
    if path.suffix.lower() != ".json" or path.stat().st_size > LARGEST_OTHER_JSON:
        return None
    try:
        value = json.loads(path.read_bytes())
    except ValueError, RecursionError:
        return None
    return {name.lower(): field for name, field in value.items()} if isinstance(value, dict) else None


def _labels(fields: dict[str, object]) -> list[str]:
    labels = fields.get("labels")
    listed = labels if isinstance(labels, list) else []
    return [str(label.get("name") if isinstance(label, dict) else label) for label in listed]
