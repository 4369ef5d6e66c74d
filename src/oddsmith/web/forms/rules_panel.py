"""The rules in force on a page: a choice from the menu, any pasted text, and changed options."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from oddsmith import registry
from oddsmith.api import library
from oddsmith.api.reading import rules_suiting
from oddsmith.engine.rules import Rules
from oddsmith.errors import blamed, located
from oddsmith.web import wording
from oddsmith.web.forms.form import Form, Values

OPTION, UNNAMED = "set.", "Our house rules"


class OptionField(NamedTuple):
    """An option as the form shows it. `usual` is its value if it is left alone."""

    field: str
    label: str
    choices: dict[str, str]
    usual: str
    meaning: str
    standing: str


def in_force(form: Form, texts: Sequence[str] = (), usual: str = "") -> Rules:
    """The rules that the form asks for; with none chosen, whichever suit these creatures."""
    return _with_options(form, _with_text(form, _chosen(form, texts, usual)))


def panel(form: Form, texts: Sequence[str] = (), usual: str = "") -> tuple[Rules, Values]:
    """The rules in force, less any part with a fault, and what the page shows of them."""
    base = registry.preset(usual or registry.DEFAULT)
    with form.beside("rules"):
        # If the pasted text has a fault, the menu's choice stands.
        base = _chosen(form, texts, usual)
        base = _with_text(form, base)
    rules = base
    with form.beside("options"):
        rules = _with_options(form, base)
    if form.do == "save-rules":
        with form.beside("rules-name"):
            _save(form, in_force(form, texts, usual))
            return panel(_after_saving(form), texts, usual)
    dials = list(_dials(base))
    shown = {dial.field for dial in dials}
    return rules, {
        "ruled": rules,
        "in_force": in_words(rules),
        "dials": dials,
        # Another game's options are kept, in case its creatures come back.
        "idle_options": [
            OPTION + name for name in form.under(OPTION) if OPTION + name not in shown
        ],
    }


def replace_with(form: Form, house_rules: str) -> None:
    """Put these house rules in force, in place of whatever the form had."""
    with form.beside("rules"):
        rules = registry.from_text(house_rules, "house rules")
        form["rules"], form["house_rules"] = rules.preset, house_rules if rules.settings else ""
        for name in form.under(OPTION):
            form[OPTION + name] = ""


def in_words(rules: Rules) -> str:
    preset = wording.PRESETS.get(rules.preset, rules.preset)
    name = preset if rules.name in (rules.preset, "house rules") else f"{rules.name} ({preset})"
    changes = [wording.setting(key, value) for key, value in rules.settings.items()]
    return ". ".join([name.rstrip("."), *changes]) + "."


def _chosen(form: Form, texts: Sequence[str], usual: str) -> Rules:
    """A page that has `usual` rules is for their game alone, whatever is chosen for other pages."""
    with blamed("rules"):
        chosen = registry.named(name) if (name := form["rules"] or usual) else rules_suiting(texts)
    is_of_another_game = usual and registry.preset(usual).game is not chosen.game
    return registry.preset(usual) if is_of_another_game else chosen


def _with_text(form: Form, chosen: Rules) -> Rules:
    text = form["house_rules"].strip()
    with blamed("house_rules"):
        return registry.from_text(text, "house rules", chosen.preset) if text else chosen


def _with_options(form: Form, base: Rules) -> Rules:
    given = form.under(OPTION)
    options = {
        name: given[name].strip() for name in base.known_options if given.get(name, "").strip()
    }
    for name, value in options.items():
        with blamed(OPTION + name), located(wording.option(name)):
            base.option(name).parsed(value)
    return base.with_options(options)


def _dials(base: Rules) -> Iterator[OptionField]:
    """Tables, such as the type chart, are left to the text form."""
    for name, option in base.known_options.items():
        usual = base.as_given(name)
        if not option.read or isinstance(usual, list | tuple):
            choices = {choice: wording.value(name, choice) for choice in option.choices}
            label, standing = wording.option(name), wording.STANDINGS.get(option.standing, "")
            words = wording.value(name, usual)
            if base.key_of(name) in base.settings:
                words, standing = f"As saved: {words}", "Your house rule."
            elif choices:
                words = f"As written: {words}"
            yield OptionField(OPTION + name, label, choices, words, option.meaning, standing)


def _save(form: Form, rules: Rules) -> None:
    form["rules-name"] = form["rules-name"].strip() or UNNAMED
    library.keep_rules(form["rules-name"], rules, form.replaces)


def _after_saving(form: Form) -> Form:
    form.do, form["rules"], form["house_rules"] = "", form["rules-name"].strip(), ""
    form["rules-name"] = ""
    for name in form.under(OPTION):
        form[OPTION + name] = ""
    form.tell("rules-name", f"Saved as {form['rules']}, which is now in the Game menu.")
    return form
