"""A shared table: what the players' link may see and do, on every route."""

import random
import re
import shutil
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from serving import client_at, serving_in_this_process, sharing
from starlette.routing import Mount

from oddsmith.web import api_routes, rights
from oddsmith.web.pages import routes as lab_routes
from oddsmith.web.server import application
from oddsmith.web.sharing import Links
from oddsmith.web.table import table_api, table_pages

pytestmark = pytest.mark.xdist_group("shared_table")

FIXTURES = Path(__file__).parents[1] / "fixtures"
ROUTES = {
    *(
        f"{method} {prefix}{route.path}"
        for prefix, routers in (("/api", (api_routes, table_api)), ("", (lab_routes, table_pages)))
        for each in routers
        for route in each.router.routes
        for method in route.methods
    ),
    *("GET /openapi.json", "GET /static/{file:path}"),
}
MASTERS_ROUTES = [route for routes in rights.FOR_THE_GAME_MASTER.values() for route in routes]


def post(client, route="steps", **body):
    return client.post(f"/api/fights/t/{route}", json=body)


def begin(master, a="Ann: 9 HP, axe (d8)\nBo: 9 HP, bow (d6)", b="Ogre: 77 HP, club (d6)", **more):
    fight = {"name": "t", "a": a, "b": b, "options": {"first": "a"}, **more}
    return master.post("/api/fights", json=fight).raise_for_status().json()


def test_every_route_has_one_stated_right():
    served = set()
    for route in application().app.routes:
        if isinstance(route, Mount):
            served.add(f"GET {route.path}/{{file:path}}")
        elif hasattr(route, "path"):
            served |= {f"{method} {route.path}" for method in route.methods - {"HEAD"}}
    assert served <= ROUTES
    assert sorted([*rights.FOR_PLAYERS, *MASTERS_ROUTES]) == sorted(ROUTES)


def test_a_player_is_refused_the_game_masters_routes_and_nothing_changes(master, join):
    before, player = begin(master), join()
    for route in [*MASTERS_ROUTES, "GET /unlisted", "PUT /api/fights/t"]:
        method, path = route.format(name="t", kind="csv").split()
        reply = player.request(method, path, json={"name": "u", "veiled": False})
        assert (reply.status_code, "Only the game master" in reply.text) == (403, True), route
    assert master.get("/api/fights/t").json() == {**before, "warnings": []}


def test_no_route_opens_without_a_link(shared):
    with httpx.Client(base_url=shared.master.partition("?")[0], trust_env=False) as stranger:
        for route in ROUTES:
            method, path = re.sub(r"{.*?}", "t", route).split()
            assert stranger.request(method, path).status_code == 401, route


# Every number of a foe is one that no die and no character here can come to.
SECRET_NUMBERS = (
    r"4[0-3]\d\d|5[5-6]\d\d|d8[37]|9[1-7] (?:STR|DEX|WIL)|against 9[1-7]|AC.{0,3}13|-13|\+29|73%"
    r"|d20[-+]\d+ needs 20; \S+ against"
)
SECRET_WORDS = (
    "zebra|quagga|okapi|immune to|weak to|a weakness|resist|regenerat|after Armor|needs no"
)
SECRET_FIELDS = r'"(?:str|dex|wil)":9[1-7]|(?:STR|DEX|WIL) 9[1-7]'
SECRET = re.compile(rf"(?<![\w-])(?:{SECRET_NUMBERS})(?![\w-])|{SECRET_WORDS}|{SECRET_FIELDS}")
ODD = (
    "Wolf Slayer: 800 HP, 1 Armor, 12 STR, axe (d8, silver), sand (accuracy -1), "
    "hex (WIL save or d4 STR)\n"
    "Bo: 0 HP, 18 STR, bomb (d6, blast, 30% burned), torch (d4, fire), mend (heals d4, ally)",
    "Wolf: 4321 HP, 2 Armor, 97 STR, 93 DEX, 91 WIL, bite (d83-80, 73% poisoned, drain), "
    "weak to silver, regenerates 2, immune to fire, fights on\n- It is a zebra.\n\n"
    "Hag: 5678 HP, 95 STR, 94 DEX, 92 WIL, curse (DEX save or d87-84 damage, 2 uses), "
    "dodge (evasion +1), resists melee",
)
OGRES = (
    "Wolf Slayer: 800 Vitality, AC 9, attack +4, Stealth 40%\n"
    "Bo: 700 Vitality, AC 9, attack +1, casting 60%, hold (level 1, save or stunned)",
    "Wolf: 4321 Vitality, AC -13, attack +29, saves +29\n- It is a zebra.\n\n"
    "Hag: 5678 Vitality, AC -13, attack +29, casting 73%, hex (level 1, 2 damage, 2 uses)",
)
GAMES = [
    ("oddish", {}, ODD),
    ("cairn", {}, ODD),
    ("ogres", {}, OGRES),
    ("ogres", {"mode": "classic"}, OGRES),
]


