"""The entry point: joins the subcommands and turns errors into exit codes."""

import gc
import importlib
import os
import re
import signal
import sys
import threading
import traceback
from typing import NoReturn

import click
lazy from sqlalchemy.exc import DBAPIError

lazy from bot.markdown import printable
lazy from bot.remedies import explained
lazy from reproducers.model import InfrastructureError, InputError
lazy from rules.model import RuleError

# Each is a command of that name in the module of that name.
COMMANDS = (
    *("rerun", "explain", "show", "upgrade", "reduce", "bisect", "test", "compare"),
    *("scan", "report", "serve", "worker", "builds", "doctor"),
)
ABORT_BISECT = 255  # `git bisect run` takes the usual codes for errors, 1 and 2, for a bad commit.
SHOW_CURSOR = b"\x1b[?25h\n"  # A progress bar hides it.


class _LazyGroup(click.Group):
    """Imports only the command that is called."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"bot.cli.{cmd_name}"), cmd_name)
        # Its first sentence, whole. Left to itself, click would cut it off.
        command.short_help = command.short_help or re.split(r"(?<=\.)\s", command.help or "")[0]
        return command


@click.group(
    cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="mlir-triage")
@click.pass_context
def triage(context: click.Context) -> None:
    """Reruns, classifies and bisects the bug reports of IREE and MLIR."""
    if context.invoked_subcommand not in ("serve", "worker"):  # Those wind down by themselves.
        signal.signal(signal.SIGINT, _stop_at_once)


def _stop_at_once(*_: object) -> NoReturn:
    """Waits for no thread: sandboxes die with this process, and caches and stores change atomically."""
    if sys.stderr.isatty():
        os.write(sys.stderr.fileno(), SHOW_CURSOR)
    os._exit(130)


def main() -> None:
    if sys.platform != "linux":
        sys.exit("triage needs Linux: it runs reproducers under bubblewrap. On Windows, use WSL 2.")
    gc.set_threshold(50_000)  # At the default, collecting takes a sixth of the time spent importing.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start a spinning thread per core.

    fault, misuse = (ABORT_BISECT, ABORT_BISECT) if sys.argv[1:2] == ["test"] else (1, 2)
    try:
        code = triage(prog_name="triage", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(misuse if isinstance(error, click.UsageError) else fault)
    except click.Abort:
        _stop_at_once()
    except (InputError, RuleError) as error:
        _fail(str(error), misuse)
    except (InfrastructureError, OSError) as error:
        _fail(explained(error), fault)
    except Exception as error:
        if not isinstance(error, DBAPIError):
            traceback.print_exc()
            _exit(fault)
        _fail(f"The database failed: {error.orig}", fault)
    _exit(code or 0)


def _fail(message: str, code: int) -> NoReturn:
    print(f"triage: {printable(message)}", file=sys.stderr)
    _exit(code)


def _exit(code: int) -> NoReturn:
    """A build that was fetched on a guess may still be installing, and native code there would abort."""
    if threading.active_count() > 1:
        sys.stdout.flush()
        os._exit(code)
    gc.freeze()  # Spares a last collection.
    sys.exit(code)
