"""The lab's pages in a real browser."""

import re
from pathlib import Path
from urllib.parse import urlencode, urljoin, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from serving import serving

pytestmark = pytest.mark.xdist_group("lab_pages")

MILL = "# Mill\n## 1. Yard\nMiller: 6 HP, 14 STR, flail (d8)\n2x Cur: 3 HP, 8 STR, bite (d6)\n"


def settle(page):
    # This looks at every frame, where `expect` soon looks only once a second.
    page.wait_for_function("() => document.documentElement.ariaBusy === 'false'")
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    return settle(page)


def fill(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    return settle(page)


def go(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).click()
    return page


def show(page, view):
    page.get_by_role("group", name="Show").locator(f"[data-with={view}]").click()
    return settle(page)


def answer(page):
    return page.get_by_role("region", name="The answer")


def fits(page):
    page.set_viewport_size({"width": 320, "height": 600})
    cut_off = (
        "[...document.querySelectorAll('html, .scroll')].some(e => e.scrollWidth > e.clientWidth)"
    )
    return not page.evaluate(cut_off)


def test_dice_keep_what_was_typed_and_rolled(visit):
    page = visit("dice")
    page.get_by_label("Dice, one").fill("d20+5 # sword\nd20+5 # axe\n3d6>4")
    press(page, "Roll")
    expect(answer(page)).to_contain_text("d20+5 (axe) averages 15.50")
    expect(page.locator("#error-expressions")).to_contain_text("3d6cs>4")
    where = page.get_by_role("button", name="Roll").bounding_box()
    assert press(page, "Roll").get_by_role("button", name="Roll").bounding_box() == where
    settle(go(go(go(page, "Fight"), "Rules"), "Dice"))
    expect(page.get_by_label("Dice, one")).to_have_value(re.compile("sword"))
    expect(page.locator("#rolls pre")).to_have_count(4)
    for kind, start in (("picture", b"\x89PNG"), ("CSV", b"expression,"), ("page", b"<!doctype")):
        with page.expect_download() as saved:
            press(page, f"Save {kind}")
        assert Path(saved.value.path()).read_bytes().startswith(start)
    assert fits(page)
    page.route("**/inputs", lambda route: route.abort())
    expect(press(page, "Roll").get_by_text("Oddsmith is not answering")).to_be_in_viewport()


def test_a_fight_is_built_from_cards_pinned_and_restored(visit):
    page = settle(visit("fight"))
    press(fill(page, "Find a creature", "poach"), "Add Poacher to side A")
    fill(page, "Find a creature", "wolf")
    page.keyboard.press("Enter")
    wolf = settle(page).get_by_role("article", name=re.compile("Wolf"))
    wolf.get_by_label("How many").fill("2")
    expect(answer(settle(page))).to_contain_text("By rule of thumb, Poacher opens with longbow")
    press(page, "Pin this answer")
    wolf.get_by_label("Add an ability").fill("weak to ranged")
    expect(wolf.locator(".counted")).to_have_text("weak to ranged")
    expect(answer(settle(page))).to_contain_text(
        re.compile(r"pinned it: \+\d+\.\d points, give or")
    )
    assert fits(page)
    elsewhere = settle(visit(f"fight?{urlsplit(page.url).query}"))
    assert answer(elsewhere).inner_text() == answer(page).inner_text()
    press(fill(page, "Keep the fight as", "Lair"), "Keep the fight")
    expect(settle(visit("fight?a=Lair")).get_by_role("article", name="2x Wolf")).to_be_visible()
    go(page, "Play it at the table")
    expect(page.get_by_label("Its name")).to_have_value(re.compile(r"Fight \d"))
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("article", name="Wolf 2")).to_contain_text("weak to ranged")


