// Presses the button whose `data-key` is typed. A letter needs Alt, or Control on a Mac, so that it works in a box.

const isMac = document.documentElement.hasAttribute("data-mac");

export function onKey(event) {
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
  const { target, key } = event;
  const isHeld = isMac ? event.ctrlKey && !event.altKey : event.altKey && !event.ctrlKey;
  const isPlain = !(event.altKey || event.ctrlKey || event.metaKey);
  const isInField = target.matches("textarea, select, input:not([type=checkbox])");
  const menu = document.querySelector(".menu[open]");
  const box = document.getElementById("message");

  if (key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  } else if (isHeld && !event.metaKey && event.code.startsWith("Key")) {
    press(event, /^[a-z]$/i.test(key) ? key.toUpperCase() : event.code.slice(3));
  } else if (key === "Enter" && isPlain && !event.shiftKey) {
    const send = document.getElementById("send");
    const isElsewhere = target !== box && target.closest("a, button, summary, input, select, textarea");
    if (isElsewhere) return;
    if (target === box) event.preventDefault();
    if (target === box && !send.disabled) send.click();
    else press(event, key);
  } else if (isPlain && (key === "Escape" || !isInField) && !/^[A-Z]$/.test(key) && press(event, key)) {
    return;
  } else if (isPlain && !isInField && key.length === 1 && key !== " ") {
    box?.focus(); // so the key is typed there
  }
}

function press(event, key) {
  const button = [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === key);
  if (button) event.preventDefault();
  if (!event.repeat || key.startsWith("Arrow")) button?.click();
  return Boolean(button);
}

addEventListener("keydown", onKey);
