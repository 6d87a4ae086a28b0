// Light or dark. Loaded before the page is drawn, so that a stored choice never flashes the other theme.
(() => {
  const root = document.documentElement;
  try {
    if (localStorage.theme) root.dataset.theme = localStorage.theme;
  } catch {
    // With storage switched off, the system's theme stands.
  }

  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-theme-switch]")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    try {
      localStorage.theme = root.dataset.theme;
    } catch {
      // The choice then lasts for this page only.
    }
  });
})();