def test_a_question_is_answered_by_a_tap_or_in_words(visit, empty_library):
    notes = "- Steel goes right through it.\n- Pops when slain: d8 to everyone"
    sides = {"a": "3x Caravan Guard", "b": f"## Ghost\n6 HP, 8 STR, bite (d6)\n{notes}"}
    page = settle(visit(f"fight?{urlencode(sides)}"))
    expect(answer(page)).to_contain_text("Unsure: Side A wins from 0%")
    assert fits(page)
    asked = answer(page).get_by_role("group", name=re.compile("Ghost Q1"))
    asked.get_by_label("Your own answer").fill("likes cheese")
    page.keyboard.press("Enter")
    expect(asked.get_by_role("alert")).to_contain_text("no ability")
    asked.get_by_label("Your own answer").fill("Takes half damage from normal weapons")
    asked.get_by_role("button", name="Use").click()
    card = settle(page).get_by_role("article", name="Ghost")
    expect(card).to_contain_text("resists mundane")
    answer(page).get_by_role("button", name=re.compile("^ignore it")).click()
    expect(answer(settle(page))).not_to_contain_text("Unsure")
    expect(answer(settle(visit(f"fight?{urlencode(sides)}")))).not_to_contain_text("Unsure")


def test_an_ability_is_picked_from_a_list(visit):
    page = settle(visit("fight?a=Poacher&b=Wolf"))
    wolf = page.get_by_role("article", name="Wolf")
    wolf.get_by_label("Pick an ability").select_option("rises once")
    expect(wolf.locator(".counted")).to_have_text("rises once")
    wolf.get_by_label("Add an ability").fill("rises once + poisonous bite")
    expect(wolf).to_contain_text("bite (d8, poisoned)")
    assert fits(page)


def test_an_adventure_goes_from_a_pdf_to_the_library(visit, empty_library):
    printer = visit("dice").context.new_page()
    printer.set_content(
        "<h1>The Mill</h1><h2>1. Yard</h2><p>Several curs snap at the gate of the mill.</p>"
        "<h2>2. Loft</h2><p>Empty.</p><h2>Bestiary</h2><h3>Cur</h3><p>3 HP, 8 STR, bite (d6)</p>"
    )
    page = settle(visit("prep?party=Poacher&rules=odd"))
    book = {"name": "mill.pdf", "mimeType": "application/pdf", "buffer": printer.pdf()}
    page.locator("#field-adventure input[type=file]").set_input_files(book)
    expect(answer(page)).to_contain_text("1. Yard. Cur: how many?")
    page.get_by_text("Who is met, and where").click()
    loft = page.locator("#rooms").get_by_role("group", name="2. Loft")
    loft.get_by_label("Who is there").fill("a dragon")
    loft.get_by_role("button", name="Use").click()
    expect(loft.get_by_role("alert")).to_contain_text("has no 'a dragon'")
    loft.get_by_label("Who is there").fill("two curs")
    loft.get_by_role("button", name="Use").click()
    expect(answer(settle(page))).to_contain_text("2. Loft: 2x Cur")
    assert fits(page)
    with page.expect_download() as saved:
        press(page, "Save page")
    assert "<h1>Prep: The Mill</h1>" in Path(saved.value.path()).read_text("utf-8")
    expect(
        press(page, "Keep the adventure").get_by_label("The adventure", exact=True)
    ).to_have_value("The Mill")
    show(page, "night")
    expect(answer(settle(page))).to_contain_text("gets through")
    settle(go(page, "Library")).get_by_text("The creatures of The Mill").click()
    press(fill(press(page, "Edit Cur in The Mill"), "HP", "9"), "Keep this one")
    expect(
        settle(visit("fight?a=Poacher&b=Loft")).get_by_role("article", name="2x Cur")
    ).to_contain_text("9 HP")


def test_slow_replies_erase_nothing_and_old_answers_look_old(visit):
    page = settle(visit("fight?a=Wolf&b=Poacher"))
    page.get_by_text("Change the rules").click()
    held = []
    page.route("**/inputs", lambda route: held.append(route))
    with page.expect_request("**/inputs"):
        page.get_by_label("Most Armor").fill("0")
    page.get_by_label("Who goes first").select_option("Side B")
    page.get_by_label("Most stages").fill("3")
    expect(answer(page)).to_have_class(re.compile("stale"))
    page.unroute("**/inputs")
    expect(answer(settle(page))).to_contain_text("Armor: 0, Most stages: 3, Who goes first: Side B")
    expect(answer(page)).not_to_have_class(re.compile("stale"))
    page.get_by_text("House rules as text").click()
    fill(page, "A house-rules file, which wins over the menu", 'extends = "cai')
    expect(page.get_by_label("Most Armor")).to_have_value("0")
    fill(page, "A house-rules file, which wins over the menu", 'extends = "cairn"')
    expect(page.locator("#in-force")).to_contain_text("Cairn. Most Armor: 0.")
    fill(page, "Most Armor", "lots").reload()
    expect(settle(page).locator("#error-set\\.armor_cap")).to_be_visible()
    page.goto(page.url.partition("?")[0] + "?a=Footpad&b=Footpad")
    settle(page).go_back()
    expect(settle(page).get_by_role("article", name="Wolf")).to_be_visible()


