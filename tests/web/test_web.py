"""The server, over real sockets on loopback, and its pages in a real browser."""

import json
import mimetypes
import os
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from http.client import HTTPConnection

import httpx
import pytest
from serving import serving

from oddsmith import registry
from oddsmith.api import editing
from oddsmith.api.lineups import CardReader
from oddsmith.rosters.resolve import Resolver
from oddsmith.web import workers
from oddsmith.web.forms import editor
from oddsmith.web.forms.form import Form
from oddsmith.web.forms.lineups import Lineup
from oddsmith.web.server import listening

DUEL = {"name": "demo", "a": "Pikachu", "b": "Spearow", "options": {"first": "b"}}


pytestmark = pytest.mark.xdist_group("web")


def test_the_api_answers_and_describes_itself(client):
    assert client.post("/api/odds", json={"expressions": ["2d6"]}).json()["results"][0]["mean"] == 7
    assert (
        client.post("/api/fight", json={"a": "Hunter", "b": "Ghoul"}).json()["method"] == "solved"
    )
    assert client.post("/api/fight", json={"a": "Wolf", "b": "Wlof"}).json()["field"] == "b"
    assert "/api/fights/{name}/steps" in client.get("/openapi.json").json()["paths"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.example"},
        {"Origin": "http://elsewhere.example"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_sites_are_turned_away(client, headers):
    assert client.post("/api/fights", json=DUEL, headers=headers).status_code == 403
    assert client.get("/api/fights").json()["fights"] == []


def test_a_shared_table_needs_its_token_everywhere(tmp_path):
    with serving(tmp_path, "--share") as link, httpx.Client(trust_env=False, timeout=60) as guest:
        root = link.partition("/?")[0]
        paths = [
            "/",
            "/dice",
            "/api/fights",
            "/openapi.json",
            "/static/app.css",
            "/table?token=guess",
        ]
        assert {guest.get(root + path).status_code for path in paths} == {401}
        guest.get(link)
        assert {guest.get(root + path, follow_redirects=True).status_code for path in paths} == {
            200
        }


def test_a_request_cannot_name_a_file(client, folder):
    (folder / "pets.txt").write_text("Secret: 3 HP, 9 STR\n")
    (folder / "rules.toml").write_text('extends = "cairn"\n')
    for question in (
        {"a": "pets.txt"},
        {"a": f"2x {folder / 'pets.txt'}"},
        {"a": 'a = ["pets.txt"]\nb = ["Wolf"]\n'},
        {"rules": "rules.toml"},
        {"house_rules": 'extends = "rules.toml"'},
    ):
        refusal = client.post("/api/fight", json={"a": "Wolf", "b": "Wolf", **question})
        assert refusal.status_code == 400
        assert "Secret" not in refusal.text
    boxes = (
        "a",
        "b",
        "a.1.text",
        "party",
        "night",
        "adventure",
        "paste",
        "sheet",
        "search",
        "rules",
    )
    fields = dict.fromkeys(boxes, "pets.txt")
    for page in ("fight", "prep", "rules", "ogres", "library", "playtest"):
        for part, more in (
            ("inputs", {"do": "keep-each"}),
            ("answer", {"rules": "", "party": "Wolf"}),
        ):
            assert "Secret" not in client.post(f"/{page}/{part}", json=fields | more).text


def test_size_and_work_are_bounded(client):
    assert client.post("/api/show", content=b" " * 3_000_000).status_code == 413
    assert (
        client.post("/api/fight", json={"a": "Wolf", "b": "Wolf", "fights": 10**9}).status_code
        == 422
    )
    assert client.post("/api/odds", json={"expressions": ["9999d9999"]}).status_code == 400


HORDE = "200x A: 10000 HP, a (d100)"


def until(condition):
    while not condition():
        time.sleep(0.05)


@contextmanager
def huge_question(client, ticket):
    """It is under way in the block, and abandoned after it."""

    def is_working():
        return client.get(f"/api/progress/{ticket}").json()["working"]

    asking = HTTPConnection(client.base_url.host, client.base_url.port)
    headers = {"Content-Type": "application/json", "X-Oddsmith-Ticket": ticket}
    with closing(asking):
        asking.request("POST", "/api/fight", json.dumps({"a": HORDE, "b": HORDE}), headers)
        until(is_working)
        yield is_working
    until(lambda: not is_working())


@pytest.fixture
def patient_lab(monkeypatch):
    monkeypatch.setattr(workers, "MOST_SECONDS", 10**6)
    yield
    workers.FIGHTS.close()


def test_a_huge_question_holds_nobody_up_and_stops_when_left(client_of_this_process, patient_lab):
    client = client_of_this_process

    def set_hp(number):
        step = {"kind": "set", "who": "Pikachu", "what": f"hp={number}"}
        return client.post("/api/fights/demo/steps", json=step).json()["revision"]

    client.post("/api/fights", json=DUEL)
    with huge_question(client, "big") as is_working, ThreadPoolExecutor(20) as clients:
        assert sorted(clients.map(set_hp, range(20))) == list(range(2, 22))
        assert client.post("/api/fight", json={"a": "Wolf", "b": "Poacher"}).status_code == 200
        assert is_working()


def test_a_question_is_stopped_when_its_time_is_up(client_of_this_process, monkeypatch):
    monkeypatch.setattr(workers, "MOST_SECONDS", 0)
    refusal = client_of_this_process.post("/api/fight", json={"a": HORDE, "b": HORDE})
    assert "so it was stopped" in refusal.json()["error"]


def test_a_worker_that_dies_gives_a_message(client_of_this_process, patient_lab, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(workers, "_serve", lambda *given: os._exit(1))
        refusal = client_of_this_process.post("/api/fight", json={"a": "Wolf", "b": "Wolf"})
    assert (refusal.status_code, "lack of memory" in refusal.text) == (503, True)
    assert client_of_this_process.post("/api/fight", json={"a": "Wolf", "b": "Wolf"}).is_success


def test_an_address_with_a_seed_gives_the_same_figures(client):
    first, again = (client.get("/fight?a=2x+Wolf&b=Poacher&seed=7").text for _ in "12")
    assert first == again
    assert "with seed 7;" in first


def test_the_browser_solves_a_large_duel_as_the_command_line_does(client, cli):
    printed = cli.json("fight", "Lucario", "vs", "Garchomp")
    assert printed["method"] == "solved"
    assert client.post("/api/fight", json={"a": "Lucario", "b": "Garchomp"}).json() == printed


def test_a_step_from_a_stale_page_is_refused(client):
    seen = client.post("/api/fights", json=DUEL).json()["revision"]
    steps = [
        client.post("/api/fights/demo/steps", json={"kind": "skip", "seen": seen}) for _ in "12"
    ]
    assert [step.status_code for step in steps] == [200, 409]


def test_a_box_is_read_like_a_file(client):
    def fight(a, b):
        return client.post("/api/fight", json={"a": a, "b": b, "fights": 50}).json()

    mixed = fight("Poacher", "# Drake\n5 HP, 9 STR, bite (d8)\n- Flies\n3x Wolf")
    assert [each["name"] for each in mixed["members"]][1:] == [
        "Drake",
        "Wolf 1",
        "Wolf 2",
        "Wolf 3",
    ]
    met = fight('rules = "cairn"\na = ["Poacher"]\nb = ["Wolf"]', "Spearow")
    assert [(each["side"], each["name"]) for each in met["members"]] == [
        ("a", "Poacher"),
        ("b", "Wolf"),
    ]
    assert (met["rules"], "'Spearow' is not used" in met["warnings"][0]) == ("cairn", True)


@pytest.mark.parametrize(
    ("address_", "words"),
    [
        ("/dice?expressions=2d6%2B1&view=at-least&dialect=roll20", "2d6+1 averages 8.00"),
        ("/fight?a=Wolf&b=Poacher&rules=odd&set.first=b&policy=damage", "Policy: damage"),
        ("/ogres?view=audit&set.bonus_per_die=1", "rises from 40% to 52%"),
        ("/ogres?sheet=Moth+the+Burglar", "Moth the Burglar"),
        ("/fight?search=snorl", "Snorlax"),
    ],
)
def test_an_address_holds_a_question(client, address_, words):
    assert words in client.get(address_).text


def test_a_library_entry_is_printed(client):
    client.post("/library/inputs", json={"paste": "Imp <i: 2 HP, claw (d4)", "do": "keep-each"})
    assert "Imp &lt;i" in client.get("/library.html", params={"name": "Imp <i"}).text


def test_the_librarys_page_replaces_nothing_unasked(client):
    def pressed(button, **fields):
        return client.post("/library/inputs", json={"do": button, **fields}).text

    pressed("keep-party", paste="2x Poacher", **{"party-name": "Band"})
    renamed = {"edit.name": "Band", "edit.hp": "2"}
    assert "Choose another name" in pressed("keep-edit", **renamed)
    assert "First keep what is in the box" in pressed("open Band", paste="Rat: 2 HP")
    assert "--" not in pressed("keep-each", paste='name = "Grim"\nextends = "cairn"')


def test_an_address_that_has_gone_wrong_gets_no_verdict(client):
    for query, words in (("a.1.text=&b=Wolf", "is empty"), ("a=Wolf&b=Wolf&rules=Gone", "Gone")):
        page = client.get(f"/fight?{query}").text
        assert (words in page, "of the time" in page) == (True, False)


def test_an_encounter_does_not_wipe_the_sides(client):
    fields = {"a.1.text": "Footpad", "b": 'a = ["Poacher"]\nb = ["Wolf"]\n', "do": "add-b"}
    assert "whole encounter" in client.post("/fight/answer", json=fields).text
    page = client.post("/fight/inputs", json=fields).text
    assert ["Remove Footpad" in page, "Remove Wolf" in page, "Poacher" in page] == [
        True,
        True,
        False,
    ]


def test_advice_is_for_a_browser(client):
    for path, fields in (
        ("dice", {"expressions": "6#d6\n4d6ro1"}),
        ("fight", {"a": "Wlof", "b": "x"}),
    ):
        page = client.post(f"/{path}/answer", json=fields).text
        assert 'class="error"' in page
        assert "--" not in page
    missing = client.get("/nowhere")
    assert (missing.status_code, "no page at this address" in missing.text) == (404, True)


@pytest.fixture
def odd_registry(monkeypatch):
    """As on a Windows computer where some program has claimed these files as plain text."""
    mimetypes.init()
    for suffix in (".js", ".css", ".svg"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")


def test_files_keep_their_types_whatever_the_system_says(odd_registry, client_of_this_process):
    paths = ("/static/lab.js", "/static/app.css", "/results.css", "/static/die.svg")
    types = [client_of_this_process.get(path).headers["content-type"] for path in paths]
    wanted = ["text/javascript", "text/css", "text/css", "image/svg+xml"]
    assert [each.partition(";")[0] for each in types] == wanted


def stat_lines(page):
    faces = re.findall(r'<p class="scores">(.*?)</p>\s*<p class="rest">(.*?)</p>', page.text, re.S)
    return [re.sub("<.*?>", "", "".join(face)) for face in faces]


@pytest.mark.parametrize(
    ("lines", "read"),
    [
        ("Melee +11", "melee (attack +11, damage +0)"),
        ("Ranged +5, Damage +2\nMagic save +7", "ranged (attack +5, damage +2)"),
        ("STR 16 (+2)\nMelee +4\nMelee Combat", "melee (attack +4, damage +2)"),
        ("Attacks:\nWhip +2", "(attack +2, damage +0)"),
        ("Attack +1\nCasting 55%\nSpells: dart (level 1, 5 damage)", "dart (level 1, 5 damage)"),
    ],
)
def test_the_character_form_reads_as_the_paste_box_does(client, lines, read):
    fields = {"edit.name": "Mara", "edit.vitality": "9", "edit.ac": "7", "edit.rest": lines}
    fields |= {"rules": "ogres", "paste": f"Mara\nVitality 9\nAC 7\n{lines}"}
    pasted, typed = stat_lines(client.post("/library/inputs", json=fields))[:2]
    assert read in typed
    assert typed == pasted


@pytest.mark.parametrize(
    "character",
    [
        "Ilse the Warden",
        "Moth the Burglar",
        "Sable the Sorcerer",
        "Night Hound",
        'Odd: 5 Vitality, AC -2, attack +1, whip (attack +3, damage -1), attacks 2, "Pick-2" 30%',
    ],
)
def test_a_character_comes_out_of_the_form_as_it_went_in(character):
    rules = registry.preset("ogres")
    [(before, *_)], form = Resolver(rules).side(character), Form({})
    editor.load(form, rules, before)
    after = editing.creature_of(rules, editor.fields(form))
    assert set(after.entries) == set(before.entries)
    assert replace(after, entries=before.entries) == before


def test_a_night_meets_the_adventures_own_creature(client):
    fields = {"party": "Poacher", "night": "Wolf", "view": "night"}
    harmless = {**fields, "adventure": "Wolf: 0 HP, 1 STR, 1 DEX, 1 WIL, nip (1)"}
    written_out = {**fields, "night": harmless["adventure"]}
    own, same, starter = (
        client.post("/prep/download/csv", json=each).text
        for each in (harmless, written_out, fields)
    )
    assert own == same != starter
    unreadable = {**fields, "adventure": "Wolf: 3 HP, 4 HP, 9 STR, bite (d6)"}
    assert client.post("/prep/download/csv", json=unreadable).status_code == 400


@pytest.mark.parametrize(("page", "box"), [("prep", "night"), ("rules", "b")])
def test_each_card_of_foes_is_one_fight(client, page, box):
    client.post(
        "/fight/inputs",
        json={"a": "Footpad", "b": "2x Wolf", "fight-name": "Den", "do": "keep-fight"},
    )
    fields = {f"{box}.1.text": "Den", f"{box}.1.count": "1", box: "Den", "do": f"add-{box}"}
    cards = re.findall("<h3>(.*)</h3>", client.post(f"/{page}/inputs", json=fields).text)
    assert cards == ["2x Wolf", "2x Wolf"]


def test_an_added_ability_stays_with_its_own_card(client):
    card = {"a.1.text": "Wolf", "a.1.count": "1", "a.1.more": "fearless"}
    page = client.post("/fight/inputs", json={**card, "do": "take-a Wolf"}).text
    assert re.findall("<h3>(.*)</h3>", page) == ["Wolf", "Wolf"]


@pytest.mark.parametrize(
    "fields",
    [
        {"do": "save-rules", "rules-name": "Ours"},
        {"do": "keep-fight", "fight-name": "Ford", "a": "Wolf", "b": "Wolf"},
    ],
)
def test_rules_and_fights_are_replaced_only_when_asked(client, fields):
    def library_after(**more):
        client.post("/fight/inputs", json=fields | more)
        return client.get("/library.json").text

    first = library_after(**{"set.armor_cap": "1"})
    changed = {"rules": fields.get("rules-name", ""), "set.armor_cap": "2"}
    assert library_after(**changed) == first
    assert library_after(**changed, do=f"replace {fields['do']}") != first


def test_an_encounter_does_not_wipe_typed_house_rules(client):
    fields = {"house_rules": "armor_cap = 1 # ours", "a": 'a = ["Poacher"]\nb = ["Wolf"]\n'}
    assert "# ours" in client.post("/fight/inputs", json={**fields, "do": "add-a"}).text


def test_two_of_a_team_are_two_trainers_as_on_the_command_line():
    team = "=== Red ===\n\nPikachu\n- Thunder Shock\n\nSquirtle\n- Tackle\n"
    resolver = CardReader(registry.preset("oddish"))
    form = Form({"a.1.text": team, "a.1.count": "2", "a": team})
    teams = [member.team for member in Lineup(form, "a").members(resolver)]
    assert teams == [member.team for member in resolver.side([team] * 3)]
    assert len(set(teams)) == 3


def test_a_reply_is_sent_without_waiting_to_fill_a_packet():
    with listening("127.0.0.1", [0]) as listener, socket.create_connection(listener.getsockname()):
        accepted, _ = listener.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
