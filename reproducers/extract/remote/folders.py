"""The files of a local report: those beside it, or in the folder or archive that it is."""

import re
from collections.abc import Iterator
from pathlib import Path

from reproducers.extract import limits
from reproducers.model import InputError

ARCHIVES = (".zip", ".tar", ".tgz", ".gz", ".xz", ".bz2")
MODELS = (".onnx", ".mlirbc")
DATA = (".npy", ".bin", ".irpa", ".safetensors", ".gguf")
_BESIDE = (".mlir", ".flags", *ARCHIVES, *MODELS, *DATA)
_INSIDE = (".md", ".txt", ".log", ".sh", ".py", *_BESIDE)
_NAME = re.compile(r"(flagfile=\S{0,200}?)?([\w+-][\w.+-]{0,100}\.[A-Za-z]\w{1,10})\b(?![/\\])")


def is_bundle(path: Path) -> bool:
    """Whether it is no text, but a folder, an archive or a model."""
    return path.is_dir() or path.suffix.lower() in (*ARCHIVES, *MODELS)


def files_of(path: Path, text: str) -> Iterator[Path]:
    """A stranger may have written `text`, so it can name only compiler inputs in the report's own folder."""
    if path.is_dir():
        inside = (
            each
            for each in path.rglob("*")
            if not any(part[0] == "." for part in each.relative_to(path).parts)
        )
        found = sorted(each for each in inside if each.suffix.lower() in _INSIDE)
    elif is_bundle(path):
        found = [path]
    else:
        names = (name for flag, name in _NAME.findall(text) if flag or name.lower().endswith(_BESIDE))
        found = [path.with_name(name) for name in dict.fromkeys(names) if name != path.name]
    if len(found) > limits.ARCHIVE_MEMBERS and path.is_dir():
        raise InputError(
            f"{path} holds more than {limits.ARCHIVE_MEMBERS} files. `triage scan` takes many reports."
        )
    return (each for each in found[: limits.ARCHIVE_MEMBERS] if each.is_file() and not each.is_symlink())
