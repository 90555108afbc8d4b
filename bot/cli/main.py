"""The entry point: joins the subcommands and turns errors into exit codes."""

import importlib
import sys

# Each is a function of that name in the module of that name. Only the one called is imported.
COMMANDS = ("rerun", "show", "upgrade", "reduce", "scan", "report", "serve", "worker", "builds", "doctor")


def main() -> None:
    if sys.platform != "linux":
        sys.exit("triage needs Linux: it runs reproducers under bubblewrap. On Windows, use WSL 2.")

    import typer
    from sqlalchemy.exc import DBAPIError

    from reproducers.model import Fault, InputError
    from rules.model import RuleError

    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback(help="Reruns, classifies and bisects the bug reports of IREE and MLIR.")(lambda: None)
    for name in [name for name in sys.argv[1:2] if name in COMMANDS] or COMMANDS:
        app.command()(getattr(importlib.import_module(f"bot.cli.{name}"), name))
    try:
        app(prog_name="triage")
    except (InputError, RuleError) as error:
        _fail(str(error), 2)
    except DBAPIError as error:
        _fail(f"The database failed: {error.orig}", 1)
    except (Fault, OSError) as error:
        _fail(str(error), 1)


def _fail(message: str, code: int) -> None:
    print(f"triage: {message}", file=sys.stderr)
    sys.exit(code)
