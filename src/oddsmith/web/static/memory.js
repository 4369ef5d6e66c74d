// What a lab page remembers: in its entry of the history, in its address, and for the next visit.
// The user has one page of their own at each path. A link opens another, and never changes theirs.
const byId = (id) => document.getElementById(id);
const path = location.pathname;
const SET_ASIDE = `${path} set aside`;
// A browser stores about five million characters in all, and the user's own pages come first.
const [MOST_SET_ASIDE, LONGEST_SET_ASIDE] = [10, 300000];
// Past the first, an address goes after a #, which is not sent to the server. Firefox bookmarks
// nothing much past the second.
const [LONGEST_QUERY, LONGEST_ADDRESS] = [8000, 60000];
const TOO_LONG = "#too-long";
const TELLING = /^(a|b|party|adventure|night|sheet|paste|expressions|goal\..*name|.*\.text)$/;

const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
const setAside = () => JSON.parse(localStorage.getItem(SET_ASIDE) ?? "[]");

function addressOf(query) {
  if (query.length > LONGEST_ADDRESS) return TOO_LONG;
  return query && (query.length > LONGEST_QUERY ? "#" : "?") + query;
}

export class Memory {
  // `fields` is the form as JSON, and `saved` is the user's own page as this visit last saw it.
  #visit = { id: newId(), isOwn: true, fields: null, saved: null };
  #isStarting = true;

  get isOwn() {
    return this.#visit.isOwn;
  }

  // The fields to open with, or null if the server has drawn the right ones already.
  recall() {
    const { search, hash } = location;
    const inHash = hash.includes("=") ? Object.fromEntries(new URLSearchParams(hash.slice(1))) : null;
    const isALink = inHash || [...new URLSearchParams(search).keys()].some((name) => name !== "token");
    if (history.state?.id) {
      this.#visit = history.state;
    } else if (isALink && search + hash !== localStorage.getItem(`${path} address`)) {
      Object.assign(this.#visit, { isOwn: false, fields: inHash && JSON.stringify(inHash) });
    } else {
      this.#visit.fields = this.#visit.saved = localStorage.getItem(path);
      byId("too-long").hidden = hash !== TOO_LONG;
    }
    byId("from-a-link").hidden = this.#visit.isOwn;
    this.#offerTheRest();
    return JSON.parse(this.#visit.fields);
  }

  // The page could not be restored, so whatever is typed now must not take its place.
  startAfresh() {
    Object.assign(this.#visit, { id: newId(), saved: null });
    this.#isStarting = false;
  }

  // `query` is what the address should say. Only opening a page stores nothing.
  keep(fields, query) {
    const [visit, now, address] = [this.#visit, JSON.stringify(fields), addressOf(query)];
    const isEdited = !this.#isStarting && now !== visit.fields;
    this.#isStarting = false;
    visit.fields = now;
    try {
      if (isEdited && visit.isOwn) this.#keepAsOwn(address);
      else if (isEdited) this.#setAside(visit.id, now);
    } finally {
      // The bare address always means the user's own page.
      history.replaceState(visit, "", path + (address || (visit.isOwn ? "" : "#link")));
    }
  }

  // Another tab, or a later entry of the history, may have saved work that this one never saw.
  #keepAsOwn(address) {
    const stored = localStorage.getItem(path);
    if (stored && stored !== this.#visit.saved) this.#setAside(newId(), stored);
    localStorage.setItem(path, this.#visit.fields);
    this.#visit.saved = this.#visit.fields;
    localStorage.setItem(`${path} address`, address);
  }

  #setAside(id, fields) {
    const all = [{ id, fields, when: Date.now() }, ...setAside().filter((each) => each.id !== id)].slice(0, MOST_SET_ASIDE);
    while (all.length > 1 && JSON.stringify(all).length > LONGEST_SET_ASIDE) all.pop();
    localStorage.setItem(SET_ASIDE, JSON.stringify(all));
    this.#offerTheRest();
  }

  #offerTheRest() {
    const rows = setAside().filter(({ id }) => id !== this.#visit.id).map(rowFor);
    byId("set-aside").querySelector("ul").replaceChildren(...rows);
    byId("set-aside").hidden = !rows.length;
  }
}

// A few words for a form that was stored: the first of each card, box and goal.
export function namesIn(fields) {
  const texts = Object.entries(JSON.parse(fields)).filter(([name]) => TELLING.test(name));
  const names = texts.map(([, text]) => text.replace(/^[#\s]+/, "").split(/[:\n]/)[0]);
  return names.filter(Boolean).join(", ").slice(0, 120);
}

function rowFor({ id, fields, when }) {
  const row = document.createElement("li");
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Open" });
  button.addEventListener("click", () => {
    history.pushState({ id, isOwn: false, fields }, "", path);
    location.reload();
  });
  const textContent = `${new Date(when).toLocaleString()}: ${namesIn(fields)}`;
  row.append(Object.assign(document.createElement("span"), { textContent }), button);
  return row;
}

// Between addresses that differ only after the #, a browser does not load the page again.
addEventListener("popstate", () => location.reload());

// A jump within the page must not change the address, which may hold the page after its #.
document.addEventListener("click", (event) => {
  const place = event.target.closest("a[href^='#']")?.hash.slice(1);
  if (!place) return;
  event.preventDefault();
  Object.assign(byId(place), { tabIndex: -1 }).focus({ preventScroll: true });
  byId(place).scrollIntoView();
});
