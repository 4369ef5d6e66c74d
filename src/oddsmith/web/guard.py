"""What every request must pass before any route sees it."""

import re
import secrets
from dataclasses import dataclass
from hashlib import sha256

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from oddsmith.api.editing import LARGEST_PDF
from oddsmith.front import asking
from oddsmith.table.exchange import LARGEST_EXPORT
from oddsmith.web.render import page
from oddsmith.web.rights import refusal_for_a_player
from oddsmith.web.sharing import Links, Whose
from oddsmith.web.wording import Browser, JsonApi

LARGEST_REQUEST, LONGEST_QUERY = 2 * 2**20, 60_000
# As a JSON string, an export has a backslash before each of its quotes.
_LARGEST_IMPORT = 2 * LARGEST_EXPORT
_LARGEST_WITH_A_BOOK = 8 * 2**20
_A_YEAR = 365 * 24 * 3600
_DEVICE = "oddsmith-device"

_LOOPBACK = re.compile(r"(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?")
# Rebinding a DNS name cannot make a browser send a bare address as the host.
_ANY_ADDRESS = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
# A page to print holds its own styles, and may run no script at all.
TO_PRINT = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
    )
}


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    links: Links

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        request = Request(scope)
        whose = self._whose(request)
        refusal = self._refusal(request, whose)
        is_admitted = bool(self.links.tokens and whose) and not refusal
        token = self.links.tokens.get(whose) if whose else None
        secret = request.cookies.get(_DEVICE, "")
        if whose == "players" and not secret and request.method == "GET":
            secret = secrets.token_urlsafe(16)
        # Only a digest is saved with the fight, so nobody who reads that can pose as the device.
        digest = secret and sha256(secret.encode()).hexdigest()[:16]
        request.state.device = None if whose == "master" else digest

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if is_admitted and token and self.links.owner_of(token):
                    headers.append("Set-Cookie", cookie_for(request, token))
                if is_admitted and secret and _DEVICE not in request.cookies:
                    headers.append("Set-Cookie", _cookie(_DEVICE, secret))
            await send(message)

        kind = JsonApi if request.url.path.startswith("/api/") else Browser
        with asking(kind(is_a_player=whose != "master")):
            answer = _refused(request, *refusal, is_known=bool(whose)) if refusal else self.app
            await answer(scope, receive, with_headers)

    def _whose(self, request: Request) -> Whose | None:
        """Whose link it came by. One that it names counts before one that it remembers."""
        if not self.links.tokens:
            return "master"
        offered = (
            request.query_params.get("token", ""),
            request.headers.get("authorization", "").removeprefix("Bearer "),
            request.cookies.get(_cookie_name(request), ""),
        )
        return next(filter(None, map(self.links.owner_of, offered)), None)

    def _refusal(self, request: Request, whose: Whose | None) -> tuple[int, str] | None:
        headers = request.headers
        host = headers.get("host", "")
        if not (_LOOPBACK.fullmatch(host) or (self.links.tokens and _ANY_ADDRESS.fullmatch(host))):
            return 403, "Use the address that `oddsmith serve` printed."
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        followed_a_link = headers.get("sec-fetch-dest") == "document" and request.method == "GET"
        if headers.get("origin", f"http://{host}") != f"http://{host}" or (
            from_elsewhere and not followed_a_link
        ):
            return 403, "Other web sites may not use this server."
        if len(request.scope["query_string"]) > LONGEST_QUERY:
            return 414, "That is too much text for a link."
        if not whose:
            return 401, "This table is private, or its link was replaced. Ask for the new link."
        if whose == "players" and (
            why := refusal_for_a_player(request.method, request.scope["path"])
        ):
            return 403, why
        most = _largest(request.url.path) if whose == "master" else LARGEST_REQUEST
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > most:
            return 413, f"A request must state its length, of {most >> 20} MB at most."
        return None


def _largest(path: str) -> int:
    """The most bytes that the game master may send to this address."""
    if path.startswith(("/prep/", "/library/", "/answers")):
        return _LARGEST_WITH_A_BOOK
    return {"/api/fights/import": _LARGEST_IMPORT, "/upload": LARGEST_PDF}.get(
        path, LARGEST_REQUEST
    )


def device_of(request: Request) -> str | None:
    """What tells one player's device from another's; or None, if it is the game master's."""
    device: str | None = request.state.device
    return device


def is_at_home(request: Request) -> bool:
    """Whether the request comes from the computer that Oddsmith runs on."""
    return request.client is not None and request.client.host == request.scope["server"][0]


def cookie_for(request: Request, token: str) -> str:
    return _cookie(_cookie_name(request), token)


def _cookie(name: str, value: str) -> str:
    return f"{name}={value}; HttpOnly; SameSite=Lax; Path=/; Max-Age={_A_YEAR}"


def _cookie_name(request: Request) -> str:
    """Cookies take no notice of ports, so each server needs a name of its own."""
    return f"oddsmith-{request.scope['server'][1]}"


def _refused(request: Request, status: int, message: str, is_known: bool) -> Response:
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": message}, status)
    # A page needs its styles, which only one who has a link can fetch.
    is_lost = is_known and status == 403 and "text/html" in request.headers.get("accept", "")
    return (
        page("problem", status, message=message) if is_lost else PlainTextResponse(message, status)
    )
