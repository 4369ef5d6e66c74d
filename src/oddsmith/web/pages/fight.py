"""The Fight lab."""

import json
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlencode

import oddsmith
from oddsmith import registry
from oddsmith.api import library, search
from oddsmith.api.fights import first_moves
from oddsmith.api.lineups import CardReader, written
from oddsmith.engine.fight import line_up
from oddsmith.engine.rules import Rules
from oddsmith.errors import UnreadableError, blamed
from oddsmith.report.blocks import Bar, Table, Text, is_a_fold
from oddsmith.report.company import company
from oddsmith.report.sweeps.comparisons import Wins, change_in_words
from oddsmith.web import wording, workers
from oddsmith.web.forms import rules_panel
from oddsmith.web.forms.form import Answer, Form, Page, Values, id_of
from oddsmith.web.forms.lineups import Lineup
from oddsmith.words import percent

_MATCHES_AT_ONCE, _MOST_MATCHES = 6, 300


def inputs(form: Form) -> Values:
    a, b = Lineup(form, "a"), Lineup(form, "b")
    if form.do.startswith("take-"):
        form["search"] = ""
    _open_any_encounter(form)
    taken = [form.to] if form.do.startswith("take-") else []
    rules, values = rules_panel.panel(form, [*a.texts(), *b.texts(), *taken])
    if form.do == "find" and (found := search.names_like(form["search"], rules)):
        (b if a.texts() else a).add(found[0])
        form["search"] = ""
    sides = {"a": a.shown(rules), "b": b.shown(rules)}
    if form.do == "keep-fight":
        with form.beside("fight-name"):
            _keep(form, rules_panel.in_force(form, [*a.texts(), *b.texts()]))
    values |= {"sides": sides, "policies": wording.POLICIES, "kept": library.names()}
    return values | _search(form, rules)


def _search(form: Form, rules: Rules) -> Values:
    wanted = form.number("listed", _MATCHES_AT_ONCE, 1, _MOST_MATCHES, "The number of matches")
    if form.do == "more-matches":
        wanted = min(_MOST_MATCHES, 3 * wanted)
    form["listed"] = str(wanted if form["search"] else _MATCHES_AT_ONCE)
    names = search.names_like(form["search"], rules) if form["search"].strip() else []
    more = len(names[wanted:_MOST_MATCHES])
    return {"matches": search.matches(names[:wanted], rules), "more_matches": more}


def _keep(form: Form, rules: Rules) -> None:
    reader = CardReader(rules, as_written=True)
    a, b = (Lineup(form, side).members(reader) for side in "ab")
    name = form["fight-name"].strip() or f"{company(a)} against {company(b)}"
    form.tell(
        "fight-name", *library.add(a, b, name=name, replace=form.replaces, rules=rules).warnings
    )


def _open_any_encounter(form: Form) -> None:
    """It gives both sides and its rules; or if there are cards already, just that side."""
    if form.do not in ("add-all", "add-a", "add-b", "take-a", "take-b"):
        return
    for box, text in (("", form.to), ("a", form["a"]), ("b", form["b"])):
        with form.beside(box or "search"):
            if text.strip() and _opens(form, box, text):
                return


def _opens(form: Form, box: str, text: str) -> bool:
    """Whether the text, from a box or else from a search, is an encounter."""
    rules = rules_panel.in_force(Form({}), [text])
    sides = CardReader(rules, as_written=True).encounter(text)
    if not sides:
        return False
    if Lineup(form, "a").texts() + Lineup(form, "b").texts() in ([], [text]):
        form["a"], form["b"] = (written(rules, side) for side in sides)
        _bring_its_rules(form, rules)
        form.do, form.to = "add-all", ""
        return True
    side, form.do = box or form.do[-1], ""
    Lineup(form, side).add(written(rules, sides["ab".index(side)]))
    form.tell(side, "That is a whole encounter. For all of it, empty both sides.")
    if box:
        form[box] = ""
    return True


def _bring_its_rules(form: Form, rules: Rules) -> None:
    """They take the place of the last encounter's, but never of house rules that were typed."""
    if form["house_rules"].strip() and id_of(form["house_rules"]) != form["brought"]:
        form.tell("rules", "Your house rules stay in force, in place of that encounter's rules.")
        return
    form["rules"], form["house_rules"] = rules.preset, _house_rules(rules)
    form["brought"] = id_of(form["house_rules"])


def answer(form: Form) -> Answer | None:
    a, b = Lineup(form, "a"), Lineup(form, "b")
    rules = rules_panel.in_force(form, [*a.texts(), *b.texts()])
    reader = CardReader(rules)
    encounter = None
    for box in (box for box in "ab" if form[box].strip()):
        with blamed(box):
            encounter = reader.encounter(form[box])
            if encounter and [*a.texts(), *b.texts()] != [form[box]]:
                raise UnreadableError(
                    "That is a whole encounter. Add it as cards for just this side of it, "
                    "or empty both sides for all of it."
                )
    ours, theirs = encounter or (a.members(reader), b.members(reader))
    if not (ours and theirs):
        return None
    fight = line_up(rules, ours, theirs)
    policy, seed = form["policy"] or None, form.seed
    verdict = oddsmith.fight(
        ours, theirs, rules=rules, policy=policy, seed=seed, progress=workers.report
    )
    now = Wins(verdict.win, verdict.fights or 0)
    about = f"{company(ours)} against {company(theirs)}. {rules_panel.in_words(rules)}"
    openers = [] if fight.is_duel else [Text(first_moves(rules, fight))]
    blocks = list(verdict._blocks)
    fold = next(at for at, block in enumerate(blocks) if is_a_fold(block))
    blocks[fold : fold + 1] = [*_beside_the_pinned(form["pinned"], now), blocks[fold], *openers]
    sides = [written(rules, side) for side in encounter] if encounter else None
    texts = sides or (a.as_text(rules), b.as_text(rules))
    return Answer(
        replace(verdict, _blocks=blocks)._after(reader.warnings([])),
        {
            "pin": json.dumps([*now, about]),
            **{f"to_{name}": link(f"/{name}", rules, *texts) for name in ("table", "tune")},
        },
    )


def link(path: str, rules: Rules, a: str, b: str) -> str:
    """The address of another page, filled in with these sides and rules."""
    house = {"house_rules": _house_rules(rules)} if rules.settings else {}
    return f"{path}?{urlencode({'a': a, 'b': b, 'rules': rules.preset, **house})}"


def onward(label: str, rules: Rules, party: str, foes: str) -> dict[str, str]:
    """A row that sends one fight of an answer on to other pages."""
    links = {name: link(f"/{name}", rules, party, foes) for name in ("fight", "table")}
    return {"label": label, "foes": foes, **links}


def _house_rules(rules: Rules) -> str:
    return registry.as_toml(rules.preset, rules.settings) if rules.settings else ""


def _beside_the_pinned(pinned: str, now: Wins) -> list[Text | Table]:
    with suppress(ValueError, TypeError):
        win, fights, about = json.loads(pinned)
        before = Wins(min(max(float(win), 0), 1), max(int(fights), 0))
        rows = [
            (name, percent(each.win), Bar(each.win))
            for name, each in (("Pinned", before), ("Now", now))
        ]
        return [
            Table(("", "Side A wins", ""), rows),
            Text(f"Since you pinned it: {change_in_words(before, now)}."),
            Text(f"Pinned: {about}", "note"),
        ]
    return []


PAGE = Page(inputs, answer, is_slow=True, has_charts=False)
