// Files that are dropped or chosen go into a box as text, and answers come out as files.
import { ask } from "./asking.js";

const MEGABYTE = 2 ** 20;

async function pour(place, files) {
  const box = document.getElementById(place.dataset.drops);
  const troubles = place.querySelector("[data-own]");
  const tell = (text) => void (troubles.textContent = `${troubles.textContent}\n${text}`.trim());
  troubles.textContent = "";
  for (const file of files) {
    const most = /\.pdf$/i.test(file.name) ? 256 : 1;
    if (file.size > most * MEGABYTE) {
      tell(`${file.name} is over ${most} MB. Split it up.`);
      continue;
    }
    const bytes = await file.arrayBuffer().catch(() => tell(`${file.name} cannot be read. Is it a folder?`));
    const response = bytes && (await ask(`/upload?${new URLSearchParams({ name: file.name })}`, bytes, null, tell));
    if (!response) continue;
    const { text, warnings } = await response.json();
    box.value = `${box.value.trim()}\n\n${text}`.trim();
    warnings.forEach(tell);
  }
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("dragover", (event) => event.target.closest?.("[data-drops]") && event.preventDefault());
document.addEventListener("drop", (event) => {
  const place = event.target.closest?.("[data-drops]");
  if (!place || !event.dataTransfer.files.length) return;
  event.preventDefault();
  pour(place, [...event.dataTransfer.files]);
});
document.addEventListener("change", async ({ target }) => {
  if (target.type !== "file") return;
  await pour(target.closest("[data-drops]"), [...target.files]);
  target.value = "";
});

export async function download(kind, fields) {
  const response = await ask(`${location.pathname}/download/${kind}`, fields);
  if (!response) return;
  const href = URL.createObjectURL(await response.blob());
  const title = decodeURIComponent(response.headers.get("X-Oddsmith-Title"));
  Object.assign(document.createElement("a"), { href, download: `${title}.${kind}` }).click();
}
