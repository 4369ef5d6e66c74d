"""The O.G.R.E.S. page: characters to roll, and the audit."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from oddsmith import registry
from oddsmith.api import library, ogres
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError, blamed, within
from oddsmith.web import wording
from oddsmith.web.forms import rules_panel
from oddsmith.web.forms.form import Answer, Form, Page, Values, id_of
from oddsmith.web.forms.lineups import Lineup, creature_id

MOST_CHARACTERS = 8
_VIEWS = {
    "pools": "Roll",
    "audit": "Audit",
    "mend": "Mend",
}


class Roller(NamedTuple):
    """A character or the game master, with buttons under ids that no other's buttons have.

    `place` is what its Edit button needs, if it has one.
    """

    id: str
    name: str
    rolls: dict[str, ogres.Button]
    place: str


def inputs(form: Form) -> Values:
    if form.do == "use-mend":
        with form.beside("view"):
            _use_the_mend(form)
    rules, values = rules_panel.panel(form, usual="ogres")
    party, rollers, thrown = Lineup(form, "sheet"), [], None
    if form.do == "add-sheet":
        with suppress(OddsmithError):  # adding it as a card tells of any fault
            form.tell("sheet", *library.keep_new(form["sheet"], rules))
    cards = party.shown(rules)
    if form["modifier"].strip().endswith("%"):
        form["percent"] = form.take("modifier")
    with form.beside("terms"):
        thrown = _roll(form, rules) if form.do == "roll" else None
        rollers = list(_rollers(form, rules))
    return {
        **values,
        "party": cards,
        "rollers": rollers,
        "thrown": thrown,
        "is_as_posted": rules.given == registry.preset("ogres").given,
        "kept": [*library.names(rules), *ogres.example_names()],
        "views": _VIEWS,
    }


def answer(form: Form) -> Answer | None:
    rules = in_force(form)
    if form["view"] == "mend":
        return Answer(ogres.calibrate(rules=rules), {"mend": ""})
    if form["view"] == "audit":
        return Answer(ogres.audit(rules=rules, against="ogres" if rules.settings else None))
    characters = _characters(form, rules)
    return Answer(ogres.convert(characters, ac=_ac(form), rules=rules)) if characters else None


def in_force(form: Form) -> Rules:
    """The page's rules, which must be for O.G.R.E.S."""
    return ogres.ogres_rules(rules_panel.in_force(form, usual="ogres"))


def _characters(form: Form, rules: Rules) -> list[Member]:
    members = Lineup(form, "sheet").under(ogres.ogres_rules(rules))
    with blamed("sheet"):
        within(len(members), 0, MOST_CHARACTERS, "The number of characters")
    return members


def _ac(form: Form) -> int:
    return form.number("ac", ogres.USUAL_AC, *ogres.AC_SPAN, "AC")


def _rollers(form: Form, rules: Rules) -> Iterator[Roller]:
    out_of = form.number("out-of", 6, 1, 1000, "The second number")
    settings = ogres.RollSettings(
        modifier=form.number("modifier", 0, -99, 99, "The bonus"),
        percent=form.number("percent", 0, -99, 99, "The bonus", unit="%"),
        ac=_ac(form),
        booms=form.number("booms", 1, 1, 9, "The number of Booms"),
        chance=(form.number("times", 1, 0, out_of, "The first number"), out_of),
    )

    def roller(key: str, name: str, who: Member | None, place: str = "") -> Roller:
        rolls = ogres.roll_buttons(rules, who, settings)
        return Roller(key, name, {id_of(key, roll.key): roll for roll in rolls}, place)

    # One sheet that is half typed must not take everybody's buttons away.
    readable = Lineup(form, "sheet").readable(ogres.ogres_rules(rules))
    for place, one in list({it[1].creature: it for it in readable}.values())[:MOST_CHARACTERS]:
        yield roller(creature_id(rules, one.creature), one.creature.name or "Unnamed", one, place)
    yield roller("master", "The game master", None)


def _roll(form: Form, rules: Rules) -> tuple[str, str, object] | None:
    """Make the roll that was tapped, and empty its bonus. Returns who, what and the dice."""
    for roller in _rollers(form, rules):
        if roll := roller.rolls.get(form.to):
            for name in roll.spends:
                form[name] = ""
            return roller.name, roll.name, roll.thrown()
    form.tell("terms", "Nothing was rolled, as no character here has that roll now.")
    return None


def _use_the_mend(form: Form) -> None:
    rules = in_force(form)
    for name, value in ogres.calibrate(rules=rules).changes.items():
        is_a_list = isinstance(value, list | tuple)
        form[rules_panel.OPTION + name] = wording.value(name, value) if is_a_list else str(value)
    form["view"] = "audit"


PAGE = Page(inputs, answer)