def test_a_campaign_outlasts_a_restart(visit, tmp_path):
    (tmp_path / "mill.md").write_bytes(MILL.replace("Miller", "Müller <i").encode("utf-16"))
    with serving(tmp_path) as root:
        page = settle(visit("library", root))
        (tmp_path / "map.pdf").write_text("%PDF")
        page.locator("input[type=file]").set_input_files(
            [tmp_path / "map.pdf", tmp_path / "mill.md"]
        )
        expect(page.get_by_role("article", name="Müller <i")).to_contain_text("It has no DEX")
        expect(settle(page).get_by_text("map.pdf is cut")).to_be_visible()
        press(page, "Keep the adventure")
        page.get_by_text("The creatures of Mill").click()
        press(fill(press(page, "Edit Müller <i in Mill"), "DEX", "7"), "Keep this one")
        expect(page.locator("#entries")).to_contain_text("7 DEX")
        paste = "Paste creatures, an adventure, a spreadsheet, a team or a sheet"
        press(settle(fill(page, paste, "Müller <i: 6 HP, flail (d8)")), "Edit Müller <i")
        press(fill(page, "DEX", "7"), "Use this correction")
        expect(page.get_by_role("article", name="Müller <i")).to_contain_text("7 DEX")
        press(page, "Keep each one")
        press(page, "Edit Müller <i")
        press(fill(fill(page, "HP", "9"), "Name", "Hound"), "Keep this one")
        expect(page.get_by_role("listitem").filter(has_text="Hound")).to_contain_text("9 HP")
        expect(page.get_by_role("button", name="Edit Müller <i", exact=True)).to_have_count(0)
        press(
            fill(press(page, "Roll up a party"), "Keep together as", "Crew"),
            "Keep together",
        )
        assert fits(page)
        settle(go(page, "Prep"))
        page.get_by_label("The party from your library").select_option("Crew")
        fill(page, "The adventure", MILL + f"\n## Lore\n{'Plain words. ' * 250}\n" * 20)
        expect(answer(page)).to_contain_text("1. Yard")
    with serving(tmp_path, port=urlsplit(root).port):
        page.reload()
        expect(answer(settle(page))).to_contain_text("1. Yard")
        assert fits(page)
        page.get_by_text("Take one further").click()
        for _ in range(2):
            press(page, "Add to the night: 1. Yard: Miller and 2x Cur")
        show(page, "night")
        expect(answer(settle(page))).to_contain_text("The party gets through")
        show(page, "ranking")
        page.locator("#onward").evaluate("fold => { fold.open = true }")
        go(page, "Odds of 1. Yard: Miller and 2x Cur")
        expect(settle(page).get_by_role("article", name="2x Cur")).to_be_visible()


def test_rules_are_saved_and_compared(visit, client):
    page = settle(visit("rules"))
    page.get_by_text("Change the rules").click()
    page.get_by_label("Foes may flee").select_option("Yes")
    expect(answer(settle(page))).to_contain_text(re.compile(r"under oddish \(Foes may flee: Yes\)"))
    press(fill(page, "Keep these rules as", "Timid"), "Keep these rules")
    expect(page.locator("#in-force")).to_contain_text(
        "Timid (Into the Oddish). Foes may flee: Yes."
    )
    assert client.post("/api/fight", json={"a": "Wolf", "b": "Wolf", "rules": "Timid"}).json()[
        "routed"
    ]
    assert fits(page)


