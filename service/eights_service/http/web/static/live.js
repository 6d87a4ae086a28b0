// Keeps a page up to date. For as long as the body carries data-refresh, each part marked data-live is made
// to match its namesake in a fresh copy of the page.

import { fetchText } from "./network.js";
import { noteServerTime, writeTimes } from "./times.js";

const FIRST_PATIENCE_SECONDS = 8;
const MOST_PATIENCE_SECONDS = 60;
const REST_PER_WAIT = 4;
const MOST_REST_MS = 10_000;
const SLIDE_MS = 700;

// Nodes are changed in place, which keeps the focus, the scrolling and whatever was chosen, typed or unfolded.
function update(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (node.nodeName !== fresh.nodeName || node.id !== fresh.id) return node.replaceWith(fresh);
  if (!node.attributes) return void (node.nodeValue = fresh.nodeValue);
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || node.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) node.setAttribute(name, fresh.getAttribute(name));
    else node.removeAttribute(name);
  }
  const chosen = node.options && node.value;
  const [children, freshChildren] = [[...node.childNodes], [...fresh.childNodes]];
  freshChildren.forEach((child, index) => (children[index] ? update(children[index], child) : node.append(child)));
  for (const child of children.slice(freshChildren.length)) child.remove();
  if (chosen && [...node.options].some((option) => option.value === chosen)) node.value = chosen;
}

function placesOfRows() {
  return new Map([...document.querySelectorAll("[data-row]")].map((row) => [row.dataset.row, { row, box: row.getBoundingClientRect() }]));
}

// A row marked data-row slides from where it was.
function slideRows(before) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const [name, { row, box }] of placesOfRows()) {
    const from = before.get(name)?.box ?? box;
    if (Math.hypot(from.x - box.x, from.y - box.y) < box.height / 2) continue;
    row.animate({ translate: [`${from.x - box.x}px ${from.y - box.y}px`, "0 0"] }, { duration: SLIDE_MS, easing: "ease-in-out" });
  }
}

async function refresh(patience) {
  const { dataset } = document.body;
  const { response, text } = await fetchText(dataset.refresh, patience, { headers: { "If-None-Match": `"${dataset.version}"` } });
  noteServerTime(response);
  if (response.status === 304) return;
  // Deleted, or signed out: show the page that says so.
  if (response.redirected || [401, 403, 404].includes(response.status)) return location.assign(dataset.refresh);
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(text, "text/html");
  const rows = placesOfRows();
  writeTimes(page);
  for (const fresh of page.querySelectorAll("[data-live]")) {
    const part = document.getElementById(fresh.id);
    if (part) update(part, fresh);
  }
  slideRows(rows);
  delete dataset.refresh;
  Object.assign(dataset, page.body.dataset);
}

export async function keepFresh() {
  const stale = document.getElementById("stale");
  let patience = FIRST_PATIENCE_SECONDS;
  let tookMs = 0;
  while (document.body.dataset.refresh) {
    // A room full of pages asks less often when the server is slow to answer, and so never swamps it.
    const waitMs = 1000 * document.body.dataset.refreshSeconds + Math.min(REST_PER_WAIT * tookMs, MOST_REST_MS);
    await new Promise((wake) => setTimeout(wake, waitMs));
    if (document.hidden) continue;
    const asked = performance.now();
    stale.hidden = await refresh(patience).then(() => true, () => false);
    tookMs = performance.now() - asked;
    // A server that is only slow is given longer each time.
    patience = stale.hidden ? FIRST_PATIENCE_SECONDS : Math.min(2 * patience, MOST_PATIENCE_SECONDS);
  }
}
