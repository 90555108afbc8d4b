"""Makes up the command of a thread that gives it only in words, or not at all."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from reproducers.extract import limits
from reproducers.extract.commands.loose import LooseOption
from reproducers.extract.document import Document
from reproducers.extract.text.pieces import Role
from reproducers.extract.words import cues
from reproducers.extract.words.cues import Stance, any_of
from reproducers.model import Command
from rules.toolchains import (
    BACKEND_WORDS,
    BACKENDS,
    CPU,
    IREE,
    VMVX,
    ToolRole,
    backend_of,
    has_target,
    named_backend,
    target_option,
)

_PASS = any_of(
    r"(?<!-)(?:convert|lower|test|fold|one-shot|remove|buffer|loop|iree-(?:codegen|flow|stream|hal|util)"
    r"|affine|linalg|scf|tosa|spirv|gpu|sparse|arith|vector|memref)(?>(?:-[a-z\d]++){2,})",
    r"(?<!-)(?:lower-affine|symbol-dce|canonicaliz(?=e|ation)|cse\b|sccp|mem2reg|sroa|inline(?=r| pass))",
)
_PIPELINE = re.compile(r"`((?:builtin\.module|func\.func)\([^`]++)`")
_NEEDS_VALUE = re.compile(r"[^=]*(?:backends|device|target|triple|type|cpu|features|to|level)")
_NAMES_BACKEND = re.compile(r"target[ (=]*+<\"[\w-]+|drivers.\w+")
_COMPARED = re.compile(r"\b(?:from|than|unlike|vs\.?|compared (?:to|with)|matches) (?:the |on )?`?$", re.I)
_EXECUTABLE = re.compile(r"^hal\.executable\b", re.MULTILINE)


def compile_command(document: Document, loose: Sequence[LooseOption], ir: str, device: str = "") -> Command:
    named: dict[str, str] = {}
    for option in loose:
        if option.name.startswith(("iree-", "compile-")) and not _NEEDS_VALUE.fullmatch(option.arg):
            named.setdefault(option.name, option.arg)
    command = Command(IREE.tool(ToolRole.COMPILER), tuple(named.values()))
    if _EXECUTABLE.search(ir) and not any(name.startswith("compile-") for name in named):
        command = command.plus("--compile-mode=hal-executable")
    if has_target(command):
        return command
    spoken = failing_backend(document)
    backend = named_backend(" ".join(command.args)) or named_backend(device) or spoken
    backend = spoken if (backend, spoken) == (CPU, VMVX) else backend
    return Command(
        command.tool, (target_option(backend), *chip_options(document, backend, command), *command.args)
    )


def opt_command(tool: str, loose: Sequence[LooseOption], texts: Sequence[str]) -> Command:
    """With the passes that are named as flags, else as words; with none if none is named."""
    if args := [option.arg for option in loose if not option.is_for_runtime]:
        return Command(tool, tuple(args))
    for text in texts:
        if pipeline := _PIPELINE.search(text):
            return Command(tool, (f"--pass-pipeline={pipeline[1]}",))
        if word := _PASS.search(re.sub(r"https?://\S++", "", text)):
            return Command(tool, (f"--{re.sub('aliz$', 'alize', word[0].lower())}",))
    return Command(tool)


def failing_backend(document: Document) -> str:
    """The backend that the thread speaks of most, leaving out those that it says are fine."""
    return next((backend for backend, count in backend_votes(document).most_common(1) if count > 0), CPU)


def backend_votes(document: Document) -> Counter[str]:
    """Positive for a backend that the thread blames, and negative for one that it says is fine."""
    shown = "\n".join(_NAMES_BACKEND.findall(document.text(0, Role.OUTPUT, Role.IR)))
    replies = [(document.prose(post), 1) for post in range(1, 6)]
    votes: Counter[str] = Counter()
    for text, weight in [(document.title, 4), (shown, 4), (document.prose(0), 2), *replies]:
        for word in islice(BACKEND_WORDS.finditer(text), limits.COMMANDS):
            before, after = cues.clause_around(word)
            is_fine = _COMPARED.search(before) or cues.stance(before, after) is Stance.WORKS
            votes[backend_of(word)] += -weight if is_fine else weight
    return votes


def chip_options(document: Document, backend: str, command: Command) -> list[str]:
    chip = BACKENDS[backend].chip
    if chip is None or re.search(chip.given, " ".join(command.args)):
        return []
    named = re.search(chip.words, f"{document.title} {document.prose(0)}")
    return [f"--{chip.option}={named[0] if named else chip.default}"] if named or chip.default else []
