"""Makes up the command of a thread that gives it only in words, or not at all."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from reproducers.extract import limits
from reproducers.extract.commands.loose import LooseOption
from reproducers.extract.reading import Reading
from reproducers.extract.text.pieces import Role
from reproducers.extract.words import cues
from reproducers.extract.words.cues import Stance, any_of
from reproducers.extract.words.targets import BACKEND_WORDS, CPU, backend_of, has_target, named_backend
from reproducers.model import Command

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
_CHIPS = {
    "rocm": (r"(?:hip|rocm)-target", "--iree-hip-target", r"\bgfx\d{2}[\da-f]{1,2}\b", "gfx942"),
    "cuda": (r"cuda-(?:llvm-)?target", "--iree-cuda-target", r"\bsm_\d{2,3}\b", ""),
}


def compile_command(reading: Reading, loose: Sequence[LooseOption], ir: str, device: str = "") -> Command:
    named: dict[str, str] = {}
    for option in loose:
        if option.name.startswith(("iree-", "compile-")) and not _NEEDS_VALUE.fullmatch(option.arg):
            named.setdefault(option.name, option.arg)
    command = Command("iree-compile", tuple(named.values()))
    if _EXECUTABLE.search(ir) and not any(name.startswith("compile-") for name in named):
        command = command.plus("--compile-mode=hal-executable")
    if has_target(command):
        return command
    spoken = failing_backend(reading)
    backend = named_backend(" ".join(command.args)) or named_backend(device) or spoken
    backend = spoken if (backend, spoken) == (CPU, "vmvx") else backend
    target = f"--iree-hal-target-backends={backend}"
    return Command(command.tool, (target, *_chip(reading, backend, command), *command.args))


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


def failing_backend(reading: Reading) -> str:
    """The backend that the thread speaks of most, leaving out those that it says are fine."""
    shown = "\n".join(_NAMES_BACKEND.findall(reading.text(0, Role.OUTPUT, Role.IR)))
    replies = [(reading.prose(post), 1) for post in range(1, 6)]
    votes: Counter[str] = Counter()
    for text, weight in [(reading.title, 4), (shown, 4), (reading.prose(0), 2), *replies]:
        for word in islice(BACKEND_WORDS.finditer(text), limits.COMMANDS):
            before, after = cues.clause_around(word)
            is_fine = _COMPARED.search(before) or cues.stance(before, after) is Stance.WORKS
            votes[backend_of(word)] += -weight if is_fine else weight
    return next((backend for backend, count in votes.most_common(1) if count > 0), CPU)


def _chip(reading: Reading, backend: str, command: Command) -> list[str]:
    if backend not in _CHIPS:
        return []
    given, flag, pattern, default = _CHIPS[backend]
    named = re.search(pattern, f"{reading.title} {reading.prose(0)}")
    chip = named[0] if named else default
    return [f"{flag}={chip}"] if chip and not re.search(given, " ".join(command.args)) else []
