// Asks the server for a part of a page, and says so when that fails.

const STOPPED = "yat is not running. Start it again with yat web, and then try again. What you typed is kept.";

export async function fetchPart(address, options = {}) {
  const response = await fetch(address, { ...options, headers: { "X-Part": "yes" } }).catch(() => {
    throw new Error(STOPPED);
  });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text;
}

// Calls `show` with each new drawing, and resolves when the work is done.
export function follow(address, show) {
  return new Promise((resolve, reject) => {
    const events = new EventSource(address);
    const end = (settle) => () => {
      events.close();
      settle(new Error(STOPPED));
    };
    events.onmessage = (event) => show(JSON.parse(event.data));
    events.onerror = end(reject);
    events.addEventListener("done", end(resolve));
    addEventListener("beforeunload", () => (events.onerror = null)); // which would end it with an error
  });
}

export function tell(problem) {
  document.getElementById("problem")?.remove();
  const notice = Object.assign(document.createElement("p"), { id: "problem", className: "notice problem" });
  notice.role = "alert";
  notice.textContent = problem;
  (document.getElementById("told") ?? document.querySelector("main")).prepend(notice);
  notice.scrollIntoView({ block: "nearest" });
}

export function reloadWhenDone() {
  for (const part of document.querySelectorAll("[data-reload-after]")) {
    const show = (html) => "showsProgress" in part.dataset && (part.innerHTML = html);
    follow(part.dataset.reloadAfter, show).then(() => location.reload(), (error) => tell(error.message));
  }
}
