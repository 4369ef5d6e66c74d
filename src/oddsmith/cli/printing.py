"""Put a result on the terminal, and word its hints for the command line."""

import os
import shlex
import shutil
import sys
from typing import Any

from oddsmith.front import Front
from oddsmith.report.output.terminal import as_text
from oddsmith.report.result import Result
from oddsmith.words import listed, without_control_codes

_MOST_WARNINGS = 12
_FLAGS = {"name": "as", "options": "set", "dials": "vary", "coded": "rules"}


def print_result(result: Result, as_json: bool = False) -> None:
    _warn(result.warnings)
    if as_json:
        _print_json(result.to_json())
        return
    color = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.name != "nt"
    unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    width = min(max(shutil.get_terminal_size().columns, 40), 110)
    print(as_text(result._blocks, width, color, unicode), flush=True)


def print_file(field: str, text: str, warnings: list[str], as_json: bool) -> None:
    """Print the contents of a file, as UTF-8 whatever the console is."""
    _warn(warnings)
    if as_json:
        _print_json({field: text, "warnings": warnings})
    elif sys.stdout.isatty():
        print(without_control_codes(text), end="")
    else:
        sys.stdout.buffer.write(text.encode())


def _warn(warnings: list[str]) -> None:
    for warning in warnings[:_MOST_WARNINGS]:
        print(f"Warning: {without_control_codes(warning)}", file=sys.stderr)
    if (more := len(warnings) - _MOST_WARNINGS) > 0:
        print(f"Warning: and {more:,} more, which --json lists.", file=sys.stderr)


def _print_json(fields: dict[str, Any]) -> None:
    import json

    print(json.dumps(fields), flush=True)


class CommandLine(Front):
    def argument(self, name: str, values: tuple[object, ...]) -> str:
        if (name, values) == ("limit", (None,)):
            return "--all"
        if name == "answers":
            pairs = (pair for each in values if isinstance(each, dict) for pair in each.items())
            return " ".join(f"--answer {shlex.quote(f'{key}={it}')}" for key, it in pairs)
        shown = listed((each for each in values if each is not True), "or")
        return f"--{_FLAGS.get(name, name)} {shown}".strip()

    def command(self, words: str) -> str:
        return f"`oddsmith {words}`"
