// A lab page posts its form as it is edited: once to be drawn anew, and once for its answer.
import { ask, complain, parsed } from "./asking.js";
import { download } from "./files.js";
import { chooseGame, chosenGame } from "./game.js";
import { Memory } from "./memory.js";
import { keepingStill, morph } from "./morph.js";

const byId = (id) => document.getElementById(id);
const form = byId("inputs");
const path = location.pathname;
const PAUSE = 300;
const MOST_ROLLS = 50;
// A double tap on one of these is one press.
const KEEPS = /^(keep|save|replace|undo|forget|use)\b/;

const fields = () => Object.fromEntries(new FormData(form));
const isQuiet = (name) => "quiet" in (byId(name)?.dataset ?? {});
const question = () => JSON.stringify(Object.entries(fields()).filter(([name, value]) => value && !isQuiet(name)));

const memory = new Memory();
let drawing = Promise.resolve();
let answering = null;
let answered = byId("result")?.hasAttribute("data-answered") ? question() : null;
let answerErrors = {};
let timer;
let busy = 0;
let pressed = "";

function showIfBusy() {
  document.documentElement.setAttribute("aria-busy", Boolean(busy || timer));
}

async function whileBusy(work) {
  busy += 1;
  showIfBusy();
  try {
    await work();
  } finally {
    busy -= 1;
    showIfBusy();
  }
}

function remember() {
  const query = path === "/library" ? "" : new URLSearchParams(JSON.parse(question())).toString();
  if (memory.isOwn && byId("rules")) chooseGame(byId("rules").value);
  try {
    memory.keep(fields(), query);
  } catch {
    complain("This browser could not remember the page just now, so a reload may lose an edit.");
  }
}

function showErrors() {
  for (const [name, text] of Object.entries(answerErrors)) {
    if (byId(`error-${name}`)) byId(`error-${name}`).textContent = text;
  }
  for (const error of document.querySelectorAll("details .error:not(:empty)")) {
    for (let panel = error.closest("details"); panel; panel = panel.parentElement.closest("details")) panel.open = true;
  }
}

// The user may have typed on since `sent`. What they typed then wins over what the server set.
function bringIn(page, sent) {
  const now = fields();
  const set = [...page.querySelectorAll("[data-set]")].map((field) => [field.id, field.value]);
  for (const lasting of page.querySelectorAll("[data-lasts]")) {
    if (!lasting.childElementCount && !sent.do) lasting.replaceChildren(...(byId(lasting.id)?.cloneNode(true).childNodes ?? []));
  }
  keepingStill([document.activeElement.closest("button, input, select, textarea")], () => {
    for (const part of page.querySelectorAll("#inputs, [data-with-inputs]")) morph(byId(part.id), part);
  });
  for (const [name, value] of Object.entries(now)) {
    if (byId(name) && byId(name).type !== "checkbox" && byId(name).value !== value) byId(name).value = value;
  }
  for (const [name, value] of set) {
    if (byId(name).type === "checkbox") byId(name).checked = byId(name).defaultChecked;
    else if (!(name in now) || now[name] === sent[name]) byId(name).value = value;
  }
  if (sent.do === "roll") keepRolls([...byId("thrown").children].map((roll) => roll.textContent));
}

// One at a time, so that each button acts on what the last one left.
function draw(button = "") {
  clearTimeout(timer);
  timer = null;
  const turn = drawing.then(async () => {
    const sent = { ...fields(), do: button };
    const response = await ask(`${path}/inputs`, sent);
    if (!response) return;
    complain("");
    bringIn(parsed(await response.text()), sent);
    showErrors();
    remember();
    answer();
    if (button) document.querySelector("[data-offer]")?.scrollIntoView({ block: "nearest" });
  });
  drawing = turn.catch(() => {});
  return whileBusy(() => turn);
}

