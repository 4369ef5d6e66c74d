"""The Library page."""

from collections import Counter
from dataclasses import replace
from itertools import groupby

import oddsmith
from oddsmith.api import editing, library
from oddsmith.api.lineups import understood, written
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import UnreadableError, blamed
from oddsmith.web.forms import editor, rules_panel
from oddsmith.web.forms.form import Form, Page, Values
from oddsmith.web.forms.lineups import creature_id
from oddsmith.words import fold

_MOST_CARDS = 60


def inputs(form: Form) -> Values:
    if form.do == "correct":
        with form.beside(editor.FIELD):
            editor.load_kept(form, form.to)
    elif form.do == "join":
        with form.beside(editor.FIELD):
            editor.load(form, rules_panel.in_force(Form({})), None)
            form["edit.was"] = editing.newcomer_to(form.to) if form.to else ""
    elif form.do == "show-all":
        form["all"] = "yes"
    texts = [form["paste"]] if form["paste"].strip() else []
    rules, values = rules_panel.panel(form, texts)
    with form.beside("keeping" if form.do.startswith("keep-") else "paste"):
        _obey_the_paste(form, rules)
    with form.beside(editor.FIELD):
        if form.do == "correct-pasted":
            _load_pasted(form, rules)
        elif form.do == "keep-edit" and form["edit.card"]:
            _correct_the_paste(form, rules)
        elif form.do == "keep-edit":
            editor.keep(form, editor.rules_for(form, rules))
    with form.beside("filter"):
        if form.do == "forget":
            library.remove(form.to)
        elif form.do in ("rest", "week"):
            library.rest(form.to, week=form.do == "week")
    read = editing.Paste([], [])
    with form.beside("paste"):
        read = editing.read_paste(rules, form["paste"])
    cards = list(_cards(rules, read.members).items())
    most = len(cards) if form["all"] else _MOST_CARDS
    return {
        **values,
        **_listing(form),
        "cards": {card: next(understood(rules, members)) for card, members in cards[:most]},
        "more_cards": len(cards[most:]),
        "doubts": read.warnings,
        "adventure": (read.title or "An adventure") if read.is_an_adventure else "",
    }


def _obey_the_paste(form: Form, rules: Rules) -> None:
    text, name = form["paste"], form["party-name"].strip()
    if form.do == "roll-up":
        rolled = str(oddsmith.roll_up(rules=rules))
        form["paste"] = f"{text.strip()}\n\n{rolled}".strip()
    elif form.do == "open":
        if text.strip():
            with blamed("filter"):
                raise UnreadableError("First keep what is in the box, or empty it.")
        form["paste"], form["party-name"] = editing.party_as_text(form.to), form.to
    elif form.do in ("keep-each", "keep-party", "keep-adventure"):
        name = name or form.to
        party = None if form.do == "keep-each" else name
        change = editing.keep_paste(rules, text, party, form.replaces)
        form.tell(
            "paste", *change.warnings, *([] if change.added or change.replaced else [str(change)])
        )
        form["paste"] = form["party-name"] = form["edit.card"] = ""


def _cards(rules: Rules, members: list[Member]) -> dict[str, list[Member]]:
    """The creatures of each card, by its id. Cards that are exactly alike are numbered."""
    cards, seen = {}, Counter[str]()
    for creature, copies in groupby(members, lambda member: member.creature):
        key = creature_id(rules, creature)
        seen[key] += 1
        cards[f"{key}-{seen[key]}"] = list(copies)
    return cards


def _load_pasted(form: Form, rules: Rules) -> None:
    if not (
        members := _cards(rules, editing.read_paste(rules, form["paste"]).members).get(form.to)
    ):
        raise UnreadableError("That one has just changed in the box. Press Edit again.")
    editor.load(form, rules, members[0].creature)
    form["edit.card"] = form.to


def _correct_the_paste(form: Form, rules: Rules) -> None:
    """The box then holds only what was read, so nothing in it may have been unreadable."""
    read = editing.read_paste(rules, form["paste"], whole=True)
    cards, card = _cards(rules, read.members), form["edit.card"]
    if card not in cards:
        raise UnreadableError(
            "The one that you were correcting has been changed or taken out of the box, so nothing "
            "was corrected. Put it back as it was, or cancel and press Edit again."
        )
    if not (new := editing.creature_of(rules, editor.fields(form))):
        raise UnreadableError("Give it its scores.")
    new = replace(new, head_count=cards[card][0].creature.head_count)
    cards[card] = [each._replace(creature=new) for each in cards[card]]
    form["paste"] = written(rules, [each for members in cards.values() for each in members])
    editor.clear(form)


def _listing(form: Form) -> Values:
    entries, wanted = [], fold(form["filter"])
    with form.beside("filter"):
        found = library.entries()
        entries = [each for each in found.entries if wanted in fold(f"{each.name} {each.kind}")]
        form.tell("filter", *found.warnings)
    groups = (each.name for each in entries[:_MOST_CARDS] if each.kind in ("adventure", "party"))
    return {
        "entries": entries[:_MOST_CARDS],
        "more_entries": len(entries[_MOST_CARDS:]),
        "bestiaries": {name: editing.creatures_in(name) for name in groups},
    }


PAGE = Page(inputs)
