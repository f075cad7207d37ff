// Streamlit's chat box sends no empty message, loses the focus to a button, and leaves the scrolling to us.
if (!window.yatKeys) {
  window.yatKeys = true;
  const box = () => document.querySelector('[data-testid="stChatInputTextArea"]');

  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.repeat && event.target === box() && !box().value.trim()) {
      event.preventDefault();
      document.querySelector('[class*="st-key-enter-"]:not([data-stale="true"]) button')?.click();
    }
  }, true);

  // As at a terminal, starting an answer covers the passage.
  document.addEventListener("input", (event) => {
    const cover = document.querySelector('[class*="st-key-enter-cover-"] button:not([data-pressed-once])');
    if (cover && event.target === box() && /^\s*[^\s/]/.test(box().value)) {
      cover.dataset.pressedOnce = "";
      cover.click();
    }
  }, true);

  let seen = { text: "", hasPage: false };
  let owesFocus = false; // the box may be drawn later than the reply
  new MutationObserver(() => {
    const latest = document.querySelector(".st-key-latest");
    const page = document.querySelector(".st-key-source_page");
    const before = seen;
    seen = { text: latest?.textContent ?? "", hasPage: Boolean(page) };
    const isNew = latest && (seen.text !== before.text || seen.hasPage !== before.hasPage);
    owesFocus = Boolean(latest) && (owesFocus || isNew);
    if (owesFocus && box() && !box().disabled) {
      if (matchMedia("(pointer: fine)").matches) box().focus({ preventScroll: true });
      owesFocus = false;
    }
    if (!isNew) return;
    const place = latest.getBoundingClientRect();
    if (page && page.getBoundingClientRect().left <= place.left) {
      page.scrollIntoView(); // in a narrow window, it stands below the chat
    } else if (place.top > 0 || seen.text.slice(0, 40) !== before.text.slice(0, 40) || before.hasPage) {
      latest.scrollIntoView(); // but a learner who has scrolled down a long reply is left there
    }
  }).observe(document.body, { childList: true, characterData: true, attributeFilter: ["disabled"], subtree: true });
}
