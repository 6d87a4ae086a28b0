// Shows a position as Python, and copies it where the browser allows: a page served over plain HTTP has no clipboard.

export async function showPosition(python) {
  const box = document.getElementById("position");
  box.querySelector("pre code").textContent = python;
  box.showModal();
  box.querySelector("[data-copied]").hidden = !(await navigator.clipboard?.writeText(python).then(() => true, () => false));
}
