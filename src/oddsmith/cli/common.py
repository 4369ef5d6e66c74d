"""Flags that many commands share."""

import inspect
import re
from collections.abc import Callable, Container
from dataclasses import dataclass, is_dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from oddsmith import files
from oddsmith.cli.printing import print_file, print_result
from oddsmith.errors import UnreadableError
from oddsmith.report.result import Result

if TYPE_CHECKING:
    from oddsmith.engine.rules import Rules

Command = Callable[..., None]

VERSUS = ("vs", "vs.", "versus")
_HEAD_COUNT = re.compile(r"(?:\d+|\d*d\d+(?:[-+]\d+)?)[x×]", re.I)

Roster = Annotated[
    list[str] | None, Option("--roster", metavar="FILE", help="A file in which to look up names.")
]
Seed = Annotated[int | None, Option("--seed", help="Make any random result repeatable.")]
Faces = Annotated[str | None, Option("--faces", metavar="1,2,5", help="Dice that you rolled.")]
First = Annotated[str | None, Option("--first", help="Who acts first: dex, a, b or coin.")]
Policy = Annotated[
    str | None, Option("--policy", help="How moves are chosen: best, damage, tactical or random.")
]
Fights = Annotated[int | None, Option("--fights", help="Sample this many fights.")]
Sides = Annotated[
    list[str],
    Argument(metavar="A... vs B...", help="Names, stat lines or files. 3x in front makes three."),
]


def command(app: Typer, name: str | None = None) -> Callable[[Command], Command]:
    """Like `app.command`, but a dataclass parameter stands for a flag for each of its fields."""

    def register(function: Command) -> Command:
        own = inspect.signature(function).parameters
        groups: dict[str, Any] = {
            k: p.annotation for k, p in own.items() if is_dataclass(p.annotation)
        }
        flags = {key: inspect.signature(group).parameters for key, group in groups.items()}
        flat = [parameter for key, parameter in own.items() if key not in groups]
        flat += [parameter for group in flags.values() for parameter in group.values()]

        def run(**given: Any) -> None:
            with files.one_command():
                for key, group in groups.items():
                    given[key] = group(**{flag: given.pop(flag) for flag in flags[key]})
                function(**given)

        keywords = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in flat]
        run.__dict__["__signature__"] = inspect.Signature(keywords)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
        return app.command(name or function.__name__, help=function.__doc__)(run)

    return register


@dataclass
class Ruled:
    stack: Annotated[
        list[str] | None,
        Option("--rules", metavar="NAME|FILE", help="A preset, .toml or .py. Repeats, and stacks."),
    ] = None
    settings: Annotated[
        list[str] | None, Option("--set", metavar="OPTION=VALUE", help="Set an option. Repeats.")
    ] = None
    given: Annotated[
        list[str] | None,
        Option("--given", metavar="WORD", help="A circumstance, such as sunlight. Repeats."),
    ] = None

    def arguments(self) -> dict[str, Any]:
        """The `rules` and `options` of an API call."""
        from oddsmith.registry import read_settings

        given = {"given": self.given} if self.given else {}
        options = {**read_settings(self.settings or []), **given}
        return {"rules": named_rules(self.stack), "options": options}


def named_rules(names: list[str] | None) -> "Rules | list[str] | None":
    """The rules that `--rules` names. This is the one place where a user's code is run."""
    from oddsmith.registry import find_rules, is_code

    if not names or not any(map(is_code, names)):
        return names or None
    from oddsmith.house import run_file

    coded = {name: run_file(name) for name in names if is_code(name)}
    usual = next(iter(coded.values())).preset
    return find_rules([coded.get(name, name) for name in names], default=usual)


class Passed:
    """Flags that are passed on to an API call under their own names."""

    def arguments(self) -> dict[str, Any]:
        return vars(self)


@dataclass
class Rolling(Passed):
    roll: Annotated[bool, Option("--roll", help="Roll it, in place of giving the odds.")] = False
    faces: Faces = None
    seed: Seed = None


@dataclass
class Judged(Passed):
    first: First = None
    policy: Policy = None
    fights: Fights = None
    roster: Roster = None
    seed: Seed = None


@dataclass
class Carried:
    last: Annotated[
        str | None, Option("--from", metavar="FIGHT", help="Side A is this saved fight's party.")
    ] = None
    rest: Annotated[bool, Option("--rest", help="The party has had a short rest.")] = False
    week: Annotated[bool, Option("--week", help="The party has had a week's rest.")] = False

    def sides(self, words: list[str], rules: Ruled) -> tuple[Any, Any, dict[str, Any]]:
        """Both sides, and the `rules` and `options` of an API call."""
        chosen = rules.arguments()
        if not self.last:
            if self.rest or self.week:
                raise UnreadableError("A rest needs a party. Name its last fight with --from.")
            return *sides(words), chosen
        from oddsmith.api.play import party, rules_after

        a, b = sides(words[words[0].lower() == "vs" :]) if words else (None, None)
        carried = party(self.last, "week" if self.week else "short" if self.rest else "none")
        chosen["rules"] = rules_after(self.last, chosen["rules"])
        return ([*carried, *a], b, chosen) if a and b else (carried, a, chosen)


@dataclass
class Printed:
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False

    def emit(self, result: Result) -> None:
        print_result(result, self.as_json)

    def emit_text(self, field: str, text: str, warnings: list[str] | None = None) -> None:
        print_file(field, text, list(dict.fromkeys(warnings or [])), self.as_json)

    def emit_or_write(self, field: str, text: str, file: str | None) -> None:
        if file:
            files.write(file, text)
            field, text = "message", f"Wrote {file}.\n"
        self.emit_text(field, text)


@dataclass
class Charted(Printed):
    plot: Annotated[str | None, Option(metavar="FILE", help="Save a chart, .svg or .png.")] = None
    csv: Annotated[str | None, Option(metavar="FILE", help="Save the figures as CSV.")] = None
    html: Annotated[str | None, Option(metavar="FILE", help="Save it as a web page.")] = None

    def __post_init__(self) -> None:
        if self.plot or self.csv or self.html:
            from oddsmith.report.output.saving import check_names

            check_names(self.plot, self.csv, self.html)
            files.will_write(self.plot, self.csv, self.html)

    def emit(self, result: Result) -> None:
        saves = (result.save_csv, result.save_plot, result.save_html)
        for path, save in zip((self.csv, self.plot, self.html), saves, strict=True):
            if path:
                save(path)
        super().emit(result)


def sides(words: list[str]) -> tuple[list[str], list[str] | None]:
    """Split words at vs into both sides; or, with no vs, whatever was given and None."""
    found = split(words, VERSUS)
    if len(found) > 2 or not all(found):
        raise UnreadableError("Give two sides with one vs between them: 3x Wolf vs Poacher.")
    return found[0], found[1] if found[1:] else None


def split(words: list[str], separators: Container[str]) -> list[list[str]]:
    """The things between separators, with each head count joined to what it counts."""
    found: list[list[str]] = [[]]
    count = ""
    for word in words:
        if word.strip().lower() in separators:
            found.append([])
        elif _HEAD_COUNT.fullmatch(word) and not count:
            count = f"{word} "
        else:
            found[-1].append(count + word)
            count = ""
    if count:
        raise UnreadableError(f"{count}counts nothing. Put a creature after it: 3x Wolf.")
    return found
