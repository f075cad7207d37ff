// Redraws the map in place for another point or another day, so that the page does not jump.

import { fetchPart, reloadWhenDone, tell } from "./requests.js";

const replay = document.querySelector(".replay");
let wanted, drawn;

async function redraw(address) {
  const isDrawing = wanted !== drawn;
  wanted = address;
  if (isDrawing) return;
  try {
    while (drawn !== wanted) {
      const next = wanted;
      const page = new DOMParser().parseFromString(await fetchPart(next), "text/html");
      const { scrollTop } = document.querySelector(".units");
      document.getElementById("map").replaceWith(page.getElementById("map"));
      document.querySelector(".units").scrollTop = scrollTop;
      history.replaceState(null, "", (drawn = next));
    }
    reloadWhenDone();
  } catch (error) {
    wanted = drawn;
    tell(error.message);
  }
}

replay?.addEventListener("input", ({ target: slider }) => {
  const day = new Date(Date.parse(slider.dataset.first) + slider.value * 86_400_000);
  const parts = { day: "numeric", month: "short", year: "numeric", timeZone: "UTC" };
  slider.ariaValueText = replay.querySelector("output").value = day.toLocaleDateString("en-GB", parts);
  redraw(`${replay.action}?${new URLSearchParams(new FormData(replay))}`);
});

addEventListener("click", async (event) => {
  const link = event.target.closest("#map :is(.units, #unit) a");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const address = new URL(link.getAttribute("href"), document.baseURI);
  const part = address.hash.slice(1);
  address.hash = "";
  if (replay) replay.elements.point.value = address.searchParams.get("point");
  await redraw(address.href);
  const heading = document.querySelector(`#${part} h2`);
  heading.focus({ preventScroll: true });
  heading.scrollIntoView({ block: matchMedia("(max-width: 1100px)").matches ? "start" : "nearest" });
});