def test_playtests(visit):
    page = settle(visit("playtest"))
    expect(answer(page)).to_contain_text("Pond Snapper ranks first")
    page.get_by_label("Show").select_option("vary")
    page.get_by_label("What to vary").select_option("Side B's HP")
    expect(answer(fill(page, "To", "2")).locator("tr")).to_have_count(3)
    page.get_by_label("What to vary").select_option("Side B's damage die")
    expect(page.get_by_label("From", exact=True)).to_be_hidden()
    expect(answer(fill(page, "Dice to try", "d20")).locator("td", has_text="d20")).to_have_count(1)
    assert fits(page)
    page.get_by_label("Show").select_option("attack")
    expect(answer(fill(page, "Foe's Armor", "1"))).to_contain_text("2.50 on average")
    assert fits(page)
    page.get_by_label("Show").select_option("handout")
    expect(answer(settle(page))).to_contain_text("There is no roll to hit")
    page.get_by_label("Show").select_option("pools")
    expect(answer(settle(page))).to_contain_text("No: these rules meet 3 of the post's 6 aims.")
    assert fits(page)


def test_an_ogres_character_is_entered_and_rolled(visit):
    page = settle(visit("ogres"))
    press(page, "Fill in a form for The characters")
    given = {"Name": "Mara", "Vitality": "9", "AC": "7", "Attack bonus": "4", "Casting %": "55"}
    for label, text in {**given, "Attacks a round": "3"}.items():
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_label("Skills, saves and spells").fill("Stealth 45%")
    mara = press(page, "Use it, and keep it in the library").get_by_role(
        "region", name="Mara's rolls"
    )
    fill(fill(page, "Skill or spell bonus", "-20"), "Booms", "2")
    mara.get_by_role("button", name="Stealth 3 dice, 2 Booms").click()
    latest = page.get_by_role("complementary", name="The latest roll")
    expect(latest).to_contain_text(re.compile(r"with \d Booms? of 2 needed"))
    expect(latest).to_be_in_viewport()
    faces = latest.locator(".die").all_text_contents()
    assert (len(faces), [face for face in faces if ("10" in face) != ("Boom" in face)]) == (3, [])
    fill(page, "Foe's AC", "2")
    mara.get_by_role("button", name="Attack on AC 2").click()
    expect(latest.get_by_text(re.compile("of 1 needed"))).to_have_count(3)
    assert fits(page)
    show(page, "mend")
    expect(answer(press(settle(page), "Use this mend"))).to_contain_text("Before")
    page.get_by_text("Change the rules").click()
    page.get_by_label("Rolls are").select_option("classic")
    show(settle(page), "pools")
    expect(mara.get_by_role("button", name="Stealth 45%")).to_be_visible()


BAND = [
    f"{name}: {hp} HP, 9 STR, club (d6)" for hp, name in enumerate(["Ada", "Bo", "Cy", "Di"], 1)
]
MARA = "Mara Quill\nVitality 20, AC 5\nAttack +11\nStealth 45%"


@pytest.fixture
def empty_library(client):
    for entry in client.get("/library.json").json()["library"]:
        client.post("/library/inputs", json={"do": f"forget {entry['name']}"})


def kept(client):
    entries = client.get("/library.json").json()["library"]
    return {each["name"]: [one["stats"] for one in each.get("a", [])] for each in entries}


def paste(page, *lines):
    page.get_by_label("Paste creatures").fill("\n".join(lines))
    return settle(page)


def add(page, lineup, text):
    page.get_by_label(re.compile(f"Type or paste more for {lineup}", re.I)).fill(text)
    return press(settle(page), f"Add as cards to {lineup}")


def open_again(page, address):
    page.goto(urljoin(page.url, address))
    return settle(page)


def test_a_correction_goes_to_its_own_card(visit):
    page = press(paste(settle(visit("library")), *BAND), "Edit Bo")
    press(fill(page, "HP", "12"), "Use this correction")
    expect(page.get_by_role("dialog")).to_be_hidden()
    fill(press(page, "Edit Cy"), "HP", "13")
    press(page, "Cancel")
    typed = page.get_by_label("Paste creatures").input_value()
    assert re.findall(r"(\d+) HP", typed) == ["1", "12", "3", "4"]


