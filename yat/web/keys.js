// Streamlit's chat box sends no empty message, loses the focus to a button, and follows only the foot of the page.
if (!window.yatKeys) {
  window.yatKeys = true;
  const box = () => document.querySelector('[data-testid="stChatInputTextArea"]');

  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.repeat && event.target === box() && !box().value.trim()) {
      event.preventDefault();
      document.querySelector('[class*="st-key-enter-"]:not([data-stale="true"]) button')?.click();
    }
  }, true);

  let seen = "";
  new MutationObserver(() => {
    const latest = document.querySelector(".st-key-latest");
    const page = document.querySelector(".st-key-source_page");
    const now = `${latest?.textContent}|${Boolean(page)}`;
    if (!latest || now === seen) return;
    seen = now;
    if (matchMedia("(pointer: fine)").matches) box()?.focus({ preventScroll: true });
    const isStacked = page && page.getBoundingClientRect().left <= latest.getBoundingClientRect().left;
    (isStacked ? page : latest).scrollIntoView({ block: "start" });
  }).observe(document.body, { childList: true, characterData: true, subtree: true });
}
