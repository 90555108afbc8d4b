"""The functions in a stack trace, as LLVM, sanitizers, gdb and lldb print them."""

import re
from itertools import takewhile

from rules.signatures.tables import folded, wording

MAX_FRAMES = 80
# Without debug information, macOS and Windows name the nearest exported symbol, however far it is.
MAX_OFFSET = 50_000

_FRAME = (
    r"(?m)^[ \t*]{0,12}(?:"
    r"#\d+ +(?:0x[\da-fA-F]+ (?:in )?)?"  # llvm-symbolizer, sanitizers, gdb
    r"|\d+ +\S{1,200} +0x[\da-f]+ "  # LLVM without its symbolizer
    r"|frame #\d+: \S{1,20} [^`\n]{1,200}`"  # lldb
    r"|0x[\dA-F]{16}, [^,\n]{1,300}, "  # LLVM on Windows
    r"|(?:\[Inline Frame\] )?[\w.-]{1,80}\.(?:exe|dll)!"  # Visual Studio
    r")(.{1,1500})"
)


def read_frames(log: str) -> tuple[str, ...]:
    """Innermost first, without return types, template arguments and parameters."""
    names: list[str] = []
    for count, frame in enumerate(re.finditer(_FRAME, log)):
        if count == MAX_FRAMES:
            break
        offset = re.search(r" \+ (0x[\dA-Fa-f]+|[1-9]\d{0,15})\b", frame[1])
        if not (offset and int(offset[1], 0) > MAX_OFFSET):
            names.append(function_name(frame[1]))
    return tuple(dict.fromkeys(filter(None, names)))


def function_name(declaration: str) -> str:
    text = re.sub(
        r"\(anonymous namespace\)::|`anonymous namespace'::|\{anonymous\}::|decltype\(auto\)", "", declaration
    )
    depth, outside = 0, []
    for piece in re.split(r"([<>(])", text):
        if piece == "(" and not depth:
            break
        if piece in ("<", ">"):
            depth = max(0, depth + (1 if piece == "<" else -1))
        elif not depth:
            outside.append(piece)
    words = re.split(r" \+ | at | /", "".join(outside))[0].split()
    name = words[-1].lstrip("*&").rstrip(":") if words else ""
    return name if re.fullmatch(r"[A-Za-z_][\w:~]*", name) else ""


def is_pass(frame: str) -> bool:
    return "::runOnOperation" in frame and not frame.startswith("mlir::detail")


def running_pass(frames: tuple[str, ...]) -> str:
    return next(
        (frame.partition("::runOnOperation")[0].rpartition("::")[2] for frame in frames if is_pass(frame)), ""
    )


def in_mlir(frames: tuple[str, ...]) -> list[str]:
    """MLIR's frames below the drivers that every pass runs in. A build without symbols still names these."""
    drivers = re.compile(r"Pattern|Greed|Conversion|walk|Pass|Main|verify|splitAnd|[pP]arallel")
    inner = takewhile(lambda frame: not drivers.search(frame), frames)
    return [frame for frame in inner if frame.startswith("mlir::")]


def telling(frames: tuple[str, ...]) -> tuple[str, ...]:
    """The frames inside the running pass that not every crash has, without their namespaces."""
    common = folded(wording().common_frames)
    names = []
    for frame in frames:
        if is_pass(frame):
            break
        if not common.search(frame):
            *scopes, function = frame.split("::")
            is_method = scopes and re.search(r"^[A-Z].*[a-z]", scopes[-1])
            names.append(f"{scopes[-1]}::{function}" if is_method else function)
    return tuple(names)
