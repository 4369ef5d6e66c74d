"""A game with its options set and any of its rules replaced."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Self, TypeVar

from oddsmith.engine import defaults
from oddsmith.engine.added_parts import widened
from oddsmith.engine.contract import Creature, Game, Parts, Rule
from oddsmith.engine.options import LAB_OPTIONS, Option, merged
from oddsmith.engine.signatures import EngineRules
from oddsmith.engine.views import viewer
from oddsmith.errors import RuleError
from oddsmith.front import front
from oddsmith.words import listed, look_up, tidy

AnyCreature = TypeVar("AnyCreature", bound=Creature)
REQUIRED = ("start", "moves", "aim", "roll", "health")
# In `settings` and `given`, this comes before an option that a coded rule declares. Such a value
# is kept even without the code, so that a saved fight or encounter that has one still opens.
_OWN = "house."


class Rules(EngineRules):
    """A game with its options set. Each rule is an attribute, and is passed this object first."""

    def __init__(
        self,
        game: Game,
        preset: str,
        settings: Mapping[str, object] | None = None,
        replaced: Mapping[str, Rule] | None = None,
        name: str = "",
    ) -> None:
        self.game, self.preset, self.name = game, preset, tidy(name) or preset
        self.replaced = dict(replaced or {})
        self._own = _own_options(self.replaced)
        usual_options = {option.name: option for option in (*game.options, *LAB_OPTIONS)}
        self.known_options = {**self._own, **usual_options}
        self.settings = {self.key_of(key): value for key, value in (settings or {}).items()}
        self.given = {
            **{self.key_of(key): option.default for key, option in self.known_options.items()},
            **game.presets.get(preset, {}),
            **self.settings,
        }
        self.options = SimpleNamespace(
            **{key: each.value_of(self.as_given(key)) for key, each in self.known_options.items()}
        )
        self.originals = {rule.__name__: rule for rule in (*defaults.RULES, *game.rules)}
        if missing := [name for name in REQUIRED if name not in self.originals]:
            raise RuleError(f"The game {game.name} lacks the rules {listed(missing)}.")
        self.original = SimpleNamespace(
            **{key: partial(rule, self) for key, rule in self.originals.items()}
        )
        if added := getattr(self.replaced.get("start"), "added_parts", None):
            usual = self.original.start
            self.original.start = lambda creature, side: widened(usual(creature, side), added)
        for key, rule in {**self.originals, **self.replaced}.items():
            look_up(key, self.originals, f"{game.name} rule")
            setattr(self, key, partial(rule, self))
        self._viewers: dict[tuple[str, str], Callable[[Parts], Parts]] = {}
        self.check_options()

    def __repr__(self) -> str:
        return f"<Rules {self.title}>"

    @property
    def title(self) -> str:
        """The name, with whatever was set on top of it."""
        named = {key.removeprefix(_OWN): value for key, value in self.settings.items()}
        changes = [
            front().in_title(key, value) if isinstance(value, str | int) else f"own {key}"
            for key, value in named.items()
        ]
        changes += [f"own {key}" for key in self.replaced]
        return f"{self.name} ({', '.join(changes)})" if changes else self.name

    @property
    def has_live_nerve(self) -> bool:
        """Whether `nerve` reads parts, so that a side's leader can change during a fight."""
        return hasattr(self.replaced.get("nerve", self.originals["nerve"]), "reads")

    @property
    def knows_death(self) -> bool:
        """Whether these rules tell the dead from others who are out."""
        own = self.replaced.get("counts_as_dead", self.originals["counts_as_dead"])
        return own is not defaults.counts_as_dead

    @property
    def is_deadly(self) -> bool:
        """Whether the dying are left to die when their side loses."""
        return getattr(self.options, "fallen", "live") == "die"

    @property
    def has_abilities_on(self) -> bool:
        return getattr(self.options, "abilities", "on") != "off"

    def counts_abilities(self, creature: Creature) -> bool:
        """Whether the creature has any ability that these rules count."""
        return self.has_abilities_on and bool(self.game.abilities(creature))

    def as_played(self, creature: AnyCreature) -> AnyCreature:
        """The creature, less its abilities if these rules have them off."""
        if self.has_abilities_on:
            return creature
        plain: AnyCreature = self.game.without_abilities(replace(creature, questions=()))
        return plain

    def option(self, name: str) -> Option:
        return look_up(name, self.known_options, f"{self.preset} option")

    def key_of(self, option: str) -> str:
        """An option's key in `settings` and `given`."""
        if str(option).startswith(_OWN):
            return option
        name = self.option(option).name
        return _OWN + name if name in self._own else name

    def as_given(self, option: str) -> object:
        return self.given[self.key_of(option)]

    def with_options(self, settings: Mapping[str, object]) -> Self:
        """These rules with more options set. `table.setting` changes one entry of a table."""
        if not settings:
            return self
        together = dict(self.settings)
        for key, value in settings.items():
            name, _, inner = str(key).partition(".")
            if inner and not key.startswith(_OWN):
                key = self.key_of(name)
                table = self.option(name).as_a_table(together.get(key, self.given[key]))
                value = merged(table, {inner: value})
            together[key] = value
        return type(self)(self.game, self.preset, together, self.replaced, self.name)

    def value_of(self, key: str) -> object:
        """The value in force of an option, or of a `table.setting`."""
        name, _, inner = key.partition(".")
        value = getattr(self.options, self.option(name).name)
        return getattr(value, inner, None) if inner else value

    @cached_property
    def without_routs(self) -> Self:
        """These rules with no side ever fleeing. They are kept, with all that is cached."""
        options = self.game.without_routs or {}
        is_so_already = all(self.as_given(name) == value for name, value in options.items())
        return self if is_so_already else self.with_options(options)

    def declared(self, rule: str, role: str) -> frozenset[str]:
        """The parts of one creature that a rule may read. A replacement adds to the original's."""
        if rule not in self.originals:
            raise RuleError(f"An effect names the rule '{rule}', which {self.preset} lacks.")
        names: set[str] = set()
        for version in (self.originals[rule], self.replaced.get(rule)):
            names.update(getattr(version, "reads", {}).get(role, ()))
            for helper in getattr(version, "through", ()):
                names.update(self.declared(helper, role))
        return frozenset(names)

    def view(self, rule: str, role: str, parts: Parts) -> Parts:
        show = self._viewers.get((rule, role))
        if show is None:
            show = viewer(parts._fields, self.declared(rule, role), rule, role)
            self._viewers[rule, role] = show
        return show(parts)


def _own_options(replaced: Mapping[str, Rule]) -> dict[str, Option]:
    """They travel with the rules that declare them."""
    found: dict[str, Option] = {}
    for rule in replaced.values():
        for option in getattr(rule, "options", ()):
            if found.setdefault(option.name, option) != option:
                raise RuleError(f"Two house rules have an option '{option.name}'. Rename one.")
    return found


def gist_of(rule: Rule) -> str:
    """What a rule does, in its own words: the first paragraph of its docstring."""
    return " ".join((inspect.getdoc(rule) or "").partition("\n\n")[0].split())
