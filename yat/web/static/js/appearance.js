// Runs before the page is drawn, so that it never flashes in the wrong colours.
{
  const root = document.documentElement;
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const theme = localStorage.getItem("theme") ?? "";
    root.dataset.theme = theme;
    root.toggleAttribute("data-is-dark", theme ? theme === "dark" : dark.matches);
    root.dataset.view = localStorage.getItem("view") ?? (innerWidth < 640 ? "text" : "printed");
  };
  apply();
  root.toggleAttribute("data-mac", /Mac|iP/.test(navigator.platform));
  dark.addEventListener("change", apply);
  addEventListener("storage", apply);

  const choose = (name, value) => {
    localStorage.setItem(name, value);
    apply();
  };
  addEventListener("change", ({ target }) => target.name === "theme" && choose("theme", target.value));
  addEventListener("click", ({ target }) => {
    if (target.closest("[data-switches-view]")) choose("view", root.dataset.view === "text" ? "printed" : "text");
  });
  addEventListener("DOMContentLoaded", () => {
    for (const radio of document.getElementsByName("theme")) radio.checked = radio.value === root.dataset.theme;
  });
}
