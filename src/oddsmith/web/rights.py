"""Whose right each route is at a shared table. One that is not listed is the game master's.

What a player may see and do within a fight is decided by `table/seats.py`.
"""

from starlette.routing import compile_path


def _of_pages(*names: str) -> list[str]:
    posts = ("inputs", "answer", "download/{kind}")
    return [
        *(f"GET /{it}" for it in names),
        *(f"POST /{it}/{end}" for it in names for end in posts),
    ]


# None of these can reach the library, which seems empty to a player.
FOR_PLAYERS = (
    *("GET /", "GET /static/{file:path}", "GET /results.css", "GET /openapi.json"),
    *_of_pages("dice", "ogres"),
    *("POST /upload", "GET /api/progress/{ticket}", "POST /api/roll", "POST /api/odds"),
    *("POST /api/ogres/audit", "POST /api/ogres/convert", "POST /api/ogres/roll"),
    *("GET /table", "GET /table/{name}", "GET /api/fights/{name}", "GET /api/fights/{name}/odds"),
    *(f"GET /table/{{name}}/{end}" for end in ("changes", "log", "odds")),
    *(
        f"POST /api/fights/{{name}}/{end}"
        for end in ("steps", "answers", "undo", "seat", "remarks")
    ),
)
# Under what a player is told that they cannot do.
FOR_THE_GAME_MASTER = {
    "use the library": (
        *_of_pages("library"),
        "GET /library.json",
        "GET /library.html",
        "POST /answers",
        "POST /api/fights/{name}/keep",
    ),
    "use the lab": (
        *_of_pages("fight", "tune", "prep", "goals", "rules", "playtest"),
        *("POST /api/fight", "POST /api/show", "POST /api/rules", "GET /api/dex"),
    ),
    "list the fights": ("GET /api/fights",),
    "see the results": ("GET /results", "GET /results.html"),
    "print a handout": ("GET /table/{name}/handout",),
    "start a fight": ("POST /api/fights", "POST /api/fights/import"),
    "delete a fight": ("DELETE /api/fights/{name}",),
    "export a fight": ("GET /api/fights/{name}/export",),
    "redo a step": ("POST /api/fights/{name}/redo",),
    "change what players see": ("POST /api/fights/{name}/settings",),
    "invite players or replace a link": ("GET /share", "POST /api/share"),
}


def refusal_for_a_player(method: str, path: str) -> str | None:
    """Why a player may not make a request, or None if they may."""

    def is_for(route: str) -> bool:
        its_method, _, its_path = route.partition(" ")
        return its_method == method and compile_path(its_path)[0].match(path) is not None

    if any(map(is_for, FOR_PLAYERS)):
        return None
    wanted = (what for what, routes in FOR_THE_GAME_MASTER.items() if any(map(is_for, routes)))
    return f"Only the game master can {next(wanted, 'open that')}."