def test_a_creature_is_edited_where_it_is_seen(visit):
    page = press(settle(visit("fight?a=Poacher&b=2x+Wolf")), "Edit 2x Wolf")
    assert fits(page)
    press(fill(page, "HP", "19"), "Use it here")
    expect(page.get_by_role("article", name="2x Wolf")).to_contain_text("19 HP")
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_an_example_gives_way_to_the_first_creature(visit):
    page = settle(visit("fight"))
    expect(answer(page)).to_contain_text("Pikachu")
    add(page, "Side A", BAND[0])
    expect(answer(page)).to_contain_text("Ada")
    expect(page.locator("main")).not_to_contain_text("Pikachu")


def test_the_game_is_chosen_once_and_a_link_changes_nobodys(visit):
    page = settle(visit("fight"))
    page.get_by_label("Game", exact=True).select_option("cairn")
    settle(go(settle(page), "Prep"))
    expect(page.locator("#in-force")).to_contain_text("Cairn")
    open_again(page, "fight?a=Wolf&b=Wolf&rules=odd")
    expect(page.get_by_label("Game", exact=True)).to_have_value("odd")
    expect(settle(go(page, "Rules")).get_by_label("Game", exact=True)).to_have_value("cairn")


def test_a_double_tap_keeps_once_and_the_front_page_lists_it(visit, client, empty_library):
    page = fill(settle(visit("fight?a=Poacher&b=Wolf")), "Keep the fight as", "Ford")
    page.get_by_role("button", name="Keep the fight").dblclick()
    expect(settle(page).locator("#error-fight-name")).to_be_empty()
    assert list(kept(client)) == ["Ford"]
    settle(go(go(page, "Oddsmith"), "Ford"))
    expect(page.get_by_role("article", name="Wolf")).to_be_visible()


def assert_accessible(page):
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        found = Axe().run(page)
        assert found.violations_count == 0, found.generate_report()


def tab_to(page, target):
    for _ in range(150):
        page.keyboard.press("Tab")
        if target.evaluate("each => each === document.activeElement"):
            return
    pytest.fail(f"The keyboard cannot reach {target}")


@pytest.mark.parametrize(
    ("path", "box", "typed", "shown"),
    [
        ("fight", "#b", "Bridge Troll", "Bridge Troll"),
        ("tune?rules=cairn", "#b", "Footpad", "Footpad"),
        ("prep", "#adventure", "Gnoll: 6 HP, 12 STR, spear (d8)", "Gnoll"),
        ("rules", "#b", "Footpad", "Footpad"),
        ("playtest", "#a", "Wolf & Footpad", "Footpad"),
        ("ogres", "#sheet", "Moth the Burglar", "Moth"),
        ("dice", "#expressions", "2d7", "2d7"),
        ("library", "#paste", "Gnoll: 6 HP, spear (d8)", "spear"),
        ("goals?rules=ogres", "#example-goals button", "", "Remove this goal"),
        ("table", "#b", "Wolf", "Saved fights"),
        ("", "a.job >> nth=0", "", "Side A"),
    ],
)
def test_a_page_is_accessible_and_works_by_keyboard(visit, path, box, typed, shown):
    page = visit(path)
    if path not in ("", "table"):
        settle(page)
    assert_accessible(page)
    assert fits(page)
    tab_to(page, page.locator(box))
    page.keyboard.type(typed or "\n")
    if typed:
        expect(page.locator(box)).to_have_value(typed)
    expect(page.locator("main")).to_contain_text(shown)


def test_a_correction_leaves_a_twin_alone(visit):
    page = paste(settle(visit("library")), BAND[0], BAND[1], BAND[0])
    page.get_by_role("button", name="Edit Ada").last.click()
    press(fill(settle(page), "HP", "7"), "Use this correction")
    assert re.findall(r"(\d) HP", page.get_by_label("Paste creatures").input_value()) == list("127")


def test_a_party_is_replaced_only_when_asked(visit, client, empty_library):
    page = paste(settle(visit("library")), *BAND[:2])
    press(fill(page, "Keep together as", "Crew"), "Keep together")
    before = kept(client)
    press(press(paste(press(page, "Open Crew")), "Roll up a party"), "Keep together")
    assert kept(client) == before
    expect(page.get_by_text("already has something else called Crew")).to_be_visible()
    press(page, "Replace it")
    assert len(kept(client)["Crew"]) == 4
    press(page, "Undo")
    assert kept(client) == before


