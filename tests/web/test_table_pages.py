"""The live table in real browsers. Their clocks stand still, so no test races a timer."""

import re
from contextlib import closing
from datetime import datetime, timedelta
from itertools import count
from urllib.parse import urljoin, urlsplit

import pytest
from playwright.sync_api import expect
from serving import client_at, sharing

pytestmark = pytest.mark.xdist_group("table_pages")

STURDY = {"a": "Ann: 90 HP, axe (d8)\nBo: 90 HP, bow (d6)", "b": "2x Orc: 90 HP, club (d6)"}
MOMENTS = (datetime(2030, 1, 1) + timedelta(minutes=n) for n in count())


def press(page, name, who=None, wait=True):
    page.clock.set_fixed_time(next(MOMENTS))
    within = card(page, who) if who else page
    within.get_by_role("button", name=re.compile(f"^\\s*{re.escape(name)}")).first.click()
    if wait:
        settle(page)


def settle(page):
    expect(page.locator("html[aria-busy=true]")).to_have_count(0)


def card(page, who):
    return page.get_by_role("article", name=who, exact=True)


def more(page, who):
    card(page, who).get_by_text("and more").click()


def begin(client, **fight):
    fight = {"name": "t", **STURDY, "rules": "odd", "options": {"first": "a"}, **fight}
    client.post("/api/fights", json=fight).raise_for_status()


def made(client):
    steps = client.get("/api/fights/t/export").json()["steps"][1:]
    return [f"{step['action']['kind']} {step['action'].get('who', '')}" for step in steps]


def seated(page, who):
    press(page, who)
    expect(page.get_by_text(f"You play {who}")).to_be_visible()
    return page


def test_two_players_move_at_once(visit, shared, master):
    client = master
    begin(client)
    pages = {who: seated(visit(shared.players), who) for who in ("Ann", "Bo")}
    held = []
    for (who, page), move in zip(pages.items(), ("axe", "bow"), strict=True):
        page.route("**/steps", lambda route: held.append(route))
        with page.expect_request("**/steps"):
            press(page, move, who, wait=False)
        expect(page.locator("html[aria-busy=true]")).to_have_count(1)
    for route in held:
        route.continue_()
    for page in pages.values():
        expect(page.get_by_text("Orc 1 and Orc 2 to move")).to_be_visible()
        expect(page.locator(".trouble")).to_have_count(0)
    assert sorted(made(client)) == ["move Ann", "move Bo"]
    expect(pages["Bo"].get_by_role("article").first).to_have_accessible_name("Bo")
    expect(card(pages["Bo"], "Ann").get_by_role("button")).to_have_count(0)


@pytest.mark.parametrize(
    ("who", "button", "step"),
    [("Ann", "Hurt", "hurt Ann"), ("Orc 1", "Remove", "remove Orc 1"), ("Ann", "axe", "move Ann")],
)
def test_a_double_tap_is_one_step(visit, client, who, button, step):
    begin(client)
    page = visit("table/t")
    more(page, who)
    target = card(page, who).get_by_role("button", name=re.compile(button))
    page.evaluate("(it) => it.scrollIntoView({block: 'center'})", target.element_handle())
    box = target.bounding_box()
    page.clock.set_fixed_time(next(MOMENTS))
    for _ in range(2):
        page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
        expect(page.locator("#step-2")).to_be_visible()
        settle(page)
    assert made(client) == [step]


@pytest.mark.parametrize("lost", ["request", "reply"])
def test_a_lost_request_or_reply_leaves_one_step(visit, client, lost):
    begin(client)
    page, other = visit("table/t"), visit("table/t")

    def lose(route):
        if lost == "reply":
            route.fetch()
        route.abort()

    page.route("**/steps", lose)
    press(page, "Hurt", "Ann", wait=False)
    unanswered = page.get_by_text("No answer to Ann's “Hurt” yet")
    expect(unanswered).to_be_in_viewport()
    press(page, "Hurt", "Ann", wait=False)
    press(other, "bow", "Bo")
    expect(page.get_by_text("Bo uses bow on Orc 1.")).to_be_visible()
    expect(unanswered).to_be_in_viewport()
    page.reload()
    expect(unanswered).to_be_visible()
    page.unroute("**/steps")
    settle(page)
    expect(unanswered).to_have_count(0)
    assert sorted(made(client)) == ["hurt Ann", "move Bo"]


