"""Translates one file: its IR, its CHECK lines, and the commands on its RUN lines."""

from dataclasses import replace

from reproducers.model import InputError, Translation
from reproducers.upgrade import run_lines
from reproducers.upgrade.files import Source
from rules.engine.text import splice
from rules.model import Release
from rules.tokens import NestingError
from rules.translate import Translator


def translate_file(translator: Translator, source: Source, release: Release) -> Translation:
    """The commands are translated with the IR, since some options depend on it."""
    commands = [call.command for call in _tool_calls(source.text)]
    try:
        form = translator.translate(source.text, commands, release)
    except NestingError as error:
        raise InputError(f"{source.name}: {error}.") from None
    calls = zip(_tool_calls(form.ir), commands, form.commands, strict=False)
    edits = (
        edit
        for call, old, new in calls
        if call.command == old != new
        for edit in run_lines.respell(form.ir, call, new)
    )
    return replace(form, ir=splice(form.ir, edits))


def _tool_calls(text: str) -> list[run_lines.Call]:
    calls = (call for pipeline in run_lines.pipelines(text) for call in pipeline)
    return [call for call in calls if call.words[0].text.startswith(("iree", "mlir-"))]
