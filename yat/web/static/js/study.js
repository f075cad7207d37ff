// The Study screen: sends a turn, draws its reply as it comes, and keeps the book beside it in step.

import { showCited, showPage } from "./book.js";
import { restoreDrafts, saveDraft } from "./drafts.js";
import { fetchPart, follow, tell } from "./requests.js";

const byId = (id) => document.getElementById(id);
const standing = () => byId("standing").dataset;
const otherTabs = new BroadcastChannel(document.baseURI);
const hasKeyboard = matchMedia("(pointer: fine)").matches;
let pageShown, pageRequest, previewRequest;
let isSending = false;
let isFollowing = false;

export function beginStudy() {
  const conversation = byId("conversation");
  conversation.addEventListener("submit", (event) => {
    if (event.target.id !== "say") return;
    event.preventDefault();
    send(event.target, event.submitter);
  });
  for (const kind of ["input", "restored"]) conversation.addEventListener(kind, showTyped);
  conversation.addEventListener("paste", ({ clipboardData }) => attach(clipboardData.files));
  conversation.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  conversation.addEventListener("drop", (event) => {
    if (event.dataTransfer.files.length) event.preventDefault();
    attach(event.dataTransfer.files);
  });
  addEventListener("click", (event) => {
    const link = event.target.closest("[data-beside]");
    if (link && standing().book && !(event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      turnTo(link.dataset.beside, true);
      showBook(true);
    }
    if (event.target.closest("[data-opens-book]")) showBook(true);
    if (event.target.closest("[data-shuts-book]")) showBook(false);
    if (event.target.closest("#attached button")) attach(new DataTransfer().files, true);
  });
  otherTabs.onmessage = () => refresh();
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  settle();
}

async function send(form, button) {
  if (isSending) return;
  const body = new FormData(form, button);
  const isTyped = !button?.name;
  for (const name of ["said", "at"]) if (button?.dataset[name] !== undefined) body.set(name, button.dataset[name]);
  if (body.has("press") && !body.has("said")) body.set("said", button.textContent);
  if (!isTyped) body.delete("photo");
  const before = standing().question;
  isSending = true;
  form.ariaBusy = "true";
  try {
    const html = await fetchPart(form.action, { method: "POST", body });
    const typed = byId("message").value;
    draw(html);
    const box = byId("message");
    const isRefused = Boolean(document.querySelector("#told .problem"));
    const isSpent = isTyped ? typed === body.get("message") : before !== standing().question && !standing().events;
    if (isSpent && !isRefused) (box ?? form.elements.message).value = "";
    saveDraft(box?.form ?? form);
    if (isTyped && !isRefused) attach(new DataTransfer().files, true);
    settle({ isLooking: body.get("act") === "look" });
    otherTabs.postMessage("");
  } catch (error) {
    form.ariaBusy = null;
    tell(error.message);
  }
  isSending = false;
}

async function refresh(isNeeded = false) {
  if (isSending && !isNeeded) return;
  const html = await fetchPart(standing().home).catch((error) => void (isNeeded && tell(error.message)));
  const version = html && new DOMParser().parseFromString(html, "text/html").getElementById("standing")?.dataset.version;
  if (html && !version) return location.assign(standing().home); // the lesson is gone
  if (html && (isNeeded || version !== standing().version)) {
    draw(html);
    settle();
  }
}

// What is typed and attached outlasts the drawing.
function draw(html) {
  const [typed, photo] = [byId("message")?.value ?? "", byId("say")?.elements.photo];
  byId("conversation").innerHTML = html;
  if (byId("message")) byId("message").value = typed;
  if (photo) byId("say")?.elements.photo?.replaceWith(photo);
}

function settle({ isLooking = false } = {}) {
  const state = standing();
  if (!location.search.includes("all=")) history.replaceState(null, "", state.address);
  showTyped();
  placeFocus();
  showLatest();
  byId("announcer").textContent = byId("latest").innerText;
  byId("conversation").parentElement.classList.toggle("alone", !state.book);
  showBook(isLooking);
  placeFigures();
  if (state.events) followTurn(state.events);
  else if (state.book && pageShown !== `${state.page}/${state.isOpen}`) {
    pageShown = `${state.page}/${state.isOpen}`;
    // The page must not be in view for a moment longer than its question allows.
    if (!state.isOpen && byId("pane").querySelector(".leaf")) byId("pane").replaceChildren();
    turnTo(state.book);
  }
}

async function followTurn(address) {
  if (isFollowing) return;
  isFollowing = true;
  const log = () => byId("log");
  const show = (html) => {
    const isAtEnd = log().scrollHeight - log().scrollTop - log().clientHeight < 40;
    byId("latest").innerHTML = html;
    if (isAtEnd) showLatest();
  };
  const problem = await follow(address, show).then(() => null, (error) => error.message);
  isFollowing = false;
  problem ? tell(problem) : refresh(true);
}

// As far down as it goes, while the start of the latest exchange stays in view.
function showLatest() {
  const [log, latest] = [byId("log"), byId("latest")];
  const scroll = () => (log.scrollTop = latest.offsetTop - 14);
  scroll();
  for (const picture of log.querySelectorAll("img")) {
    if (!picture.complete) picture.addEventListener("load", () => log.dataset.isMoved || scroll());
  }
  for (const kind of ["wheel", "touchmove", "keydown"]) log.addEventListener(kind, () => (log.dataset.isMoved = "yes"), { passive: true });
}

function placeFocus() {
  if (document.querySelector("dialog[open]")) return;
  const box = byId("message");
  const wantsTyping = box && (box.value || "wantsFocus" in box.dataset);
  (wantsTyping && hasKeyboard ? box : byId("log")).focus({ preventScroll: true, focusVisible: false });
}

function showTyped() {
  const box = byId("message");
  if (!box) return;
  const photo = box.form.elements.photo?.files[0];
  byId("send").disabled = !(box.value.trim() || photo) || Boolean(standing().events);
  byId("attached").hidden = !photo;
  byId("attached").firstElementChild.textContent = photo ? `Attached: ${photo.name}` : "";
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
  previewRequest?.abort();
  previewRequest = new AbortController();
  if (!box.value || box.value.length > 400) return byId("preview").replaceChildren();
  fetchPart(`formula?${new URLSearchParams({ text: box.value })}`, { signal: previewRequest.signal }).then(
    (html) => {
      const [log, preview] = [byId("log"), byId("preview")];
      const height = log.clientHeight;
      if (preview) preview.innerHTML = html;
      log.scrollTop += height - log.clientHeight; // so that it covers none of the question
    },
    () => {}, // the next key has overtaken it
  );
}

function attach(files, isRemoving = false) {
  const input = byId("say")?.elements.photo;
  if (input && (isRemoving || files[0]?.type.startsWith("image/"))) input.files = files;
  showTyped();
}

async function turnTo(address, isChosen = false) {
  pageRequest?.abort();
  const { signal } = (pageRequest = new AbortController());
  const pane = byId("pane");
  const html = await fetchPart(address, { signal }).catch((error) => void (signal.aborted || tell(error.message)));
  if (html === undefined) return;
  const label = pane.contains(document.activeElement) && document.activeElement.ariaLabel;
  pane.innerHTML = html;
  restoreDrafts(pane);
  showPage(pane);
  placeFigures();
  const same = [...pane.querySelectorAll("a")].find((link) => link.ariaLabel === label);
  if (isChosen) (same ?? pane.querySelector(".leaf, button"))?.focus({ preventScroll: true });
}

// While the book is covered, its place holds the figures of the question or the example.
function placeFigures() {
  const cover = byId("pane").querySelector(":scope > .cover");
  const figures = [...byId("latest").querySelectorAll("blockquote figure:not(.crop)")];
  cover?.querySelectorAll("figure").forEach((figure) => figure.remove());
  for (const figure of figures) figure.classList.remove("moved");
  cover?.prepend(...figures.map((figure) => figure.cloneNode(true)));
  for (const figure of cover ? figures : []) figure.classList.add("moved");
}

// On a narrow screen, the book and the conversation take turns.
function showBook(isShown) {
  const study = byId("conversation").parentElement;
  const wasShown = study.classList.contains("at-book");
  study.classList.toggle("at-book", isShown);
  if (isShown) showCited(byId("pane"));
  else if (wasShown) showLatest();
}