def test_phones_carry_on_after_a_restart_until_the_link_is_replaced(visit, tmp_path):
    with sharing(tmp_path) as links:
        client = client_at(links.master)
        ann = visit(links.players)
        expect(ann.get_by_text("No fight has begun")).to_be_visible()
        begin(client)
        expect(ann.get_by_text("Whom do you play?")).to_be_visible()
        press(seated(ann, "Ann"), "axe", "Ann")
        bo = seated(visit(links.players), "Bo")
    expect(ann.get_by_text("The table is not answering")).to_be_in_viewport()
    press(bo, "bow", "Bo", wait=False)
    with closing(client), sharing(tmp_path, port=urlsplit(links.master).port) as again:
        assert again == links
        for page in (ann, bo):
            expect(page.get_by_text("Orc 1 and Orc 2 to move")).to_be_visible()
            expect(page.locator(".trouble")).to_have_count(0)
        assert made(client) == ["move Ann", "move Bo"]
        master = visit(links.master.replace("/?", "/share?"))
        expect(master.locator("figcaption")).to_have_text(links.players)
        with master.expect_navigation():
            press(master, "Replace the players' link")
        expect(master.locator("figcaption")).not_to_have_text(links.players)
        expect(bo.get_by_text("Ask for the new link").first).to_be_visible()
        assert client.get("/api/fights").status_code == 200


def test_a_prepared_fight_reaches_the_phones_only_when_it_is_opened(visit, shared, master):
    begin(master)
    phone, page = visit(shared.players), visit(shared.master.replace("/?", "/table?"))
    for label, text in (("Its name", "Finale"), ("Side A", "Pikachu"), ("Side B", "Spearow")):
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_label("Two trainers").check()
    press(page, "Prepare for later")
    page.wait_for_url("**/table/finale")
    phone.get_by_role("link", name="Table").click()
    expect(card(phone, "Ann")).to_be_visible()
    press(page, "Open it now")
    phone.get_by_role("link", name="gone on to another fight").click()
    expect(phone.get_by_role("button", name="Spearow (side B)")).to_be_visible()
    expect(phone.locator("#sides")).not_to_contain_text("HP")


def test_seven_pages_in_one_browser_all_work(visit, client):
    begin(client)
    first = visit("table/t")
    pages = [first, *(first.context.new_page() for _ in range(6))]
    for page in pages[1:]:
        page.goto(first.url)
    press(pages[-1], "axe", "Ann")
    for page in pages:
        expect(page.locator("#story")).to_contain_text("Ann uses axe")


def test_a_player_is_asked_for_their_own_save_and_no_other(visit, shared, master):
    begin(master, a="Ann: 0 HP, 18 STR, axe (d8)", b="Orc: 0 HP, 99 STR, club (3)")
    ann, table = (
        seated(visit(shared.players), "Ann"),
        visit(shared.master.replace("/?", "/table/t?")),
    )
    press(ann, "I roll my own dice")
    expect(ann.get_by_role("button", name="I roll my own dice", pressed=True)).to_be_visible()
    master.post("/api/fights/t/steps", json={"kind": "skip"})
    press(table, "Play side B")
    expect(ann.get_by_text("Ann needs a d20 (STR save, against 15).")).to_be_in_viewport()
    ann.get_by_label("The dice that you rolled").fill("15")
    press(ann, "Enter")
    expect(ann.locator("#story")).to_contain_text("Ann passes, and fights on")
    expect(ann.get_by_role("button", name="Undo")).to_be_disabled()
    press(ann, "axe", "Ann")
    ann.get_by_label("The dice that you rolled").fill("2")
    press(ann, "Enter")
    expect(table.locator("#story")).to_contain_text("Orc rolls d20: STR save, against 97")
    expect(ann.locator("#story")).to_contain_text("Orc is wounded")
    expect(ann.locator("body")).not_to_contain_text("97")
    press(ann, "Undo")
    expect(table.get_by_text("Undone by Ann's player: Ann uses axe on Orc.")).to_be_visible()


