"""Find games, presets and house rules."""

import json
import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

from oddsmith import catalogue, files
from oddsmith.engine.contract import Game
from oddsmith.engine.rules import Rules
from oddsmith.engine.stacking import extended, stacked
from oddsmith.errors import (
    LimitError,
    OddsmithError,
    UnknownNameError,
    UnreadableError,
    located,
    of_kind,
    within,
)
from oddsmith.toml_text import parse_toml
from oddsmith.words import fold, one_of, quoted, suggestion

DEFAULT = "oddish"
ENTRY_POINT = "oddsmith.games"
_BUILT_IN = ("odd", "ogres")
MOST_STACKED = 20
LARGEST_HOUSE_RULES = 2**20

Layer = Rules | files.PathLike
RulesLike = Layer | Sequence[Layer] | None
Options = Mapping[str, object] | None


def built_in() -> Iterator[Game]:
    """Each is loaded only when a search gets to it."""
    for name in _BUILT_IN:
        yield import_module(f"oddsmith.games.{name}").GAME


def games() -> Iterator[Game]:
    yield from built_in()
    yield from _installed()


@cache
def _installed() -> list[Game]:
    from importlib.metadata import entry_points

    found = []
    for entry in entry_points(group=ENTRY_POINT):
        try:
            game = entry.load()
            Rules(game, game.preset_names[0])
            found.append(game)
        except Exception as error:  # somebody else's broken game must not stop ours
            logging.getLogger("oddsmith").warning(
                "The game %s cannot be loaded: %r", entry.name, error
            )
    return found


def presets() -> dict[str, Game]:
    return {name: game for game in games() for name in game.preset_names}


@cache
def _preset(folded: str) -> Rules | None:
    for game in games():
        for name in game.preset_names:
            if fold(name) == folded:
                return Rules(game, name)
    return None


def preset(name: str) -> Rules:
    if found := _preset(fold(name)):
        return found
    raise _no_such(name, presets())


def _no_such(name: str, known: Iterable[str]) -> UnknownNameError:
    return UnknownNameError(f"There are no rules called {quoted(name)}.{suggestion(name, known)}")


def names() -> list[str]:
    """The presets, then the house rules in the library."""
    kept = []
    with suppress(OddsmithError):  # whatever next looks a name up says what is wrong
        kept = [each.name for each in catalogue.labels() if each.kind == catalogue.HOUSE_RULES]
    return [*presets(), *kept]


def named(name: str) -> Rules:
    """A preset, or house rules from the library; never a file."""
    if found := _preset(fold(name)) or _from_the_library(name):
        return found
    raise _no_such(name, names())


def _from_the_library(name: str) -> Rules | None:
    row = catalogue.find(name)
    if not row or row.kind != catalogue.HOUSE_RULES:
        return None
    entry = json.loads(row.entry)
    return kept_rules(row.name, entry["text"], entry["rules"])


def kept_rules(name: str, text: str, extends: str) -> Rules:
    """House rules go by their name in the library, whatever their text calls them."""
    found = from_text(text, f"{name}, in your library", extends)
    return Rules(found.game, found.preset, found.settings, name=name)


def find_rules(rules: RulesLike = None, options: Options = None, default: str = "") -> Rules:
    """Rules from a name, a house-rules file or a stack of them, with options set on top."""
    layers = [] if rules is None else list(rules) if isinstance(rules, list | tuple) else [rules]
    within(len(layers), 0, MOST_STACKED, "The number of rules in a stack")
    found = None
    for layer in layers:
        found = _laid(layer, found, default or DEFAULT)
    return (found or (named(default) if default else usual())).with_options(settings_of(options))


def usual() -> Rules:
    """The rules to use where none are named: those in ODDSMITH_RULES, or else Into the Oddish."""
    with located("ODDSMITH_RULES"):
        return named(os.environ.get("ODDSMITH_RULES") or DEFAULT)


def _laid(layer: object, under: Rules | None, default: str) -> Rules:
    if not isinstance(layer, Rules):
        name = str(of_kind(layer, str | os.PathLike, "a preset, a file or house.rules()"))
        if is_code(name):
            raise UnreadableError(
                f"{name} is code, which runs only when it is named on the command line. "
                "From Python, import it and pass house.rules()."
            )
        if _is_file(name):
            return from_text(files.read_text(name), name, default, under)
        layer = named(name)
    return stacked(under, layer) if under else layer


def is_code(name: str) -> bool:
    return name.lower().endswith(".py")


def _is_file(name: str) -> bool:
    if Path(name).suffix:
        return files.exists(name) or not _from_the_library(name)
    return files.exists(name) and not (_preset(fold(name)) or fold(name) in map(fold, names()))


def settings_of(options: Options) -> dict[str, object]:
    return dict(of_kind(options or {}, Mapping, 'options as a dict, such as {"miss": "below"}'))


def from_text(text: str, source: str, default: str = DEFAULT, under: Rules | None = None) -> Rules:
    """House rules from TOML. A table may stand by itself, as `[type_chart]`, or in `[options]`."""
    if len(text) > LARGEST_HOUSE_RULES:
        raise LimitError(f"{source} is over the limit of 1 MB for house rules. Shorten it.")
    document = parse_toml(text, source)
    with located(source):
        if not document:
            raise UnreadableError('It is empty. Start it with extends = "oddish".')
        base = preset(str(document.pop("extends", under.preset if under else default)))
        name = str(document.pop("name", Path(source).stem))
        settings = document.pop("options", {})
        if not isinstance(settings, dict):
            raise UnreadableError("options must be a table. Put [options] on a line above them.")
        keys = ("extends", "options", *base.known_options, *(under or base).known_options)
        for key in document:
            if one_of(key, keys, f"{base.preset} option" if under else "key") in settings:
                raise UnreadableError(f"{key} is set twice. Keep one.")
        if under:
            return extended(under, base, settings | document, name)
        return Rules(base.game, base.preset, settings | document, name=name)


def as_toml(extends: str, settings: Mapping[str, object]) -> str:
    import tomli_w

    return tomli_w.dumps({"extends": extends, "options": settings})


def read_settings(settings: list[str]) -> dict[str, object]:
    """Options from `name=value` texts."""
    for setting in settings:
        if "=" not in setting:
            raise UnreadableError(f"{quoted(setting)} sets nothing. Write it like miss=below.")
    return {name.strip(): value for name, _, value in (each.partition("=") for each in settings)}
