// The game that this browser has chosen. It is a cookie, so that the server can draw a page in it.
const NAME = "oddsmith-game";
const YEAR = 365 * 24 * 60 * 60;

export const chosenGame = () => decodeURIComponent(document.cookie.match(`(?:^|; )${NAME}=([^;]*)`)?.[1] ?? "");

export function chooseGame(name) {
  document.cookie = `${NAME}=${encodeURIComponent(name)}; max-age=${YEAR}; path=/; samesite=strict`;
}

// For a page with no memory of its own. One that a link has filled in changes nobody's game.
export function followTheMenu() {
  document.getElementById("rules")?.addEventListener("change", ({ target }) => location.search || chooseGame(target.value));
}
