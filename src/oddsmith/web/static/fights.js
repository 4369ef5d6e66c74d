// Start, import and delete fights, and replace a shared link, without leaving the page on a refusal.
import { followTheMenu } from "./game.js";
import "./library.js";

followTheMenu();

// The answer; or null, after the refusal has been put in the element that `placeFor` gives.
async function ask(url, options, placeFor) {
  let answer = { error: "Oddsmith is not answering. Is it still running?" };
  try {
    const response = await fetch(url, options);
    answer = await response.json();
    if (response.ok) return answer;
  } catch {
    // The usual answer stands.
  }
  const place = placeFor(answer.field);
  place.textContent = answer.error;
  place.closest("details")?.setAttribute("open", "");
  place.scrollIntoView({ block: "nearest" });
  return null;
}

// A new fight that was being typed is kept for its own address, so a link's stays apart.
const DRAFT = `new fight ${location.search}`;
const newFight = document.querySelector("form[action='/api/fights']");
for (const [name, value] of JSON.parse((newFight && sessionStorage.getItem(DRAFT)) ?? "[]")) {
  const field = newFight.elements[name];
  if (field?.type === "checkbox") field.checked = true;
  if (!field || field.value === value || (name === "rules" && !location.search)) continue;
  field.value = value;
  field.closest("details")?.setAttribute("open", "");
}
for (const kind of ["input", "change"]) {
  document.addEventListener(kind, () => newFight && sessionStorage.setItem(DRAFT, JSON.stringify([...new FormData(newFight)])));
}

async function bodyOf(form, button) {
  const body = form.elements.a ? { holds: true, options: {} } : {};
  for (const [name, value] of new FormData(form, button)) {
    if (value instanceof File) body[name] = await value.text();
    else if (name.startsWith("set.") && value) body.options[name.slice(4)] = value;
    else if (value || name === "a" || name === "b") body[name] = value;
  }
  return body;
}

async function submit(form, button) {
  const errors = [...form.querySelectorAll("[data-error]")];
  for (const error of errors) error.textContent = "";
  const answer = await ask(
    form.getAttribute("action"),
    { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(await bodyOf(form, button)) },
    (field) => errors.find((error) => error.dataset.error === field) ?? errors.at(-1),
  );
  if (!answer) return false;
  if ("renews" in form.dataset) {
    location.replace("/share");
    return true;
  }
  if (form === newFight) sessionStorage.removeItem(DRAFT);
  sessionStorage.setItem("warnings", JSON.stringify(answer.warnings));
  location.assign(`/table/${encodeURIComponent(answer.key)}`);
  return true;
}

let isLeaving = false;
addEventListener("pageshow", () => (isLeaving = false));
document.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isLeaving) return;
  isLeaving = true;
  isLeaving = await submit(event.target, event.submitter);
});

document.addEventListener("click", async ({ target }) => {
  const { delete: key, then } = target.dataset;
  if (!key || !confirm(`${target.getAttribute("aria-label")} for good?`)) return;
  const url = `/api/fights/${encodeURIComponent(key)}`;
  if (!(await ask(url, { method: "DELETE" }, () => document.getElementById("not-deleted")))) return;
  if (then) location.assign(then);
  else target.closest("li").remove();
});