class Watched:
    """A player's device, with all that it has been sent."""

    def __init__(self, client):
        self.client, self.sent = client, []
        client.event_hooks["response"] = [self.keep]

    def keep(self, reply):
        headers = [
            value
            for name, value in reply.headers.items()
            if name not in ("content-length", "set-cookie")
        ]
        self.sent.append(f"{reply.request.url.path} {headers} {reply.read().decode()}")

    def look_everywhere(self):
        for path in ("", "/log", "/odds", "/changes", "?as=master"):
            self.client.get(f"/table/t{path}")
        for path in ("", "/odds", "/export"):
            self.client.get(f"/api/fights/t{path}")

    def secrets(self):
        return {(text.split()[0], found) for text in self.sent for found in SECRET.findall(text)}


def a_players_turn(luck, player, now):
    who = luck.choice([each for each in now["creatures"] if each["side"] == "a"])
    move = luck.choice(who["moves"])
    foes = [each["name"] for each in now["creatures"] if each["side"] == "b"]
    target = luck.choice(foes) if move["reach"] == "foe" else who["name"]
    dice = luck.choice([{}, {}, {"own_dice": True}, {"faces": "1"}, {"faces": "99"}, {"seed": 1}])
    post(player, kind="move", who=who["name"], what=move["name"], target=target, **dice)
    if luck.random() < 0.2:
        post(player, "undo")


def a_game_masters_whim(luck, master, foes):
    foe = luck.choice(["Wolf", "Hag"])
    route, body = luck.choice(
        [
            ("steps", {"kind": "note", "who": foe, "what": "a quagga -> 3"}),
            ("steps", {"kind": "unnote", "who": foe, "what": "a quagga -> 3"}),
            ("steps", {"kind": "set", "who": foe, "what": "hp=4200"}),
            ("steps", {"kind": "hurt", "who": foe, "what": "3"}),
            ("steps", {"kind": "test", "who": foe, "what": luck.choice(["STR", "+29"])}),
            (
                "steps",
                {
                    "kind": "move",
                    "who": foe,
                    "what": "1",
                    "target": "Bo",
                    "holds": True,
                    "own_dice": True,
                },
            ),
            ("steps", {"kind": "remove", "who": foe}),
            ("steps", {"kind": "add", "what": foes, "target": "b"}),
            ("undo", {"steps": luck.choice([1, 2])}),
            ("redo", {}),
        ]
    )
    post(master, route, **body, **({"seed": 1} if route == "steps" else {}))


@pytest.fixture
def seeded_table(monkeypatch):
    """The game master and a player, at a table whose held steps always roll the same."""
    monkeypatch.setattr("secrets.randbits", random.Random(0).getrandbits)
    with (
        serving_in_this_process(Links({"master": "one", "players": "two"})) as address,
        closing(client_at(f"{address}/?token=one")) as master,
        closing(client_at(f"{address}/?token=two")) as player,
    ):
        yield master, player


@pytest.mark.parametrize(("rules", "options", "sides"), GAMES)
def test_no_secret_reaches_a_player_in_a_generated_fight(seeded_table, rules, options, sides):
    spy, player = map(Watched, seeded_table)
    luck, master = random.Random(f"{rules} {options}"), spy.client
    begin(master, *sides, rules=rules, options=options, seed=1)
    post(player.client, "seat", who="Bo", own_dice=True)
    post(master, kind="note", who="Wolf", what="an okapi")
    for number in range(70):
        now = master.get("/api/fights/t").json()
        if now["questions"]:
            asked = now["questions"][0]
            replies = [{}, {}, {"faces": "1"}, {"faces": "999"}, {"call_off": True}]
            reply = luck.choice(replies) if asked["wants_a_die"] else {"invoke": number % 2 == 0}
            player.look_everywhere()
            post(player.client, kind="skip", who="Bo")
            if post(player.client, "answers", question=asked["id"], **reply).status_code == 403:
                post(master, "answers", question=asked["id"], **reply)
        elif luck.random() < 0.35:
            a_game_masters_whim(luck, master, sides[1])
        elif now["turn"] == "a":
            a_players_turn(luck, player.client, now)
        else:
            post(master, kind="auto", target="b", holds=True)
        player.client.get("/api/fights/t")
        if number % 10 == 9:
            player.look_everywhere()
    assert player.secrets() == set()
    # The same search finds them in what the game master is sent, and the player did play.
    assert len({found for _, found in spy.secrets()}) > 6
    assert "Wolf Slayer uses" in player.client.get("/table/t/log").text


