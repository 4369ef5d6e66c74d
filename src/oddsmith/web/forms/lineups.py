"""A list of creatures on a page: its cards, and a box whose text counts as one more."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from oddsmith.api.lineups import (
    Adventure,
    Card,
    CardReader,
    Understood,
    one_side,
    understood,
    written,
)
from oddsmith.engine.contract import AbilityHelp, Creature
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError, blamed
from oddsmith.report.company import company
from oddsmith.web.forms.form import Form, id_of

_MOST_SHOWN = 12


class ShownCard(NamedTuple):
    """A card as a page draws it. Its inputs are `FIELD.text`, `FIELD.count` and `FIELD.more`."""

    field: str
    title: str
    faces: Sequence[Understood] = ()
    warnings: Sequence[str] = ()
    abilities: Sequence[AbilityHelp] = ()


class Lineup:
    """The cards and the box of one name in a form.

    With `of_fights`, each card is the foes of one fight, and so is never split or merged.
    """

    def __init__(self, form: Form, name: str, of_fights: bool = False) -> None:
        self._form, self._name, self._of_fights = form, name, of_fights

    def texts(self) -> list[str]:
        """What each card and the box say, without head counts."""
        given = (
            self._form[field] for field in (*(f"{f}.text" for f in self._fields()), self._name)
        )
        return [text for text in given if text.strip()]

    def members(self, reader: CardReader) -> list[Member]:
        """All its creatures, as one side."""
        groups = self.groups(reader)
        with blamed(self._name):
            return one_side(groups)

    def under(self, rules: Rules) -> list[Member]:
        """All its creatures as these rules read them, as one side and with no warnings."""
        return self.members(CardReader(rules))

    def each_under(self) -> list[Callable[[Rules], list[Member]]]:
        """For each card, and for the box, a function that reads it under given rules."""

        def read(field: str, rules: Rules) -> list[Member]:
            return self._read(field, CardReader(rules))

        return [partial(read, field) for field in self._filled()]

    def groups(self, reader: CardReader) -> list[list[Member]]:
        """The creatures of each card, and then those of the box."""
        return [self._read(field, reader) for field in self._filled()]

    def shown(
        self, rules: Rules, adventure: Adventure = None
    ) -> tuple[list[ShownCard], ShownCard | None]:
        """Obey any button of this line-up. Returns its cards, and a preview of the box."""
        form = self._form

        def reader(as_written: bool = False) -> CardReader:
            return CardReader(rules, as_written, adventure)

        if form.do == "remove" and form.to in self._fields():
            del form.fields[f"{form.to}.text"]
        elif (picked := form.do.removeprefix("pick-")) in self._fields():
            form[f"{picked}.more"] = ", ".join(filter(None, [form[f"{picked}.more"], form.to]))
        elif form.do == f"take-{self._name}":
            self.add(form.to)
        elif form.do in (f"add-{self._name}", "add-all") and self._box:
            with form.beside(self._name):
                self._add_the_box(reader(as_written=True))
        cards, preview = [self._card(field, reader()) for field in self._fields()], None
        with form.beside(self._name):
            if self._box:
                of_the_box = reader()
                preview = _shown("", self._read(self._name, of_the_box), of_the_box)
        return cards, preview

    def add(self, text: str, count: str = "1") -> None:
        """Add a card. On a side, more of one that is there unchanged only raises its count."""
        for field in [] if self._of_fights else self._fields():
            so_far = self._form[f"{field}.count"]
            is_same = self._form[f"{field}.text"] == text and not self._form[f"{field}.more"]
            if is_same and so_far and (so_far + count).isdecimal():
                self._form[f"{field}.count"] = str(int(so_far[:9]) + int(count))
                return
        # A removed card's other fields are still in the form, so its number is not given again.
        numbers = (key.partition(".")[0] for key in self._form.under(f"{self._name}."))
        last = max((int(number[:6]) for number in numbers if number.isdecimal()), default=0)
        field = f"{self._name}.{last + 1}"
        self._form[f"{field}.text"], self._form[f"{field}.count"] = text, count

    def as_text(self, rules: Rules) -> str:
        """All of it, for another page's box."""
        with suppress(OddsmithError):
            return written(rules, self.under(rules))
        return "\n".join(self.texts())

    @property
    def _box(self) -> str:
        return self._form[self._name].strip()

    def _fields(self) -> list[str]:
        keys = self._form.under(f"{self._name}.")
        return [
            f"{self._name}.{key.removesuffix('.text')}" for key in keys if key.endswith(".text")
        ]

    def _filled(self) -> list[str]:
        return [*self._fields(), *([self._name] if self._box else [])]

    def _read(self, field: str, reader: CardReader) -> list[Member]:
        parts = (self._form[f"{field}.{part}"] for part in ("text", "count", "more"))
        card = Card(self._form[field]) if field == self._name else Card(*parts)
        with blamed(field):
            return reader.card(card, self._of_fights)

    def _add_the_box(self, reader: CardReader) -> None:
        if self._of_fights:
            self._read(self._name, reader)
        for card in [Card(self._box)] if self._of_fights else reader.split(self._box):
            self.add(card.text, card.heads)
        self._form.tell(self._name, *reader.warnings([]))
        self._form[self._name] = ""

    def _card(self, field: str, reader: CardReader) -> ShownCard:
        """One with a fault is shown as far as it can be read."""
        with self._form.beside(field):
            return _shown(field, self._read(field, reader), reader)
        text = self._form[f"{field}.text"]
        with suppress(OddsmithError):
            return _shown(field, reader.card(Card(text), self._of_fights), reader)
        return ShownCard(
            field, text.strip().partition("\n")[0][:60] if text[:1] != "[" else "A creature"
        )


def creature_id(rules: Rules, creature: Creature) -> str:
    """An id for a creature's part of a page, which changes only if the creature does."""
    return id_of(creature.counted_name, rules.game.write(creature), *creature.not_counted)


def _shown(field: str, members: Sequence[Member], reader: CardReader) -> ShownCard:
    faces = list(islice(understood(reader.rules, members), _MOST_SHOWN))
    title, offered = members[0].team or company(members), reader.rules.game.ability_help
    return ShownCard(field, title, faces, reader.warnings([]), offered)