// Giving up the last question lets the server stop work on it.
function answer() {
  const result = byId("result");
  const asked = question();
  if (!result || answering?.asked === asked) return;
  answering?.stop.abort();
  answering = null;
  result.classList.toggle("stale", asked !== answered);
  if (asked === answered) return;
  const mine = (answering = { asked, stop: new AbortController() });
  whileBusy(async () => {
    const response = await ask(`${path}/answer`, fields(), mine.stop.signal);
    const fresh = response && parsed(await response.text()).getElementById("result");
    if (answering !== mine) return;
    answering = null;
    if (!fresh) return;
    for (const name of Object.keys(answerErrors)) byId(`error-${name}`)?.replaceChildren();
    answerErrors = JSON.parse(fresh.dataset.errors);
    answered = asked;
    for (const fold of fresh.querySelectorAll("details")) fold.open ||= byId(fold.id)?.open;
    result.replaceChildren(...fresh.childNodes);
    result.classList.toggle("stale", question() !== asked);
    showErrors();
    showTheGist();
  });
}

// The reply is kept in the library, so the same form now has another answer.
async function reply(button) {
  const asking = button.closest("[data-question]");
  const words = button.dataset.reply || asking.querySelector("input").value;
  const body = { question: JSON.parse(asking.dataset.question), words, form: fields() };
  const tell = (text) => asking.querySelector(".error").replaceChildren(text);
  if (!(await ask("/answers", body, undefined, tell))) return;
  asking.querySelector("input").value = "";
  answering?.stop.abort();
  answered = answering = null;
  await draw();
}

// On a narrow screen the answer is below the form, so its first line follows the reader.
function showTheGist() {
  const result = byId("result");
  const isBelow = result?.getBoundingClientRect().top > innerHeight - 60;
  const gist = isBelow && result.querySelector(".error, .lead");
  byId("gist").textContent = gist ? gist.textContent : "";
  byId("gist").classList.toggle("stale", Boolean(result?.classList.contains("stale")));
}

function keepRolls(rolls) {
  const all = [...rolls, ...JSON.parse(localStorage.getItem("rolls") ?? "[]")].slice(0, MOST_ROLLS);
  localStorage.setItem("rolls", JSON.stringify(all));
  byId("rolls").replaceChildren(...all.map((textContent) => Object.assign(document.createElement("pre"), { textContent })));
  byId("rolls").scrollTop = 0;
}

function edited(pause) {
  byId("result")?.classList.toggle("stale", question() !== answered);
  showTheGist();
  remember();
  clearTimeout(timer);
  timer = setTimeout(draw, pause);
  showIfBusy();
}

document.addEventListener("input", ({ target }) => {
  if (target.dataset.takes) {
    if (target.value) draw(`${target.dataset.takes} ${target.value}`);
    target.value = "";
  } else if (target.name) {
    edited(target.matches("select") ? 0 : PAUSE);
  }
});

document.addEventListener("click", async ({ target, detail: clicks }) => {
  const button = target.closest("button");
  const { do: wanted, fills, download: kind, clears } = button?.dataset ?? {};
  if (clears) byId(clears).replaceChildren();
  if (button && "reply" in button.dataset) whileBusy(() => reply(button));
  if (kind) download(kind, fields());
  if (fills) {
    byId(fills).value = button.dataset.with;
    draw();
  }
  if (!wanted || (KEEPS.test(wanted) && (clicks > 1 || wanted === pressed))) return;
  pressed = wanted;
  await draw(wanted);
  pressed = "";
  showTheEditor(button.dataset.edits);
});

// It opens over whatever is being edited, and stays until its work is done without a fault.
function showTheEditor(state) {
  const editor = byId("editor");
  if (state === "opens") editor.showModal();
  else if (state === "ends" && !byId("error-edit").textContent) editor.close();
}

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input:not([type=file])")) return;
  event.preventDefault();
  if (event.target.closest("[data-question]")) event.target.nextElementSibling.click();
  else draw(event.target.dataset.enter);
});
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("scroll", showTheGist, { passive: true });

async function start() {
  const kept = memory.recall();
  if (kept) {
    byId("result")?.classList.add("stale");
    form.inert = true;
    const response = await ask(`${path}/inputs`, { ...kept, ...(memory.isOwn && { rules: chosenGame() }), do: "" });
    const parts = response ? parsed(await response.text()).querySelectorAll("#inputs, [data-with-inputs]") : [];
    for (const part of parts) byId(part.id).replaceChildren(...part.childNodes);
    form.inert = false;
    if (!response) return memory.startAfresh();
  }
  if (byId("rolls")) keepRolls([...byId("thrown").children].map((roll) => roll.textContent));
  showErrors();
  remember();
  answer();
  showTheGist();
}

drawing = whileBusy(start);