def test_the_posts_example_between_two_trainers_with_real_dice(visit, shared, master):
    page = visit(shared.master.replace("/?", "/table?"))
    page.get_by_label("Its name").fill("Pocket sand")
    page.get_by_label("Side A", exact=True).fill("Pikachu")
    page.get_by_label("Side B", exact=True).fill("Spearow")
    page.get_by_label("Who goes first").select_option("b")
    press(page, "Start")
    page.wait_for_url("**/table/pocketsand")
    more(page, "Spearow")
    press(page, "Give it to a player", "Spearow")
    pikachu, spearow = (seated(visit(shared.players), who) for who in ("Pikachu", "Spearow"))
    for player, foe in ((pikachu, "Spearow"), (spearow, "Pikachu")):
        press(player, "I roll my own dice")
        expect(card(player, foe)).not_to_contain_text("HP")

    def move(page, who, name, *throws):
        press(page, name, who)
        for faces in throws:
            page.clock.set_fixed_time(next(MOMENTS))
            page.get_by_label("The dice that you rolled").fill(faces)
            page.keyboard.press("Enter")
            settle(page)

    move(spearow, "Spearow", "sand attack", "1")
    move(pikachu, "Pikachu", "growl")
    move(spearow, "Spearow", "sand attack", "3")
    move(pikachu, "Pikachu", "thunder shock", "1.2", "3")
    expect(pikachu.get_by_text("Waiting for Spearow")).to_be_visible()
    expect(pikachu.get_by_role("button", name="Invoke it")).to_have_count(0)
    spearow.reload()
    press(spearow, "Invoke it")
    expect(pikachu.get_by_text("Pikachu misses")).to_be_in_viewport()
    press(pikachu, "Undo Pikachu uses thunder shock on Spearow")
    expect(spearow.get_by_text("Undone by Pikachu's player: Pikachu uses")).to_be_in_viewport()
    move(pikachu, "Pikachu", "thunder shock", "1,2,5")
    spearow.get_by_label("The dice that you rolled").fill("20")
    press(spearow, "Enter")
    expect(spearow.get_by_text("Side A won, in round 2.")).to_be_visible()
    expect(card(spearow, "Spearow")).to_contain_text("critically wounded")


def test_anothers_move_disturbs_nothing(visit, client):
    begin(client)
    page = visit("table/t")
    more(page, "Orc 2")
    card(page, "Orc 2").get_by_label("Orc 2's target").select_option("Bo")
    note = page.get_by_label("Note on Orc 2")
    note.click()
    note.press_sequentially("half writ")
    where = note.bounding_box()
    for step in ({"kind": "note", "what": "a long note " * 9}, {"kind": "set", "what": "out=yes"}):
        client.post("/api/fights/t/steps", json={"who": "Bo", **step})
    expect(page.get_by_text("Bo, is no longer in play. Choose another.")).to_be_in_viewport()
    expect(page.get_by_label("Orc 2's target")).to_have_value("Bo")
    assert note.bounding_box()["y"] == pytest.approx(where["y"], abs=1)
    page.keyboard.type("ten\n")
    expect(card(page, "Orc 2").get_by_role("listitem")).to_contain_text("half written")
    expect(note).to_have_value("")
    press(page, "Note", "Orc 2")
    assert made(client)[2:] == ["note Orc 2"]


