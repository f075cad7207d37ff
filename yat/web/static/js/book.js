// A page of the book: bringing its cited lines into view, and acting on what is selected.

import { PREFIX, saveDraft } from "./drafts.js";
import { onKey } from "./keys.js";
import { fetchPart } from "./requests.js";

const MOST_CHARS = 1500;
const TOAST_MS = 6000;
const TERM_WORDS = 5; // a selection this short becomes the gap in its sentence
let selected = { words: "", around: "" };

export function showPage(pane) {
  selected = { words: "", around: "" };
  const frame = pane.querySelector("iframe");
  if (frame?.contentDocument?.URL.startsWith("http") && frame.contentDocument.readyState === "complete") fit(frame);
  else frame?.addEventListener("load", () => fit(frame));
  if (!frame?.offsetHeight) showCited(pane);
}

export function showCited(pane) {
  const leaf = pane.querySelector(".leaf");
  const frame = pane.querySelector("iframe");
  const own = [...pane.querySelectorAll(".cited, .as-text mark")].find((one) => one.getClientRects().length);
  const framed = frame?.offsetHeight ? frame.contentDocument?.getElementById("cited") : null;
  if (!(own ?? framed)) return resume(pane);
  const top = (own ?? framed).getBoundingClientRect().top + (own ? 0 : frame.getBoundingClientRect().top);
  if (leaf.scrollHeight > leaf.clientHeight) leaf.scrollTop += top - leaf.getBoundingClientRect().top - leaf.clientHeight / 5;
  else scrollBy(0, top - innerHeight / 5);
}

// On the Book screen, a page opens as far down as it was left.
function resume(pane) {
  const leaf = pane.querySelector(".reader .leaf");
  if (!leaf) return;
  const name = `${PREFIX}scroll/${location.pathname.split("/").at(-3)}`;
  const [place, share] = JSON.parse(localStorage.getItem(name)) ?? [];
  const scroller = () => (leaf.scrollHeight > leaf.clientHeight ? leaf : document.documentElement);
  if (place === leaf.dataset.place) scroller().scrollTop = share * scroller().scrollHeight;
  leaf.onscroll = window.onscroll = () => {
    localStorage.setItem(name, JSON.stringify([leaf.dataset.place, scroller().scrollTop / scroller().scrollHeight]));
  };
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

// A drag often stops inside a word.
function wholeWords(part, text) {
  const words = new Intl.Segmenter(undefined, { granularity: "word" }).segment(text);
  const found = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
    const last = words.containing(at + part.length - 1);
    found.push(text.slice(words.containing(at).index, last.index + last.segment.length));
  }
  return found.includes(part) ? part : (found[0] ?? part);
}

function cardOf({ words: part, around }) {
  const words = wholeWords(part, around);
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

// A card is saved without leaving the page, or the reader would lose their place.
addEventListener("submit", async (event) => {
  const [form, dialog] = [event.target, event.target.closest("#card")];
  if (!dialog) return;
  event.preventDefault();
  const notice = Object.assign(document.createElement("p"), { className: "notice good toast", role: "status" });
  form.querySelector(".notice")?.remove();
  try {
    notice.textContent = await fetchPart(form.action, { method: "POST", body: new FormData(form) });
    form.reset();
    saveDraft(form);
    dialog.close();
    dialog.closest(".pane").append(notice);
    setTimeout(() => notice.remove(), TOAST_MS);
  } catch (error) {
    form.append(Object.assign(notice, { className: "notice problem", role: "alert", textContent: error.message }));
  }
}, { capture: true });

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