@pytest.mark.parametrize("fixture", ["format-1", "format-2", "format-3"])
@pytest.mark.parametrize("kept_as", ["sqlite3", "json"])
def test_an_old_story_is_for_the_game_master_alone(shared, master, join, fixture, kept_as):
    file = FIXTURES / f"{fixture}.{kept_as}"
    if kept_as == "json":
        master.post("/api/fights/import", json={"exported": file.read_text("utf-8"), "name": "t"})
    else:
        (shared.folder / "fights").mkdir(exist_ok=True)
        shutil.copy(file, shared.folder / "fights/fight-t.sqlite3")
    player = join()
    assert all(
        each.get("hidden")
        for each in player.get("/api/fights/t").json()["creatures"]
        if each["side"] == "b"
    )
    post(master, "settings", veiled=False)
    post(master, "undo")
    lines = [line for line in master.get("/table/t/log").text.splitlines() if " uses " in line]
    seen = "".join(player.get(path).text for path in ("/table/t/log", "/table/t", "/api/fights/t"))
    assert lines
    assert [line for line in lines if line[2:] in seen] == []
    assert [note for note in ("soaked", "cross") if re.search(rf"\b{note}\b", seen)] == []


def test_a_players_own_numbers_are_whole_beside_a_namesake(master, join):
    begin(master, "Wolf Slayer: 9 HP, 12 STR, axe (d8)", "Wolf", options={"first": "b"})
    post(master, kind="move", who="Wolf", what="bite", faces="4")
    now = join().get("/api/fights/t").json()
    assert now["events"][1:3] == ["Wolf hits for 4", "Wolf Slayer takes 4: 5 HP left"]
    assert now["creatures"][0]["hp"] == 5


def test_showing_a_foe_gives_its_numbers_but_never_its_notes(master, join):
    begin(master, "Poacher", "Ogre: 77 HP, club (d6)\n- Breathes fire like a zebra.\n\nImp: 66 HP")
    post(master, kind="note", who="Ogre", what="a quagga")
    player = Watched(join())

    def hit_points(name="t"):
        return [
            each.get("hp") for each in player.client.get(f"/api/fights/{name}").json()["creatures"]
        ]

    assert hit_points() == [4, None, None]
    post(master, "settings", who="Ogre", veiled=False)
    assert hit_points() == [4, 77, None]
    assert player.client.get("/api/fights/t/odds").status_code == 403
    exported = master.get("/api/fights/t/export").json()
    master.post("/api/fights/import", json={"exported": exported, "name": "copy"})
    assert hit_points("copy") == [4, 77, None]
    post(master, kind="remove", who="Ogre")
    post(master, "settings", veiled=False)
    added = post(master, kind="add", what="Ogre: 55 HP", target="b").json()["creatures"][-1]
    assert (hit_points(), added["name"]) == ([4, 66, None], "Ogre 2")
    post(master, "undo", steps=2)
    post(master, "settings", veiled=False)
    assert hit_points() == [4, 77, 66]
    assert "win" in player.client.get("/api/fights/t/odds").json()
    player.look_everywhere()
    assert player.secrets() == set()
    assert "quagga" in master.get("/api/fights/t/odds").text
    begin(master, "", "Giant: 77 HP", name="next", after="t")
    assert hit_points("next") == [4, None]