def test_an_edit_replaces_only_what_it_was_opened_on(visit, client, empty_library):
    page = press(press(paste(settle(visit("library")), BAND[0]), "Keep each one"), "Edit Ada")
    client.post("/library/inputs", json={"do": "replace keep-each", "paste": "Ada: 8 HP"})
    expect(press(page, "Keep this one").get_by_text("changed since you pressed")).to_be_visible()
    press(fill(page, "Name", "Ida"), "Keep this one")
    assert {name: stats[0][:4] for name, stats in kept(client).items()} == {
        "Ada": "8 HP",
        "Ida": "1 HP",
    }


def test_the_form_keeps_its_numbers_through_a_change_of_game(client):
    page = client.post("/library/inputs", json={"edit.str": "14", "paste": MARA}).text
    assert re.search(r'name="edit.str"[^>]* value="14"', page)


def test_a_link_changes_nothing_on_your_own_page(visit, client, empty_library):
    page = settle(visit("ogres"))
    add(page, "The characters", MARA)
    open_again(page, "ogres?sheet=Moth+the+Burglar&set.target=9")
    shown = page.get_by_text("These dice are by changed rules").is_visible()
    fill(page, "Foe's AC", "3")
    expect(settle(go(go(page, "Rules"), "O.G.R.E.S.")).locator("#in-force")).not_to_contain_text(
        "9"
    )
    assert page.get_by_role("region", name="Mara Quill's rolls").is_visible()
    assert (shown, list(kept(client))) == (True, ["Mara Quill"])
    expect(page.get_by_text("These dice are by changed rules")).to_have_count(0)
    page.get_by_text("Other work on this page").click()
    with page.expect_navigation(wait_until="load"):
        page.get_by_role("button", name="Open", exact=True).click()
    expect(page.get_by_label("Foe's AC")).to_have_value("3")
    expect(settle(go(page, "Go back to it")).get_by_label("Foe's AC")).to_have_value("")


def test_an_older_tab_does_not_erase_a_newer_ones_work(visit):
    older = settle(visit("dice"))
    newer = older.context.new_page()
    open_again(newer, urljoin(older.url, "dice"))
    for page, dice in ((newer, "7d7"), (older, "5d5")):
        settle(page).get_by_label("Dice, one").fill(dice)
        settle(page)
    expect(older.locator("#set-aside")).to_contain_text("7d7")


def test_a_bonus_is_for_one_roll_of_its_own_kind(visit):
    page = settle(visit(f"ogres?{urlencode({'sheet': MARA})}"))
    # The post's dice: 45% is 5, less 2; and +11 is 6, with 4 for AC 7.
    fill(page, "Skill or spell bonus", "-20%")
    latest = page.get_by_role("complementary", name="The latest roll")
    for button, dice in (("Attack on AC 7 10", 10), ("Stealth 3", 3), ("Stealth 5", 5)):
        press(page, f"{button} dice")
        expect(latest.locator(".die")).to_have_count(dice)
    press(fill(page, "Check or attack bonus", "+2"), "Attack on AC 7 11 dice")
    expect(page.get_by_role("button", name="Attack on AC 7 10 dice")).to_be_visible()
    fill(page, "Check or attack bonus", "-10%")
    expect(page.get_by_role("button", name="Stealth 4 dice")).to_be_visible()


def test_a_night_keeps_its_order_and_its_adventures_creatures(visit):
    page = show(settle(visit("prep?party=Poacher")), "night")
    fill(page, "The adventure", "Wolf: 17 HP, 9 STR, bite (d4)\nTroll: 9 HP, 9 STR, club (d4)")
    for foes in ("4x Wolf", "Troll", "4x Wolf"):
        add(page, "The night, in order", foes)
    cards = page.locator("#cards-night article")
    expect(cards.locator("h3")).to_have_text(["4x Wolf", "Troll", "4x Wolf"], timeout=5000)
    expect(cards.first).to_contain_text("17 HP")
    press(page, "Move up Troll")
    expect(cards.locator("h3")).to_have_text(["Troll", "4x Wolf", "4x Wolf"])


