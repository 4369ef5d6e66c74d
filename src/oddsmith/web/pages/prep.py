"""The Prep page: an adventure ranked, or a night played."""

import oddsmith
from oddsmith.api import library
from oddsmith.api.lineups import CardReader, read_adventure, rooms_of, written
from oddsmith.engine.rules import Rules
from oddsmith.errors import UnreadableError, blamed
from oddsmith.report.result import Fields
from oddsmith.web import workers
from oddsmith.web.forms import rules_panel
from oddsmith.web.forms.examples import example
from oddsmith.web.forms.form import Answer, Form, Page, Values
from oddsmith.web.forms.lineups import Lineup
from oddsmith.web.pages.fight import onward

_VIEWS = {"ranking": "What is deadliest", "night": "A whole night"}
_RESTS = {"short": "A short rest", "none": "No rest"}
_MOST_LINKED = 300


def inputs(form: Form) -> Values:
    if form.do == "take-adventure":
        _take(form)
    rules, values = rules_panel.panel(form, _texts(form))
    if form.do == "keep-adventure":
        with form.beside("adventure-name"):
            _keep(form, rules)
    adventure, rooms = None, list[Fields]()
    with form.beside("adventure"):
        adventure = read_adventure(rules, _adventure(form, rules))
        rooms = rooms_of(rules, adventure)
    is_new = bool(adventure and adventure.is_an_adventure and "\n" in form["adventure"].strip())
    return {
        **values,
        "party": Lineup(form, "party").shown(rules),
        "night": Lineup(form, "night", of_fights=True).shown(rules, adventure),
        "kept": library.names(),
        "adventures": library.adventures(),
        "rooms": rooms[:_MOST_LINKED],
        "unkept": (adventure.title or "An adventure") if adventure and is_new else "",
        "example": "" if form["adventure"].strip() else _adventure(form, rules),
        "views": _VIEWS,
        "rests": _RESTS,
    }


def _take(form: Form) -> None:
    with form.beside("adventure"):
        if "\n" in form["adventure"].strip():
            raise UnreadableError("First keep what is in the box, or empty it.")
        form["adventure"] = form.to


def _keep(form: Form, rules: Rules) -> None:
    """Its name then stands for it, which is quicker to read than its text."""
    name = form["adventure-name"].strip() or form.to
    change = library.add(form["adventure"], name=name, replace=form.replaces, rules=rules)
    form.tell("adventure", *change.warnings)
    form["adventure"], form["adventure-name"] = name, ""


def _adventure(form: Form, rules: Rules) -> str:
    """The user's, or unless a night names its own foes, the example."""
    is_own = form["adventure"].strip() or Lineup(form, "night").texts()
    return form["adventure"] if is_own else "".join(example(form, "adventure", rules))


def answer(form: Form) -> Answer | None:
    rules, party = rules_panel.in_force(form, _texts(form)), Lineup(form, "party")
    reader, seed, adventure = CardReader(rules), form.seed, _adventure(form, rules)
    if not (heroes := party.members(reader)):
        return None
    if form["view"] == "night" or not adventure.strip():
        with blamed("adventure"):
            reader.adventure = read_adventure(rules, adventure)
        chosen = Lineup(form, "night", of_fights=True).groups(reader)
        if not (chosen or (reader.adventure and reader.adventure.is_an_adventure)):
            return None
        every_room = [] if chosen else [adventure]
        night = oddsmith.delve(
            heroes,
            [*chosen, *every_room],
            rest=form["rest"] or "short",
            rules=rules,
            seed=seed,
            progress=workers.report,
        )
        return Answer(night._after(reader.warnings([])))
    with blamed("adventure"):
        ranking = oddsmith.prep(adventure, heroes, rules=rules, seed=seed, progress=workers.report)
    ours = party.as_text(rules)
    fights = ranking._foes[:_MOST_LINKED]
    rows = [onward(label, rules, ours, written(rules, foes)) for label, foes in fights]
    return Answer(
        ranking._after(reader.warnings([])),
        {"onward": rows, "onward_button": ("take-night", "Add to the night")},
    )


def _texts(form: Form) -> list[str]:
    """Those that choose the rules. A night may be unreadable without its adventure."""
    foes = [form["adventure"]] if form["adventure"].strip() else Lineup(form, "night").texts()
    return [*Lineup(form, "party").texts(), *foes]


PAGE = Page(inputs, answer, is_slow=True, is_long=True)