def test_each_refusal_says_whose_right_it_is_and_changes_nothing(master, join):
    begin(master)
    ann, bo = join(), join()
    post(ann, "seat", who="Ann")
    post(bo, "seat", who="Bo")
    post(ann, kind="move", who="Ann", what="axe")
    asked = post(bo, kind="move", who="Bo", what="bow", own_dice=True).json()["questions"][0]["id"]
    before = master.get("/api/fights/t").json()
    for player, route, body, whose in [
        (bo, "undo", {}, "Ann's player"),
        (ann, "undo", {"steps": 2}, "game master"),
        (ann, "steps", {"kind": "test", "who": "Bo", "what": "STR"}, "Bo's player"),
        (ann, "steps", {"kind": "test", "who": "Ogre", "what": "STR"}, "game master"),
        (ann, "steps", {"kind": "skip"}, "game master"),
        (ann, "answers", {"question": asked}, "Bo's player"),
        (ann, "answers", {"question": asked, "call_off": True}, "Bo's player"),
        (ann, "seat", {"who": "Bo"}, "game master"),
        (ann, "seat", {"who": "Ogre"}, "game master"),
        *(
            (ann, "steps", {"kind": kind, "who": "Ann", "what": "1"}, "game master")
            for kind in ("auto", "set", "hurt", "heal", "note", "unnote", "add", "remove", "turn")
        ),
    ]:
        reply = post(player, route, **body)
        assert (reply.status_code, whose in reply.json()["error"]) == (403, True), (route, body)
    assert master.get("/api/fights/t").json() == before
    post(master, kind="note", who="Ann", what="wet")
    assert "Only the game master" in post(ann, "undo").json()["error"]
    post(master, "undo")
    assert post(ann, "undo").json()["notice"] == "Undone by Ann's player: Ann uses axe on Ogre."
    post(master, "settings", who="Bo", offered=False)
    assert post(ann, "seat", who="Bo").status_code == 200


def test_a_players_typed_dice_are_only_their_own(master, join):
    begin(master, "Ann: 9 HP, axe (d8)", "Ogre: 0 HP, 90 STR")
    now = post(join(), kind="move", who="Ann", what="axe", faces="2 20").json()
    assert now["warnings"] == ["These dice were not needed: 20."]


def test_trainers_see_only_their_own_teams(master, join):
    red = "Pikachu\n- Thunderbolt\n\nOnix\n- Tackle"
    begin(master, red, red.replace("Pikachu", "Zubat").replace("Onix", "Eevee"))
    post(master, "settings", who="Zubat", offered=True)
    one, other, third = join(), join(), join()
    post(one, "seat", who="Pikachu")
    post(other, "seat", who="Eevee")

    def known(player):
        return [it["name"] for it in player.get("/api/fights/t").json()["creatures"] if "hp" in it]

    assert [known(each) for each in (one, other, third)] == [
        ["Pikachu", "Onix"],
        ["Zubat", "Eevee"],
        [],
    ]
    for player, body in ((third, {"who": "Onix"}), (one, {"who": "Pikachu", "plays": False})):
        assert post(player, "seat", **body).status_code == 403
    post(one, kind="switch", who="Pikachu", target="Onix").raise_for_status()
    post(other, kind="move", who="Zubat", what="1").raise_for_status()
    post(master, "settings", who="Zubat", offered=False)
    assert known(other) == []
    begin(master, "", "Onix", name="next", after="t")
    assert not any("hp" in each for each in other.get("/api/fights/next").json()["creatures"])
    assert "You play Pikachu, Onix" in one.get("/table/next").text


def test_a_seat_outlasts_a_removal_that_is_undone_and_can_take_a_foe_too(master, join):
    begin(master, b="Ogre: 77 HP\nImp: 66 HP")
    ann = join()
    post(ann, "seat", who="Ann")
    post(master, kind="remove", who="Ann")
    post(master, "undo")
    post(master, "settings", who="Imp", offered=True)
    for body in ({"who": "Imp"}, {"who": "Bo"}, {"who": "Bo", "plays": False}):
        now = post(ann, "seat", **body).raise_for_status().json()
    assert [each.get("hp") for each in now["creatures"]] == [9, 9, None, 66]
    assert "You play Ann, Imp" in ann.get("/table/t").text


def test_the_game_master_rolls_the_rest_but_not_a_players_own_save(master, join):
    begin(master, "Ann: 0 HP, 18 STR", options={"first": "b"})
    post(join(), "seat", who="Ann", own_dice=True)
    now = post(master, kind="move", who="Ogre", what="club", holds=True, own_dice=True).json()
    now = post(master, "answers", question=now["questions"][0]["id"]).json()
    assert [asked["asks"] for asked in now["questions"]] == ["Ann"]


def test_a_refusal_does_not_name_the_die_that_a_hidden_foe_is_to_throw(master, join):
    begin(master, b="Ogre: 77 HP, club (d83)", options={"first": "b"})
    asked = post(master, kind="auto", target="b", holds=True, own_dice=True).json()["questions"]
    assert "d83" in asked[0]["text"]
    refusal = post(join(), kind="skip", who="Ann").json()["error"]
    assert ("under way" in refusal, "d83" in refusal) == (True, False)