@pytest.mark.parametrize("notes", [10, 80])
def test_a_long_fight_is_bookmarked_or_says_that_it_is_not(visit, notes):
    page = settle(visit("fight?a=Wolf"))
    lore = "".join(f"\n- Tale {number}. {'It is told at length. ' * 40}" for number in range(notes))
    page.get_by_label("Type or paste more for side B").fill(f"Bard: 3 HP, 9 STR, lute (d4){lore}")
    bookmark = settle(page).url
    elsewhere = open_again(settle(visit("fight")), bookmark)
    if notes > 10:
        expect(elsewhere.get_by_text("could not hold its page")).to_be_visible(timeout=5000)
    else:
        expect(answer(elsewhere)).to_contain_text("Bard", timeout=20_000)
        elsewhere.locator("#gist").click()
        assert elsewhere.url == bookmark


def test_a_new_fight_is_still_there_after_another_page(visit):
    page = visit("table")
    page.get_by_label("Side B", exact=True).fill("3x Wolf")
    expect(
        go(go(go(page, "Prep"), "Fight"), "Table").get_by_label("Side B", exact=True)
    ).to_have_value("3x Wolf")


def test_a_fight_is_tuned_kept_and_sent_on(visit, client, empty_library):
    page = settle(go(settle(visit("fight?a=3x+Poacher&b=Wolf")), "Make it harder or easier"))
    page.get_by_label("What you want").select_option("win")
    page.get_by_label("Count", exact=True).check()
    expect(answer(fill(page, "How often, or how many", "90%"))).to_contain_text("you want 90%")
    expect(answer(page)).not_to_contain_text("x Wolf (was")
    assert fits(page)
    fill(page, "Keep a proposal as", "Den")
    page.locator("#onward").evaluate("fold => { fold.open = true }")
    answer(page).get_by_role("button", name="Keep").first.click()
    expect(page.get_by_text("Added: the encounter Den")).to_be_visible()
    verdict = settle(visit("fight?a=Den"))
    expect(answer(verdict)).to_contain_text(re.compile(r"wins about (8[6-9]|9[0-3])"))


def test_goals_are_entered_in_a_form_and_mended(visit):
    page = settle(visit("goals?rules=ogres"))
    expect(answer(page)).to_contain_text("meet 1 of 3 goals")
    new = press(press(page, "Start from it"), "Add a goal").locator("#goals > details").last
    new.get_by_label("Measure").select_option("success")
    new.get_by_label("At least").fill("50%")
    new.get_by_label("Only at").fill("8")
    expect(answer(settle(page))).to_contain_text("meet 1 of 4 goals")
    page.get_by_label("Look for the smallest change").check()
    expect(answer(settle(page))).to_contain_text("Bonus for each die: 1")
    assert fits(page)
    expect(answer(press(page, "Use this mend"))).to_contain_text("meet 4 of 4 goals")


def test_a_live_fight_is_accessible_and_works_by_keyboard(visit, client):
    duel = {"name": "keys", "a": "Pikachu", "b": "Spearow", "options": {"first": "a"}}
    client.post("/api/fights", json=duel)
    page = visit("table/keys")
    assert_accessible(page)
    tab_to(page, page.get_by_role("button", name="thunder shock").first)
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("Pikachu uses thunder shock")


def test_a_half_typed_sheet_leaves_the_others_their_rolls(visit):
    page = add(settle(visit("ogres")), "The characters", MARA)
    page.locator("#sheet").fill("Vi: 9 Vitality, AC")
    latest = press(settle(page), "Stealth 5 dice").get_by_role("complementary")
    expect(latest.locator(".die")).to_have_count(5)
    expect(press(page, "Dismiss the roll").locator("#latest .die")).to_have_count(0)


def test_answers_say_what_they_show(client):
    audit = client.post("/ogres/answer", json={"view": "audit", "set.bonus_per_die": "1"})
    assert "Your change helps" in audit.text
    saved = client.post("/fight/download/html", json={"a": "Poacher", "b": "Wolf", "rules": "odd"})
    assert "<title>Poacher against Wolf, under odd</title>" in saved.text
    kept = {"do": "save-rules", "rules-name": "Soft", "set.armor_cap": "1"}
    assert "As saved: 1" in client.post("/rules/inputs", json=kept).text
