// A page of the book: bringing its cited lines into view, and acting on what is selected.

import { saveDraft } from "./drafts.js";
import { onKey } from "./keys.js";

const MOST_CHARS = 1500;
const TERM_WORDS = 5; // a selection this short becomes the gap in its sentence
let selected = { words: "", around: "" };

export function showPage(pane) {
  selected = { words: "", around: "" };
  const frame = pane.querySelector("iframe");
  if (frame?.contentDocument?.URL.startsWith("http") && frame.contentDocument.readyState === "complete") fit(frame);
  else frame?.addEventListener("load", () => fit(frame));
  showCited(pane);
}

export function showCited(pane) {
  const leaf = pane.querySelector(".leaf");
  const frame = pane.querySelector("iframe");
  const own = [...pane.querySelectorAll(".cited, .as-text mark")].find((one) => one.getClientRects().length);
  const framed = frame?.offsetHeight ? frame.contentDocument?.getElementById("cited") : null;
  if (!(own ?? framed)) return;
  const top = (own ?? framed).getBoundingClientRect().top + (own ? 0 : frame.getBoundingClientRect().top);
  if (leaf.scrollHeight > leaf.clientHeight) leaf.scrollTop += top - leaf.getBoundingClientRect().top - leaf.clientHeight / 5;
  else scrollBy(0, top - innerHeight / 5);
}

// The frame runs no script, so its height and its keys are seen to from here.
function fit(frame) {
  const inside = frame.contentDocument;
  const resize = () => (frame.style.height = `${Math.min(inside.documentElement.offsetHeight, 200_000)}px`);
  resize();
  new ResizeObserver(() => requestAnimationFrame(resize)).observe(inside.documentElement);
  inside.addEventListener("keydown", onKey);
  inside.addEventListener("selectionchange", () => takeSelection(inside));
  showCited(frame.closest(".pane"));
}

function takeSelection(within) {
  const selection = within.getSelection();
  const bar = document.getElementById("selection");
  if (!bar || document.querySelector("dialog[open]")) return;
  const node = selection.anchorNode;
  const element = node?.nodeType === Node.TEXT_NODE ? node.parentElement : node;
  const isOfBook = within !== document || element?.closest?.("[data-place]");
  const words = isOfBook ? oneLine(selection.toString()).slice(0, MOST_CHARS) : "";
  selected = { words, around: words && textAround(element) };
  bar.hidden = !words;
}

const oneLine = (text) => text.replace(/\s+/g, " ").trim();

// A printed page has lines, and no paragraphs.
function textAround(element) {
  if (!element.matches("text")) return oneLine(element.closest("p, li, dd, td, div")?.textContent ?? "");
  const lines = [...element.parentElement.querySelectorAll("text")];
  const place = lines.indexOf(element);
  return oneLine(lines.slice(Math.max(0, place - 3), place + 4).map((line) => line.textContent).join(" "));
}

function cardOf({ words, around }) {
  const sentences = [...new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(around)];
  const sentence = sentences.find(({ segment }) => segment.includes(words))?.segment.trim() ?? "";
  const isTerm = words.split(" ").length <= TERM_WORDS && sentence.length > words.length + 10;
  return { question: isTerm ? sentence.replaceAll(words, "_____") : "", answer: words };
}

function open(dialog) {
  const fields = dialog.querySelector("form").elements;
  if (dialog.id === "card" && selected.words) {
    ({ question: fields.question.value, answer: fields.answer.value } = cardOf(selected));
    saveDraft(fields.question.form);
  } else if (dialog.id === "ask") {
    const quote = dialog.querySelector("[data-shows-quote]");
    fields.quote.value = quote.textContent = selected.words;
    quote.hidden = !selected.words;
  } else if (dialog.id === "find") {
    fields.q.value = selected.words;
  }
  document.getElementById("selection").hidden = true;
  dialog.showModal();
  const field = dialog.querySelector("textarea, [type=search]");
  dialog.id === "ask" ? field.select() : field.focus();
}

document.addEventListener("selectionchange", () => takeSelection(document));
// Pressing a button would drop the selection before the click.
addEventListener("pointerdown", (event) => event.target.closest("[data-opens]") && event.preventDefault());
addEventListener("mousedown", (event) => event.target.closest("[data-opens]") && event.preventDefault());
addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) open(document.getElementById(opener.dataset.opens));
  if (target.matches("[data-closes]")) target.closest("dialog").close();
  if (target.closest("[data-switches-view]")) showCited(target.closest(".pane"));
});