def test_a_caster_is_told_what_their_own_spell_needs(master, join):
    begin(master, *OGRES)
    now = post(join(), kind="move", who="Bo", what="hold", target="Hag", own_dice=True).json()
    assert "60% is 6 dice; level 1 needs 1 Boom" in now["questions"][0]["text"]


def test_the_invitation_opens_the_fight_in_play_and_names_no_other(shared, master, join):
    begin(master, name="the zebra ambush")
    begin(master)
    begin(master, b="Quagga: 9 HP", name="finale", prepared=True)
    master.post("/api/fights/finale/steps", json={"kind": "hurt", "who": "Ann", "what": "1"})
    player = Watched(join())
    for path in ("/table/finale", "/table/finale/log", "/api/fights/finale"):
        assert "no fight called" in player.client.get(path).text
    move = {"kind": "move", "who": "Ann", "what": "axe"}
    assert "no fight" in player.client.post("/api/fights/finale/steps", json=move).text
    for route, body in (("undo", {}), ("answers", {"question": "1"})):
        assert "no fight" in player.client.post(f"/api/fights/finale/{route}", json=body).text
    assert player.client.get("/table/finale/changes").text == "gone"
    assert player.client.get(shared.players, follow_redirects=True).url.path == "/table/t"
    for path in ("/table/the zebr ambush", "/api/fights/the zebr ambush"):
        assert "mean" not in player.client.get(path).text
        assert "mean" in master.get(path).text
    post(player.client, "seat", who="Bo", own_dice=True)
    begin(master, "", name="next", after="t", holds=True)
    assert "You play Bo" in player.client.get("/table/next").text
    assert player.client.get(shared.players, follow_redirects=True).url.path == "/table/next"
    master.post("/api/fights/finale/steps", json=move)
    assert "Quagga" in player.client.get(shared.players, follow_redirects=True).text


def test_the_library_seems_empty_to_a_player(shared, master, join, cli, monkeypatch):
    monkeypatch.setenv("ODDSMITH_HOME", str(shared.folder))
    cli.text("library", "add", "Zebra Knight: 4321 Vitality, AC 6, attack +2, Quagga 40%")
    player, asked = join(), {"sheet": "Zebra Knight"}
    assert "Quagga" in master.post("/api/ogres/convert", json=asked).text
    assert "Zebra" in master.get("/ogres").text
    assert "Zebra" not in player.get("/ogres").text
    for reply in (
        player.post("/api/ogres/convert", json=asked),
        player.get("/ogres", params=asked),
    ):
        assert "Quagga" not in reply.text
    own = {"edit.name": "Una", "edit.vitality": "9", "edit.ac": "7", "edit.rest": "Stealth 45%"}
    assert "Una&#39;s rolls" in player.post(
        "/ogres/inputs", json={**own, "edit.place": "sheet", "do": "use-edit"}
    ).text.replace("'", "&#39;")
    player.post("/ogres/inputs", json={**own, "edit.place": "sheet", "do": "keep-edit"})
    player.post(
        "/ogres/inputs", json={"sheet": "Vi: 9 Vitality, AC 7, attack +1", "do": "add-sheet"}
    )
    assert [each["name"] for each in cli.json("library", "list")["entries"]] == ["Zebra Knight"]


def test_a_link_kept_from_the_last_release_becomes_the_players(tmp_path):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared/link.txt").write_text("the-old-token 0\n")
    with sharing(tmp_path) as links, closing(client_at(links.master)) as master:
        assert links.players.endswith("?token=the-old-token")
        with closing(client_at(links.players)) as player:
            assert player.get("/api/fights").status_code == 403
            new = master.post("/api/share", json={"whose": "master"}).json()
            assert (new["players"], new["master"] == links.master) == (links.players, False)
            assert master.get("/api/fights").status_code == 200
            assert httpx.get(links.master, trust_env=False).status_code == 401
            master.post("/api/share", json={"whose": "players"})
            assert player.get("/table").status_code == 401
    with sharing(tmp_path, "--new-link") as fresh:
        assert fresh.master.partition("=")[2] != new["master"].partition("=")[2]


@pytest.mark.parametrize(
    ("flags", "words"),
    [(["--host", "127.0.0.1"], "needs --share"), (["--share", "--host", "my pc"], "is no address")],
)
def test_a_host_that_cannot_be_meant_is_refused(cli, flags, words):
    assert words in cli.refusal("serve", "--no-browser", *flags)
