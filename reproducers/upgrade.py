"""Translates a file of IR, with the commands on its RUN lines, for one release."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

from reproducers.model import Command, InputError, Translation
from rules.engine.text import splice
from rules.model import Release
from rules.tokens import NestingError
from rules.translate import Translator

MAX_BYTES = 1 << 30
NEWEST = "999"
BYTECODE_MAGIC = b"ML\xefR"

_VERSION = re.compile(r"(?:(iree|mlir|llvm)-?)?v?((\d+)(?:\.\d+){0,2}(?:rc\d+)?)?", re.IGNORECASE)
_RUN_LINES = re.compile(r"// *RUN:(?:.*\\\n *// *RUN:)*.*")
_CONTINUATION = re.compile(r"\\\n *// *RUN:")
_CALL = re.compile(r"""\b((?:iree|mlir)-[a-z-]+)\s(?:[^|&;<>'"]|'[^']*'|"[^"]*")*""")


def release_named(build: str) -> Release:
    """Without a prefix, two digits before the first dot are LLVM's, and any other number is IREE's."""
    match = _VERSION.fullmatch(build.strip())
    if not match:
        raise InputError(f"`{build}` is not a version such as 3.14.0, 20240724.964 or, for MLIR, 17.")
    is_mlir = match[1].lower() != "iree" if match[1] else len(match[3] or "") == 2
    version = match[2] or NEWEST
    # A dated release is known by its day, and its build number only follows that.
    return Release(
        "mlir" if is_mlir else "iree", f"{version}.9999" if re.fullmatch(r"\d{8}", version) else version
    )


def upgrade_file(translator: Translator, path: Path, release: Release) -> Translation:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES >> 30} GB.")
    try:
        translation = translator.translate(path.read_text(encoding="utf-8-sig"), (), release)
    except UnicodeDecodeError as error:
        problem = "is MLIR bytecode" if error.object.startswith(BYTECODE_MAGIC) else "is not UTF-8 text"
        raise InputError(f"{path} {problem}, so it cannot be translated.") from None
    except NestingError as error:
        raise InputError(f"{path}: {error}.") from None
    rewrites = dict.fromkeys(translation.rewrites)

    def respell(call: re.Match[str]) -> str:
        try:
            words = shlex.split(call[0])[1:]
        except ValueError:  # Not a command after all.
            return call[0]
        options = tuple(word for word in words if re.match("--?[a-z][a-z-]", word))
        form = translator.translate("", (Command(call[1], options),), release)
        rewrites.update(dict.fromkeys(form.rewrites))
        others = (word for word in words if word not in options)
        new = form.commands[0]
        return shlex.join((new.tool, *new.args, *others)) + " " if form.rewrites else call[0]

    edits = []
    for line in _RUN_LINES.finditer(translation.ir):
        joined = _CONTINUATION.sub("", line[0])
        if (respelt := _CALL.sub(respell, joined)) != joined:
            edits.append((*line.span(), respelt.rstrip()))
    return replace(translation, ir=splice(translation.ir, iter(edits)), rewrites=tuple(rewrites))
