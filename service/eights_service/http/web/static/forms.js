// Small helps in forms.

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

// A second click would drop the answer to the first, which may hold a new token. The wait has an end,
// since an answer may be a download, or may never come.
const RESEND_AFTER_MS = 15_000;
const lastSent = new WeakMap();

document.addEventListener("submit", (event) => {
  const form = event.target;
  const repeat = form.method === "post" && event.timeStamp - lastSent.get(form) < RESEND_AFTER_MS;
  const fits = () => [...form.querySelectorAll("[data-max-bytes]")].every(fitsTheLimit);
  if (repeat || !fits() || (form.dataset.confirm && !confirm(form.dataset.confirm))) event.preventDefault();
  else lastSent.set(form, event.timeStamp);
});
document.addEventListener("input", ({ target }) => target.form && lastSent.delete(target.form));
addEventListener("pageshow", () => [...document.forms].forEach((form) => lastSent.delete(form)));

document.addEventListener("change", ({ target }) => {
  const hint = target.selectedOptions?.[0]?.dataset.hint;
  if (hint) document.getElementById(`${target.id}-notes`).querySelector("small").textContent = hint;
});

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.tickAll) return;
  const boxes = [...document.getElementsByName(target.dataset.tickAll)];
  const checked = boxes.some((box) => !box.checked);
  for (const box of boxes) box.checked = checked;
});

// A button marked data-keys is pressed by those keys too, such as the ones that a presenter's clicker sends.
document.addEventListener("keydown", (event) => {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const button = [...document.querySelectorAll("[data-keys]")].find((each) => each.offsetParent && each.dataset.keys.split(" ").includes(key));
  const typing = event.target.closest("dialog, select, textarea, input:not([type=checkbox])");
  if (!button || typing || event.repeat || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  button.click();
});

for (const zone of document.querySelectorAll("input[data-time-zone]")) {
  if (zone.value === "") zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}
document.querySelector('[aria-invalid="true"]')?.focus();
