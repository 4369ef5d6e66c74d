// Ask the lab, show how far it has got, and say so if it does not answer.
const BETWEEN_LOOKS = 700;
const byId = (id) => document.getElementById(id);
let watchers = 0;

// Returns what stops it.
function showProgress(ticket) {
  const bar = byId("working").querySelector("progress");
  watchers += 1;
  const timer = setInterval(async () => {
    byId("working").hidden = false;
    const { done, planned, why } = await fetch(`/api/progress/${ticket}`).then((reply) => reply.json(), () => ({}));
    if (why) byId("working").firstChild.textContent = why;
    if (planned) Object.assign(bar, { max: planned, value: done });
    else bar.removeAttribute("value");
  }, BETWEEN_LOOKS);
  return () => {
    clearInterval(timer);
    watchers -= 1;
    byId("working").hidden ||= !watchers;
  };
}

export function complain(text) {
  byId("trouble").textContent = text;
}

// The response; or null, if it was given up or the user has been told why there is none.
export async function ask(url, body, signal, tell = complain) {
  const ticket = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const isAFile = body instanceof ArrayBuffer;
  const headers = { "Content-Type": isAFile ? "application/octet-stream" : "application/json", "X-Oddsmith-Ticket": ticket };
  const hideProgress = showProgress(ticket);
  try {
    const response = await fetch(url, { method: "POST", headers, body: isAFile ? body : JSON.stringify(body), signal });
    const whole = new Response(await response.blob(), { headers: response.headers });
    if (response.ok) return whole;
    const text = await whole.text();
    tell(parsed(text).getElementById("problem")?.textContent ?? text);
  } catch {
    if (!signal?.aborted) tell("Oddsmith is not answering, so that was not done. Is it still running?");
  } finally {
    hideProgress();
  }
  return null;
}

export const parsed = (text) => new DOMParser().parseFromString(text, "text/html");
