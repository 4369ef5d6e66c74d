"""A list of creatures on a page: its cards, and a box whose text counts as one more."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby, islice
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
from oddsmith.web.forms import editor
from oddsmith.web.forms.examples import example
from oddsmith.web.forms.form import Form, id_of

_MOST_SHOWN = 12
_PARTS = ("text", "count", "more")


class ShownCard(NamedTuple):
    """A card as a page draws it. Its inputs are `FIELD.text`, `FIELD.count` and `FIELD.more`."""

    field: str
    title: str
    faces: Sequence[Understood] = ()
    warnings: Sequence[str] = ()
    abilities: Sequence[AbilityHelp] = ()


class ShownLineup(NamedTuple):
    """Its cards and a preview of its box; or while it has neither, its `examples`."""

    cards: Sequence[ShownCard]
    preview: ShownCard | None
    examples: Sequence[ShownCard]
    of_fights: bool


class Lineup:
    """The cards and the box of one name in a form. While it is empty, the page's example stands in.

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

    def each_under(self, rules: Rules) -> list[Callable[[Rules], list[Member]]]:
        """For each card, and for the box, a function that reads it under given rules."""

        def read(number: int, under: Rules) -> list[Member]:
            return self.groups(CardReader(under))[number]

        return [partial(read, number) for number in range(len(self.groups(CardReader(rules))))]

    def groups(self, reader: CardReader) -> list[list[Member]]:
        """The creatures of each card, and then those of the box."""
        own = [self._read(field, reader) for field in self._filled()]
        return own or [reader.card(Card(text)) for text in self._example(reader.rules)]

    def readable(self, rules: Rules) -> Iterator[tuple[str, Member]]:
        """Each different creature on a card with no fault, after what its Edit button needs."""
        for field in self._filled() or [""]:
            with suppress(OddsmithError):
                reader = CardReader(rules)
                members = self._read(field, reader) if field else self.members(reader)
                for number, (member, _) in enumerate(groupby(members)):
                    yield f"{field} {number}" if field in self._fields() else "", member

    def shown(self, rules: Rules, adventure: Adventure = None) -> ShownLineup:
        """Obey any button of this line-up, and say how to draw it."""

        def reader() -> CardReader:
            return CardReader(rules, adventure=adventure)

        with self._form.beside(self._name):
            self._obey(CardReader(rules, as_written=True, adventure=adventure))
        cards, preview = [self._card(field, reader()) for field in self._fields()], None
        with self._form.beside(self._name):
            if self._box:
                of_the_box = reader()
                preview = _shown("", self._read(self._name, of_the_box), of_the_box)
        groups = [] if self._filled() else self.groups(reader())
        examples = [_shown("", members, reader()) for members in groups]
        return ShownLineup(cards, preview, examples, self._of_fights)

    def _obey(self, reader: CardReader) -> None:
        form, fields = self._form, self._fields()
        if form.do == "remove" and form.to in fields:
            del form.fields[f"{form.to}.text"]
        elif form.do == "earlier" and form.to in fields[1:]:
            self._swap(form.to, fields[fields.index(form.to) - 1])
        elif (picked := form.do.removeprefix("pick-")) in fields:
            form[f"{picked}.more"] = ", ".join(filter(None, [form[f"{picked}.more"], form.to]))
        elif form.do == f"take-{self._name}":
            self.add(form.to)
        elif form.do == f"adopt-{self._name}":
            for text in self._example(reader.rules):
                self._add_text(text, reader)
        elif form.do in (f"add-{self._name}", "add-all") and self._box:
            self._add_text(self._box, reader)
            form.tell(self._name, *reader.warnings([]))
            form[self._name] = ""
        else:
            with form.beside(editor.FIELD):
                self._obey_the_editor(reader)

    def _obey_the_editor(self, reader: CardReader) -> None:
        """`edit.place` is a card and the number of one of its creatures, or this line-up's name."""
        form, rules = self._form, reader.rules
        place = form.to if form.do == "edit-card" else form["edit.place"]
        field, _, number = place.partition(" ")
        is_asked = form.do in ("edit-card", "use-edit", "keep-edit")
        if not (is_asked and field in (self._name, *self._fields())):
            return
        members = [] if field == self._name else self._read(field, reader, count="1")
        runs = [list(copies) for _, copies in groupby(members)]
        at = int(number) if number.isdecimal() and int(number) < len(runs) else None
        if form.do == "edit-card":
            editor.load(form, rules, None if at is None else runs[at][0].creature)
            form["edit.place"] = place
            return
        new = editor.creature(form, rules)
        if form.do == "keep-edit":
            editor.keep(form, rules)
        editor.clear(form)
        if at is None:
            self.add(written(rules, [Member(new)]))
            return
        new = replace(new, head_count=runs[at][0].creature.head_count)
        runs[at] = [member._replace(creature=new) for member in runs[at]]
        form[f"{field}.text"] = written(rules, [member for run in runs for member in run])
        form[f"{field}.more"] = ""

    def _swap(self, one: str, other: str) -> None:
        for part in _PARTS:
            first, second = f"{one}.{part}", f"{other}.{part}"
            self._form[first], self._form[second] = self._form[second], self._form[first]

    def _example(self, rules: Rules) -> list[str]:
        return example(self._form, self._name, rules)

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

    def _read(self, field: str, reader: CardReader, count: str = "") -> list[Member]:
        card = Card(*(self._form[f"{field}.{part}"] for part in _PARTS))
        card = Card(self._form[field]) if field == self._name else card
        with blamed(field):
            return reader.card(card._replace(heads=count or card.heads), self._of_fights)

    def _add_text(self, text: str, reader: CardReader) -> None:
        for card in reader.split_fights(text) if self._of_fights else reader.split(text):
            self.add(card.text, card.heads)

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
