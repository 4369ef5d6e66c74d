"""The `oddsmith` command."""

import atexit
import errno
import gc
import io
import os
import re
import sys
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, NoReturn, TextIO

import oddsmith
from oddsmith.cli.printing import CommandLine, print_result
from oddsmith.errors import OddsmithError
from oddsmith.front import asking
from oddsmith.garbage import collect_rarely
from oddsmith.report.output.streams import open_closed_streams
from oddsmith.words import without_control_codes

if TYPE_CHECKING:
    import typer

# Only the module of the command that was asked for is loaded, so that a roll starts at once.
_MODULES = {
    "dice": "roll odds",
    "fights": "fight attack show dex rules",
    "library": "library",
    "prep": "prep delve roll-up",
    "ogres": "ogres",
    "play": "play",
    "web": "serve",
    "design": "tune goals",
    "sweeps": "sweep",
    "reports": "report handout",
}
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def build(command: str = "") -> "typer.Typer":
    import typer

    app = typer.Typer(
        name="oddsmith",
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_about)
    wanted = [module for module, commands in _MODULES.items() if command in commands.split()]
    for module in wanted or _MODULES:
        app.add_typer(import_module(f"oddsmith.cli.{module}").app)
    return app


def _about() -> None:
    """Exact odds, best play and playtests for tabletop role-playing games.

    Try: oddsmith fight Pikachu vs Spearow
    """


def _run(given: list[str]) -> None:
    try:
        with asking(CommandLine()):
            _dispatch(given)
    finally:
        # Left to the interpreter's exit, a failure to flush could not be explained.
        sys.stdout.flush()


def _dispatch(given: list[str]) -> None:
    command, *rest = given or [""]
    if command == "--version":
        from importlib.metadata import version

        print(f"oddsmith {version('oddsmith')}")
    elif command == "roll" and rest and not any(each.startswith("-") for each in rest):
        # With no flags to read, loading Typer would double the time of a roll.
        print_result(oddsmith.roll(" ".join(rest)))
    else:
        build(command)(given, prog_name="oddsmith")
    sys.exit(0)


def main(arguments: list[str] | None = None) -> None:
    open_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    given = sys.argv[1:] if arguments is None else arguments
    # Pasted bullets and negative expressions are text. A space in front stops them being flags.
    given = [
        f" {each}" if re.match(r"-[^-a-z]|-(?:d[\d%{(f]|m..\()", each) else each for each in given
    ]
    if arguments is None:
        collect_rarely()
        atexit.register(gc.freeze)
    try:
        _run(given)
    except OddsmithError as error:
        _refuse(str(error))
    except BrokenPipeError:
        _discard(sys.stdout)
        sys.exit(1)
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        _discard(sys.stdout)
        _refuse("The output cannot be written: the disk is full. Free some space.")


def _refuse(message: str) -> NoReturn:
    try:
        print(f"Error: {without_control_codes(message)}", file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)
    sys.exit(2)


def _discard(stream: TextIO) -> None:
    """Python would complain again as it flushes on the way out."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
