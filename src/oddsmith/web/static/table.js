// Send the table's buttons to the JSON API, and keep the page as the server draws it for this seat.
import "./library.js";
import { say, unsay } from "./messages.js";
import { keepingStill, morph } from "./morph.js";
import { Outbox } from "./outbox.js";
import { sayOffline, watch } from "./watch.js";

const byId = (id) => document.getElementById(id);
const table = byId("table");
const api = `/api/fights/${encodeURIComponent(table.dataset.key)}`;
const viewpoint = new URLSearchParams(location.search).get("as") === "player" ? "?as=player" : "";
const PATIENCE = 8000;
// A second tap this soon and this near is a bounce, whatever it lands on.
const BOUNCE = { milliseconds: 600, pixels: 40 };

let lastPress = { at: -Infinity };
// When the latest refusal was made, so that it goes once the table has moved on.
let refusal = {};
let lastTouched = null;
let fingerLifts = Promise.resolve();
let catchingUp = Promise.resolve();

// Each look starts after the one before it, so an older page never follows a newer.
function catchUp(version) {
  catchingUp = catchingUp.then(() => version === table.dataset.version || look()).catch(sayOffline);
  return catchingUp;
}

async function look() {
  const response = await fetch(location.pathname + viewpoint, { signal: AbortSignal.timeout(PATIENCE) });
  const text = await response.text();
  const page = new DOMParser().parseFromString(text, "text/html");
  unsay("offline");
  if (!response.ok) {
    say(page.getElementById("problem")?.textContent ?? text, { name: "gone", choices: { "Go on": () => location.assign("/table") } });
    return;
  }
  unsay("gone");
  await fingerLifts;
  show(page.getElementById("table"));
}

function show(fresh) {
  const before = { ...table.dataset };
  const lists = [...table.querySelectorAll(".moves select[data-touched], .waiting .moves select")];
  const aimed = lists.filter((select) => !isGone(select)).map((select) => [select, select.value]);
  const focused = document.activeElement;
  const offCentre = (element) => Math.abs(element.getBoundingClientRect().top - innerHeight / 3);
  const nearest = (kind) => [...table.querySelectorAll(kind)].sort((one, other) => offCentre(one) - offCentre(other));
  keepingStill([lastTouched, ...nearest(".waiting .moves"), ...nearest(".creature .title")], () => morph(table, fresh));
  if (focused.disabled) focused.closest("article, aside")?.querySelector("summary, #story")?.focus({ preventScroll: true });
  if (before.version === table.dataset.version) return;
  if (refusal.turn && (refusal.turn !== table.dataset.turn || refusal.question?.isConnected === false)) unsay("refused");
  if (before.identity !== table.dataset.identity) say("The old fight was deleted. This is a new one of the same name.");
  for (const [select, name] of aimed) {
    const matters = select.hasAttribute("data-touched") || (select.closest(".waiting") && before.turn === table.dataset.turn);
    if (!select.isConnected || !matters || (select.value === name && !isGone(select))) continue;
    const advice = isGone(select) ? "Choose another." : `The list now has ${select.value}.`;
    say(`${select.getAttribute("aria-label")}, ${name}, is no longer in play. ${advice}`, { name: `target ${name}` });
  }
  byId("advice")?.replaceChildren();
  showTheLatest();
}

const isGone = (select) => select.selectedOptions[0]?.hasAttribute("data-gone") ?? true;

function showTheLatest() {
  byId("story").scrollTop = byId("story").scrollHeight;
}

const outbox = new Outbox(table.dataset.key, async (letter, taken, answer) => {
  if (taken) {
    for (const [id, value] of letter.used) clear(byId(id), value);
    if (answer.message) say(answer.message, { name: "kept", trouble: false, choices: { "Open the library": () => location.assign("/library") } });
    for (const warning of answer.warnings) say(warning);
    unsay("refused");
  } else {
    refusal = {};
    say(`Not done: ${answer.error}`, { name: "refused" });
  }
  await catchUp();
  if (!taken) refusal = { turn: table.dataset.turn, question: byId(`question-${letter.body.question}`) };
  if (taken) table.querySelector(".question input")?.focus({ preventScroll: true });
});

// Only if it still has what was sent, since the user may have typed on.
function clear(field, sent) {
  if (field?.type === "checkbox") field.checked = false;
  else if (field?.value === sent && !("stays" in field.dataset)) field.value = "";
}

