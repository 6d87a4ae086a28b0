// What every page shares: times in the reader's zone, small helps in forms, and live parts.

function localiseTimes(within) {
  for (const time of within.querySelectorAll("time[datetime]")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
}

// A part marked data-live is replaced by its namesake in a fresh copy of the page, for as long as
// the body carries data-refresh. A part that the server sends unchanged is left alone, with what was typed in it.
const lastSent = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));

function replace(part, fresh) {
  const focused = [...part.querySelectorAll("a, button, [tabindex]")].indexOf(document.activeElement);
  const scrolled = [...part.querySelectorAll(".flush")].map((box) => [box.scrollLeft, box.scrollTop]);
  localiseTimes(fresh);
  part.replaceChildren(...fresh.childNodes);
  part.querySelectorAll(".flush").forEach((box, index) => box.scrollTo(...(scrolled[index] ?? [0, 0])));
  part.querySelectorAll("a, button, [tabindex]")[focused]?.focus({ preventScroll: true });
}

async function refresh() {
  if (document.hidden) return;
  const response = await fetch(document.body.dataset.refresh);
  // Deleted, or signed out: show the page that says so.
  if (response.redirected || [401, 403, 404].includes(response.status)) return location.assign(document.body.dataset.refresh);
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const fresh of page.querySelectorAll("[data-live]")) {
    const part = document.getElementById(fresh.id);
    if (!part || lastSent.get(fresh.id) === fresh.innerHTML) continue;
    lastSent.set(fresh.id, fresh.innerHTML);
    replace(part, fresh);
  }
  if (page.body.dataset.refresh) Object.assign(document.body.dataset, page.body.dataset);
  else delete document.body.dataset.refresh;
}

async function keepFresh() {
  const stale = document.getElementById("stale");
  while (document.body.dataset.refresh) {
    await new Promise((wake) => setTimeout(wake, 1000 * document.body.dataset.refreshSeconds));
    stale.hidden = await refresh().then(() => true, () => false);
  }
}

// The server refuses a body past its limit unread, so it could not send back what was typed.
// A control that the chosen way hides is disabled while the form is read, so its content isn't sent at all.
function fitsTheLimit(control) {
  control.disabled = control.offsetParent === null;
  if (control.disabled) setTimeout(() => (control.disabled = false));
  const size = control.files ? (control.files[0]?.size ?? 0) : new Blob([control.value]).size;
  const limit = Number(control.dataset.maxBytes);
  if (control.disabled || size <= limit) return true;
  const notes = document.getElementById(`${control.id}-notes`);
  const textContent = `This is ${size.toLocaleString("en")} bytes, and the most is ${limit.toLocaleString("en")} (EIGHTS_MAX_UPLOAD_BYTES).`;
  notes.querySelector(".error")?.remove();
  notes.prepend(Object.assign(document.createElement("p"), { className: "error", textContent }));
  control.setAttribute("aria-invalid", "true");
  control.focus();
  return false;
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  const fits = [...form.querySelectorAll("[data-max-bytes]")].every(fitsTheLimit);
  if (!fits || (form.dataset.confirm && !confirm(form.dataset.confirm))) event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  const hint = target.selectedOptions?.[0]?.dataset.hint;
  if (hint) document.querySelector(`#${target.id}-notes small`).textContent = hint;
});

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.tickAll) return;
  const boxes = [...document.getElementsByName(target.dataset.tickAll)];
  const checked = boxes.some((box) => !box.checked);
  for (const box of boxes) box.checked = checked;
});

for (const zone of document.querySelectorAll("input[data-time-zone]")) {
  if (zone.value === "") zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}
document.querySelector('[aria-invalid="true"]')?.focus();
localiseTimes(document);
keepFresh();