def test_a_refusal_stays_until_it_is_dismissed_or_the_table_moves_on(visit, client):
    begin(client, a="<b>x</b>: 3 HP, 9 STR")
    page = visit("table/t")
    more(page, "<b>x</b>")
    page.get_by_label("Set for <b>x</b>").fill("hp=lots")
    press(page, "Set", "<b>x</b>")
    client.post("/api/fights/t/steps", json={"kind": "note", "who": "Orc 1", "what": "wet"})
    expect(page.get_by_text("Orc 1 is noted: wet").first).to_be_visible()
    expect(page.get_by_text("Not done: hp must be a whole number")).to_be_in_viewport()
    expect(page.get_by_label("Set for <b>x</b>")).to_have_value("hp=lots")
    press(page, "Dismiss")
    expect(page.locator(".trouble")).to_have_count(0)
    press(page, "Set", "<b>x</b>")
    expect(page.locator(".trouble")).to_have_count(1)
    press(page, "Hurt", "Orc 1")
    expect(page.locator(".trouble")).to_have_count(0)
    press(page, "Set", "<b>x</b>")
    client.post("/api/fights/t/steps", json={"kind": "skip"})
    expect(page.locator(".trouble")).to_have_count(0)


def test_a_phone_follows_a_new_fight_of_the_same_name(visit, client):
    begin(client)
    page = visit("table/t")
    client.delete("/api/fights/t")
    expect(page.get_by_text("There is no fight called")).to_be_visible()
    begin(client, a="Poacher")
    expect(card(page, "Poacher")).to_be_visible()
    expect(page.get_by_text("This is a new one of the same name")).to_be_visible()


def test_odds_that_come_too_late_are_dropped(visit, client):
    begin(client, a="Poacher", b="Wolf")
    page = visit("table/t")
    press(page, "Odds and best move")
    expect(page.get_by_text("Poacher's best move is longbow.")).to_be_visible()
    held = []
    page.route("**/odds", lambda route: held.append(route))
    press(page, "Odds and best move")
    late = client.get("/table/t/odds").text
    press(page, "Play to the end")
    expect(page.locator("#headline")).to_contain_text("won")
    with page.expect_event("requestfinished", lambda request: request.url.endswith("/odds")):
        held[0].fulfill(body=late, content_type="text/html")
    press(page, "Undo")
    expect(page.locator("#advice")).to_be_empty()


def test_an_ogres_evening_with_foes_from_the_library(visit, client, folder, monkeypatch, cli):
    monkeypatch.setenv("ODDSMITH_HOME", str(folder))
    cli.text("library", "add", "Crypt Thing: 9 Vitality, AC 6, attack +2")
    page = visit("table")
    page.get_by_label("Its name").fill("Night")
    page.get_by_label("Side A", exact=True).fill("Sable the Sorcerer")
    page.get_by_label("Side B").fill("4 Ghouls")
    page.get_by_label("Who goes first").select_option("a")
    press(page, "Start")
    expect(page.get_by_text("'4 Ghouls' is read as 4x Ghouls")).to_be_in_viewport()
    press(page, "Dismiss")
    sable = "Sable the Sorcerer"
    expect(card(page, sable).get_by_role("button", name="mend (2 of 2 left)")).to_be_enabled()
    more(page, sable)
    page.get_by_label(f"{sable}'s bonus").fill("-20")
    press(page, "Arcana 60%", sable)
    expect(page.locator("#story")).to_contain_text("a 20% penalty removes 2")
    page.get_by_label(f"Note on {sable}").fill("cursed")
    press(page, "Note", sable)
    phone = visit("table/night")
    page.get_by_role("link", name="The next fight").click()
    expect(page.get_by_text("That fight is not over")).to_be_visible()
    page.wait_for_load_state()  # the library's menu does nothing until its script has loaded
    page.get_by_label("Its name").fill("Dawn")
    page.get_by_label("Foes from your library").select_option("Crypt Thing")
    press(page, "Start")
    phone.get_by_role("link", name="The party has gone on to Dawn").click()
    expect(card(phone, sable)).to_contain_text("cursed")
    expect(card(phone, "Crypt Thing")).to_be_visible()
    phone.set_viewport_size({"width": 320, "height": 600})
    assert phone.evaluate("document.documentElement.scrollWidth") <= 320
    page.goto(page.url.replace("dawn", "night"))
    client.delete("/api/fights/dawn")
    expect(page.get_by_text("The party has gone on")).to_have_count(0)