function stepOf(button) {
  const { kind, what, target, reads, aims } = button.dataset;
  const card = button.closest("[data-who]");
  const takesThem = card && !reads && (kind === "move" || kind === "test");
  const circumstances = [...(takesThem ? card.querySelectorAll("[data-circumstance]") : [])].filter((field) =>
    field.type === "checkbox" ? field.checked && kind === "move" : field.value.trim(),
  );
  const body = {
    kind,
    who: card?.dataset.who ?? "",
    what: reads ? byId(reads).value : what ?? "",
    target: aims ? byId(aims).value : target ?? "",
    circumstances: circumstances.map((field) => field.value.trim()),
    turn: table.dataset.turn,
    holds: true,
    own_dice: Boolean(byId("own-dice")?.checked) && kind !== "auto",
  };
  return { to: "steps", body, fields: [...circumstances, ...(reads ? [byId(reads)] : [])] };
}

function otherChangeOf(button) {
  const { to, faces, party, text } = button.dataset;
  const body = JSON.parse(button.dataset.body ?? "{}");
  if (to === "answers") body.question = button.closest("[data-question]").dataset.question;
  if (to === "undo" || to === "redo") body.seen = Number(table.dataset.revision);
  if (party) body.party = byId(party).value;
  if (text) body.text = byId(text).value;
  // A phone's number pad has a point or a comma, and no space.
  if (faces) body.faces = byId(faces).value.replaceAll(".", ",");
  return { to, body, fields: faces || text ? [byId(faces ?? text)] : [] };
}

function isABounce(button, { clientX: x, clientY: y, detail }) {
  const isNear = detail ? Math.hypot(x - lastPress.x, y - lastPress.y) < BOUNCE.pixels : button === lastPress.button;
  if (isNear && Date.now() - lastPress.at < BOUNCE.milliseconds) return true;
  lastPress = { at: Date.now(), button, x, y };
  return false;
}

function press(button, event) {
  if (isABounce(button, event)) return say("A second tap so soon was ignored.", { name: "ignored", trouble: false });
  unsay("ignored");
  const typed = byId(button.dataset.reads ?? button.dataset.faces ?? button.dataset.party ?? button.dataset.text);
  if (typed && !typed.value.trim()) return typed.focus();
  const { to, body, fields } = button.dataset.kind ? stepOf(button) : otherChangeOf(button);
  const label = button.firstChild.textContent.trim();
  outbox.post({
    url: `${api}/${to}`,
    body: { ...body, identity: table.dataset.identity },
    words: body.kind && body.who ? `${body.who}'s “${label}”` : `“${label}”`,
    used: fields.map((field) => [field.id, field.value]),
  });
}

async function askOdds() {
  const { version } = table.dataset;
  byId("advice").textContent = "Working it out…";
  let answer = ["The table did not answer."];
  try {
    const page = new DOMParser().parseFromString(await (await fetch(`${location.pathname}/odds${viewpoint}`)).text(), "text/html");
    answer = page.getElementById("problem")?.childNodes ?? page.querySelector("main").childNodes;
  } catch {
    sayOffline();
  }
  if (version === table.dataset.version) byId("advice")?.replaceChildren(...answer);
}

table.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.id === "ask-odds") askOdds();
  else if (button?.dataset.kind || button?.dataset.to) press(button, event);
});

table.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target.matches("input")) target.parentElement.querySelector("[data-enter]")?.click();
});

table.addEventListener("pointerdown", ({ target }) => {
  lastTouched = target.closest("#board :is(.moves, .tools, details, .creature)") ?? lastTouched;
  fingerLifts = new Promise((lifted) => {
    // The click comes just after, and must land on what was pressed.
    for (const kind of ["pointerup", "pointercancel"]) addEventListener(kind, () => setTimeout(lifted), { once: true });
    setTimeout(lifted, BOUNCE.milliseconds);
  });
});

table.addEventListener("change", ({ target }) => {
  if (target.id === "own-dice") localStorage.setItem("own dice", target.checked ? "yes" : "");
});

if (byId("own-dice")) byId("own-dice").checked = Boolean(localStorage.getItem("own dice"));
for (const warning of JSON.parse(sessionStorage.getItem("warnings") ?? "[]").reverse()) say(warning);
sessionStorage.removeItem("warnings");
showTheLatest();
watch(`${location.pathname}/changes`, catchUp, catchUp);
