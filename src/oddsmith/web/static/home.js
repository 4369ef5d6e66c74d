// Add what was last typed on each page to the list of recent work.
import { followTheMenu } from "./game.js";
import { namesIn } from "./memory.js";

const PAGES = { "/fight": "Your last fight", "/tune": "Your last tuning", "/prep": "Your last prep", "/rules": "Your last comparison", "/goals": "Your goals" };
const made = (tag, properties) => Object.assign(document.createElement(tag), properties);

followTheMenu();
for (const [href, textContent] of Object.entries(PAGES).reverse()) {
  const names = namesIn(localStorage.getItem(href) ?? "{}");
  if (!names) continue;
  const row = made("li");
  row.append(made("a", { href, textContent }), made("span", { className: "note", textContent: names }));
  document.querySelector("#recent ul").prepend(row);
  document.getElementById("recent").hidden = false;
}
