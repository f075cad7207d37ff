// What every screen needs: menus, forms and uploads.

import { showPage } from "./book.js";
import { restoreDrafts } from "./drafts.js";
import "./keys.js";
import "./map.js";
import { reloadWhenDone, tell } from "./requests.js";
import { beginStudy } from "./study.js";

const address = new URL(location);
if (address.searchParams.has("told")) {
  address.searchParams.delete("told");
  history.replaceState(null, "", address);
}

addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.querySelector("summary").contains(target)) menu.open = false;
  }
});
addEventListener("focusin", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
});

addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post" || "downloads" in form.dataset) return;
  const files = [...form.querySelectorAll("[type=file]")].flatMap((input) => [...input.files]);
  const most = Number(form.dataset.mostBytes);
  if (files.reduce((bytes, file) => bytes + file.size, 0) > most) {
    event.preventDefault();
    tell(`An upload may be up to ${most / 1e6} MB. The command yat add takes larger files.`);
  } else if (form.ariaBusy) {
    event.preventDefault(); // a second click would do it twice
  } else {
    form.ariaBusy = "true";
  }
});
addEventListener("pageshow", (event) => event.persisted && location.reload());

for (const zone of document.querySelectorAll(".drop")) {
  const input = zone.querySelector("input");
  const chosen = zone.querySelector("[data-chosen]");
  const invitation = chosen.textContent;
  const name = () => {
    const names = [...input.files].map((file) => file.name);
    chosen.textContent = names.length > 3 ? `${names.length} files` : names.join(", ") || invitation;
  };
  input.addEventListener("change", name);
  // A file that is dropped anywhere else would take the page's place.
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  addEventListener("dragleave", () => zone.classList.remove("over"));
  addEventListener("drop", (event) => {
    zone.classList.remove("over");
    if (!event.dataTransfer.files.length || event.target.matches("[type=file]")) return;
    event.preventDefault();
    input.files = event.dataTransfer.files;
    name();
  });
}

reloadWhenDone();
restoreDrafts(document);
if (document.getElementById("conversation")) beginStudy();
else if (document.getElementById("pane")) showPage(document.getElementById("pane"));
