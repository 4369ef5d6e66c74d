"""Answer a result's questions: by a flag, or at a prompt once the result has been printed."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Option

from oddsmith.cli.common import Printed
from oddsmith.errors import OddsmithError, UnreadableError
from oddsmith.report.blocks import Ask
from oddsmith.report.result import Result
from oddsmith.words import listed, quoted, without_control_codes

if TYPE_CHECKING:
    from oddsmith.registry import RulesLike


@dataclass
class Replying:
    replies: Annotated[
        list[str] | None,
        Option(
            "--answer",
            metavar='"NAME Q1=b"',
            help="Answer a question by its letter or in your own words, and keep that. Repeats.",
        ),
    ] = None

    def answers(self) -> dict[str, str]:
        for reply in self.replies or ():
            if not all(map(str.strip, reply.partition("="))):
                raise UnreadableError(f'Write an answer like "Ghost Q1=b", not {quoted(reply)}.')
        return dict(reply.split("=", 1) for reply in self.replies or ())


@dataclass
class Answering(Replying):
    asks: Annotated[
        bool, Option("--ask/--no-ask", help="In a terminal, prompt for the questions that matter.")
    ] = True

    def emit(
        self, out: Printed, rules: "RulesLike", run: Callable[[dict[str, str]], Result]
    ) -> None:
        """Print the result; and again, for as long as the user answers any of its questions."""
        out.emit(result := run(self.answers()))
        is_at_a_terminal = bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())
        while self.asks and is_at_a_terminal and not out.as_json and _asked(result._blocks, rules):
            print()
            out.emit(result := run({}))


def _asked(blocks: Sequence[object], rules: "RulesLike") -> bool:
    """Prompt for each question, and say whether any was answered."""
    answered = False
    try:
        for ask in (block for block in blocks if isinstance(block, Ask)):
            answered |= _ask(ask, rules)
    except (EOFError, KeyboardInterrupt):
        print()
    return answered


def _ask(ask: Ask, rules: "RulesLike") -> bool:
    from oddsmith.api.library import answer

    print(f"\n{without_control_codes(ask.title)}")
    while reply := input(
        f"{listed([*ask.choices, 'your own words'], 'or')}; Enter skips: "
    ).strip():
        try:
            print(answer(ask.question, reply, rules=rules))
        except OddsmithError as error:
            print(without_control_codes(str(error)), file=sys.stderr)
        else:
            return True
    return False
