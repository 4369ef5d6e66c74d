"""A live fight at an interactive prompt."""

import re
import sys
from collections.abc import Callable, Iterable, Sequence

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter

from oddsmith.api.play import odds_from_here
from oddsmith.cli.printing import print_result
from oddsmith.engine import acts
from oddsmith.engine.options import whole
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError, UnknownNameError
from oddsmith.report import scenes
from oddsmith.table import session
from oddsmith.table.actions import Action
from oddsmith.table.live import DiceInput, ReminderError
from oddsmith.table.snapshot import Snapshot, look, playable
from oddsmith.words import fold, quoted, suggestion

HELP = """\
[WHO] MOVE [TARGET] [impaired|enhanced] [: FACES]     such as  sand attack: 3
switch [WHO] INCOMING   test WHO ROLL [: FACES]   skip [WHO]   turn WHO
set WHO hp=3            note WHO [TEXT]           remove WHO   add a|b CREATURE
set WHO poisoned=yes    set WHO MOVE=USES         flee WHO     hurt WHO AMOUNT
auto [a|b]   undo [STEPS]   redo   odds   show   log   help   quit
"""
_VIEWS = ("undo", "redo", "odds", "show", "log", "help", "quit")


class Prompt:
    def __init__(self, name: str, coded: Rules | None) -> None:
        self._name, self._coded = name, coded
        self._now = playable(look(name), coded)
        self._ask: Callable[[str], str] = input
        if sys.stdin.isatty():
            completer = WordCompleter(self._words, ignore_case=True)
            self._ask = PromptSession[str](completer=completer).prompt

    def run(self) -> None:
        print(HELP)
        self._show(look(self._name), tell=False)
        while True:
            try:
                line = self._ask("> ").strip()
                if line.lower() in ("quit", "exit"):
                    return
                if line:
                    self._obey(line)
            except OddsmithError as error:
                print(f"Error: {error}", file=sys.stderr)
                self._now = look(self._name)
            except KeyboardInterrupt:
                print("Nothing was changed. Type quit to leave.")
            except EOFError:
                return

    def _obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        match word.lower():
            case "help" | "?":
                print(HELP)
            case "show":
                self._show(look(self._name), tell=False)
            case "log":
                print(scenes.log(look(self._name, story=-1)))
            case "odds":
                print_result(odds_from_here(self._name, self._coded))
            case "undo":
                steps = whole(rest or 1, 1, 10**6, "The number of steps")
                self._show(session.undo(self._name, steps, self._terms()), tell=False)
            case "redo":
                self._show(session.redo(self._name, self._terms()), tell=False)
            case _:
                typed = re.fullmatch(r"(?!note |add )(.*?):\s*([\d, ]+)", line, re.I)
                self._act(self._action(typed[1] if typed else line), typed[2] if typed else None)

    def _terms(self) -> session.Terms:
        return session.Terms(seen=self._now.revision)

    def _act(self, action: Action, faces: str | None) -> None:
        dice_input = DiceInput(faces, otherwise=None)
        while True:
            try:
                after = session.act(self._name, action, dice_input, self._coded, self._terms())
                return self._show(after, after.has_changed)
            except ReminderError as reminder:
                print(*reminder.events, reminder.question, sep="\n")
                invokes = not self._ask("Invoke? [Y/n] ").strip().lower().startswith("n")
                dice_input = dice_input._replace(invoked=[*dice_input.invoked, invokes])
                if faces is None:
                    dice_input = dice_input._replace(faces=reminder.faces, then_roll=True)

    def _action(self, line: str) -> Action:
        fight, words = self._now.live.fight, line.split() or [""]
        names = [fighter.name for fighter in fight.fighters]
        kind = words.pop(0).lower() if words[0].lower() in session.HANDLERS else "move"
        if kind == "add":
            return Action(kind, "", " ".join(words[1:]), "".join(words[:1]))
        if kind == "auto":
            return Action(kind, target="".join(words))
        who, rest = _leading(words, names)
        if kind == "switch" and not (who and rest) and len(fight.waiting) == 1:
            return Action(kind, fight.fighters[fight.waiting[0]].name, target=" ".join(words))
        if kind != "move":
            text = " ".join(rest)
            return Action(kind, who or text, text, text if kind == "switch" else "")
        said = tuple(
            word.lower() for word in rest if word.lower() in self._now.rules.game.circumstances
        )
        rest = [word for word in rest if word.lower() not in said]
        movers = [f for f in fight.fighters if f.name == who] or [
            fight.fighters[p] for p in fight.waiting
        ]
        for mover in movers:
            move, target = _leading(rest, [move.name for move in mover.moves])
            if move:
                return Action(
                    "move", mover.name, move, " ".join(target[target[:1] == ["on"] :]), said
                )
        known = [move.name for mover in movers for move in mover.moves]
        known += [] if who else [*session.HANDLERS, *_VIEWS, *names]
        near = suggestion("".join(rest[:1]), known) or " Type help."
        raise UnknownNameError(
            f"{quoted(line)} is no command, and no move that can be made now.{near}"
        )

    def _words(self) -> list[str]:
        fight = self._now.live.fight
        moves = [
            move.name
            for mover in (fight.fighters[place] for place in fight.waiting)
            for move in mover.moves
            if acts.available(self._now.rules, move, mover.parts)
        ]
        names = [fighter.name for fighter in fight.fighters]
        extras = [*session.HANDLERS, *_VIEWS, *self._now.rules.game.circumstances]
        return list(dict.fromkeys([*moves, *names, *extras]))

    def _show(self, snapshot: Snapshot, tell: bool = True) -> None:
        self._now = snapshot
        print_result(scenes.scene(snapshot, tell=tell))


def _leading(words: Sequence[str], names: Iterable[str]) -> tuple[str, list[str]]:
    """The longest name that the words start with, and the words after it."""
    known = {fold(name): name for name in names}
    for count in range(len(words), 0, -1):
        if name := known.get(fold(" ".join(words[:count]))):
            return name, list(words[count:])
    return "", list(words)