def test_the_list_of_fights_has_its_remedies(visit, client, folder, tmp_path):
    begin(client)
    (tmp_path / "t.json").write_text(client.get("/api/fights/t/export").text)
    (folder / "fights" / "fight-torn.sqlite3").write_text("my shopping list" * 99)
    page = visit("table")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Side A", exact=True).fill("half typed")
    press(page, "Delete torn")
    expect(page.get_by_text("is damaged")).to_have_count(0)
    expect(page.get_by_label("Side A", exact=True)).to_have_value("half typed")
    page.get_by_label("Import a fight").set_input_files(tmp_path / "t.json")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("already a fight called 't'")).to_be_visible()
    page.get_by_label("Under another name").fill("again")
    page.get_by_role("button", name="Import", exact=True).click()
    page.wait_for_url("**/table/again")


def test_a_party_runs_is_kept_and_rests(visit, client):
    begin(client, a="Ann: 2/9 HP, 20 DEX, axe (d8)", b="Orc: 90 HP, club (1)", seed=1)
    page = visit("table/t")
    press(page, "Flee", "Ann")
    page.get_by_label("Keep the survivors in your library, as").fill("Crew")
    press(page, "Keep as they are")
    expect(page.get_by_text("Crew is kept")).to_be_visible()
    page = visit("library")
    page.get_by_text("Rest or change Crew").click()
    expect(page.locator("#bestiary-crew")).to_contain_text("/9 HP")
    press(page, "Short rest")
    expect(page.locator("#bestiary-crew")).to_contain_text("Ann 9 HP")


def test_a_scene_is_played_remarked_on_and_summed(visit, shared, master):
    begin(master, name="The inn & yard", a="Hunter", b="", rules="ogres", options={})
    player = seated(visit(shared.players), "Hunter")
    card(player, "Hunter").get_by_label("Another roll for Hunter").fill("+4")
    press(player, "Roll", "Hunter")
    player.get_by_text("What do you think of the rules?").click()
    player.get_by_label("A remark on the rules").fill("<i>Slow</i>")
    press(player, "Add")
    expect(player.get_by_text("So far: 1.")).to_be_visible()
    page = visit(shared.master)
    page.goto(urljoin(page.url, "/results"))
    page.get_by_role("button", name="Sum them").click()
    results = page.get_by_role("region", name="The answer")
    expect(results).to_contain_text(re.compile(r"1 roll, \d success(es)?, 0.2 expected"))
    expect(results).to_contain_text("in The inn & yard: <i>Slow</i>")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    with page.expect_download() as saving:
        page.get_by_role("link", name="Save it as a page").click()
    assert "0.2 expected" in saving.value.path().read_text("utf-8")


@pytest.mark.parametrize(
    ("rules", "party"),
    [
        ("oddish", "Pikachu\nSpearow\nCharmander L12\nSquirtle L12\nBulbasaur L12"),
        ("ogres", "Hunter\nSable the Sorcerer\nMoth the Burglar\nIlse the Warden"),
    ],
)
def test_a_partys_handout_prints_on_one_page(visit, client, rules, party):
    begin(client, a=party, b="", rules=rules, options={})
    page = visit("table/t")
    page.get_by_role("link", name="A handout to print").click()
    expect(page.get_by_role("heading", name=party.partition("\n")[0])).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1
