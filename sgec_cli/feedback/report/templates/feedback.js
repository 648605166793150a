"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// Playing one moment of a recording.

let playing = null;

function release() {
  if (!playing) return;
  clearTimeout(playing.timer);
  for (const element of playing.marked) element.classList.remove("playing");
  playing = null;
}

// "timeupdate" comes only four times a second, which would let the next word through.
function stopInTime() {
  if (!playing || playing.audio.paused) return;
  const { audio, to } = playing;
  clearTimeout(playing.timer);
  const left = (to - audio.currentTime) / audio.playbackRate;
  if (left > 0.01 || audio.seeking || !audio.readyState) {
    playing.timer = setTimeout(stopInTime, Math.max(left * 1000, 10));
  } else {
    release();
    audio.pause();
  }
}

function play(control) {
  const audio = control.closest(".answer").querySelector("audio");
  const fix = control.closest("[data-fix]")?.dataset.fix;
  const marked = fix ? all(`.answer [data-fix="${fix}"]`) : [control.closest(".line")];
  release();
  playing = { audio, marked, from: +control.dataset.from, to: +control.dataset.to };
  for (const element of marked) element.classList.add("playing");
  audio.currentTime = playing.from;
  // A phone lets sound start only within the tap itself, so this cannot wait for loading.
  audio.play().then(stopInTime, () => {});
}

function onAudio(name, handle) {
  document.addEventListener(name, (event) => handle(event.target), true);
}

// Safari forgets a position that was set before the sound had loaded.
onAudio("loadedmetadata", (audio) => {
  if (playing?.audio === audio) audio.currentTime = playing.from;
});
onAudio("play", (audio) => {
  for (const other of all("audio")) if (other !== audio) other.pause();
});
onAudio("pause", (audio) => {
  if (playing?.audio === audio && audio.paused) release();
});
onAudio("seeking", (audio) => {
  if (playing?.audio === audio && Math.abs(audio.currentTime - playing.from) > 0.3) release();
});
onAudio("timeupdate", stopInTime);

// Unticking. The state lives in attributes, so that a browser's own "Save page" keeps it too.

const unticked = (root) => all(".reasons > .off", root).length;
const plural = (number, noun) => noun + (number === 1 ? "" : "s");

function recount(root) {
  const total = all(".reasons > li", root).length - unticked(root);
  root.querySelector("#total b").textContent = total;
  root.querySelector("#total span").textContent = plural(total, "correction");
  const recurring = root.querySelector("#recurring");
  if (!recurring) return;
  const kinds = all(".kinds > li", recurring);
  for (const kind of kinds) {
    const kept = all(".examples > :not(.off)", kind);
    for (const example of all(".examples > li", kind)) example.hidden = true;
    for (const example of kept.slice(0, 3)) example.hidden = false;
    kind.querySelector(".times").textContent = `${kept.length} times`;
    kind.hidden = kept.length < 2;
  }
  recurring.hidden = kinds.every((kind) => kind.hidden);
}

function announce(message) {
  const bar = document.querySelector("#unsaved");
  bar.hidden = !message;
  bar.querySelector("[role=status]").textContent = message;
}

document.addEventListener("change", ({ target: box }) => {
  box.toggleAttribute("checked", box.checked);
  const fix = box.closest("[data-fix]").dataset.fix;
  for (const element of all(`[data-fix="${fix}"]`)) element.classList.toggle("off", !box.checked);
  recount(document);
  const number = unticked(document);
  announce(number ? `${number} ${plural(number, "correction")} left out` : "");
});

// The saved copy is for the student, so nothing of an unticked correction stays in it.
function save() {
  const copy = document.documentElement.cloneNode(true);
  for (const element of all(".off", copy)) {
    element.replaceWith(...(element.matches(".fix") ? all("del", element) : []).flatMap((said) => [...said.childNodes]));
  }
  for (const element of all(".reasons", copy)) if (!element.children.length) element.remove();
  for (const element of all(".playing", copy)) element.classList.remove("playing");
  copy.querySelector("#unsaved").hidden = true;
  copy.querySelector("[role=status]").textContent = "";
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["<!doctype html>\n", copy.outerHTML], { type: "text/html" }));
  link.download = decodeURIComponent(location.pathname.match(/[^/]+\.html?$/)?.[0] ?? "feedback.html");
  link.click();
  announce("Hand out the copy in your downloads.");
}

document.addEventListener("click", ({ target }) => {
  const control = target.closest("[data-from]");
  if (control) play(control);
  else if (target.closest(".save")) save();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") for (const audio of all("audio")) audio.pause();
  if (event.key === "s" && (event.ctrlKey || event.metaKey) && unticked(document)) {
    event.preventDefault();
    save();
  }
});

// Previews on phones run no scripts, and should show no controls that do nothing.
document.documentElement.classList.add("scripted");
