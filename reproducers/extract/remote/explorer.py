"""Compiler Explorer's links: the short ones, and those that hold the whole session."""

import base64
import json
import re
import zlib
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote

import prison
from lzstring import LZString

from rules.toolchains import MLIR, ToolRole

LINK = re.compile(
    r"https?://(?:[\w.]+\.)?(?:godbolt\.org|godbo\.lt|compiler-explorer\.com)/"
    r"(?:z/(?P<short>\w+)|clientstate/(?P<state>[^?#]+)|(?:e/?)?#(?P<layout>[zg]:.+))"
)


def sources(link: re.Match[str], fetch: Callable[[str], bytes]) -> Iterator[tuple[str, bytes]]:
    """Each MLIR editor, under a RUN line for each of its compilers."""
    for session in _sessions(link, fetch):
        if session["language"] == "mlir":
            runs = [_run_line(compiler) for compiler in session.get("compilers", [])]
            yield "Compiler Explorer", f"{session['source']}\n{''.join(runs)}".encode(errors="replace")


def _sessions(link: re.Match[str], fetch: Callable[[str], bytes]) -> list[dict[str, Any]]:
    if link["layout"]:
        return _in_layout(_from_rison(link["layout"]))
    if link["short"]:
        state = fetch(f"https://godbolt.org/api/shortlinkinfo/{link['short']}")
    else:
        state = base64.b64decode(unquote(link["state"]).replace("-", "+").replace("_", "/") + "==")
        state = state if state.startswith(b"{") else zlib.decompress(state, wbits=47)
    return list(json.loads(state)["sessions"])


def _from_rison(text: str) -> Any:
    """The page's layout is Rison, in which `+` stands for a space. `z` holds it compressed."""
    if text.startswith("z:"):
        text = LZString.decompressFromBase64(unquote(text[2:]).strip("'"))
    return prison.loads(f"({unquote(text.replace('+', ' '))})")


def _in_layout(layout: Any) -> list[dict[str, Any]]:
    """The layout's keys are minified, so its panes are told by what they hold."""
    panes, pending = [], [layout]
    while pending:
        part = pending.pop()
        panes += [part] if isinstance(part, dict) else []
        pending += (
            reversed(part.values())
            if isinstance(part, dict)
            else part[::-1]
            if isinstance(part, list)
            else []
        )
    editors = [pane for pane in panes if isinstance(pane.get("source"), str)]
    return [
        {
            "language": editor.get("lang"),
            "source": editor["source"],
            "compilers": [
                {"id": pane["compiler"], "options": pane.get("options", "")}
                for pane in panes
                if "compiler" in pane and (len(editors) == 1 or pane.get("source") == editor.get("j"))
            ],
        }
        for editor in editors
    ]


def _run_line(compiler: dict[str, str]) -> str:
    tool = MLIR.tool(ToolRole.TRANSLATOR if "translate" in compiler["id"] else ToolRole.OPTIMIZER)
    return f"// RUN: {tool} %s {compiler.get('options', '')}\n"
