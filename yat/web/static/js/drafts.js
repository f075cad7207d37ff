// Keeps what is typed in a form until the server has taken it: across a reload, a restart and other tabs.

// Two homes may be served on one port, one after the other.
export const PREFIX = `draft/${new URL(document.baseURI).pathname.slice(1, 5)}/`;
const FIELDS = "textarea, select, input:is([type=text], [type=date], [type=number], [type=checkbox]):not([data-unsaved])";

const nameOf = (form) => PREFIX + form.dataset.draft;
const fieldsOf = (form) => [...form.querySelectorAll(FIELDS)];
const idOf = (field) => (field.type === "checkbox" ? `${field.name}=${field.value}` : field.name);
const held = (field) => (field.type === "checkbox" ? "checked" : "value");

export function saveDraft(form) {
  const values = fieldsOf(form).map((field) => [idOf(field), field[held(field)]]);
  if (values.some(([, value]) => value)) localStorage.setItem(nameOf(form), JSON.stringify(values));
  else localStorage.removeItem(nameOf(form));
}

export function restoreDrafts(within) {
  for (const form of within.querySelectorAll("[data-draft]")) {
    const values = new Map(JSON.parse(localStorage.getItem(nameOf(form))));
    for (const field of fieldsOf(form).filter((field) => values.has(idOf(field)))) {
      field[held(field)] = values.get(idOf(field));
    }
    if (values.size) form.closest("details:not(.folded)")?.setAttribute("open", "");
  }
}

addEventListener("input", ({ target }) => target.matches(FIELDS) && target.closest("[data-draft]") && saveDraft(target.form));
addEventListener("submit", (event) => {
  if (event.target.dataset.draft && !event.defaultPrevented) sessionStorage.setItem("sent", nameOf(event.target));
});
addEventListener("click", ({ target }) => target.matches("[data-closes]") && localStorage.removeItem(nameOf(target.form)));
addEventListener("storage", ({ key, newValue }) => {
  const form = [...document.querySelectorAll("[data-draft]")].find((one) => nameOf(one) === key);
  if (!form) return;
  if (newValue === null) form.reset();
  restoreDrafts(form.parentElement);
  form.dispatchEvent(new Event("restored", { bubbles: true }));
});

// The page that follows a form says whether it was refused. One that is only reloaded has not followed it.
const [arrival] = performance.getEntriesByType("navigation");
if (arrival.redirectCount && !document.querySelector("main .notice.problem")) {
  localStorage.removeItem(sessionStorage.getItem("sent"));
}
sessionStorage.removeItem("sent");

// Any of them may quote what has just been erased.
if (document.querySelector("[data-drops-drafts]")) {
  for (const name of Object.keys(localStorage)) if (name.startsWith(PREFIX)) localStorage.removeItem(name);
}
