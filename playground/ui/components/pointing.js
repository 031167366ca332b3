// Pointing at a message, a tool or a setting, in the sidebar or in a body, marks it in every body on the page.
import { reveal } from "./dom.js";

const REST_MS = 400;
const IN_SIDEBAR = '[class*="st-key-subject-"], .switch[data-subject]';

let pointed;
let resting;

// The whole message or tool that an element is part of. Its keys are on it, or on elements inside it.
const subjectOf = (element) => {
  let outermost = element.closest(IN_SIDEBAR);
  for (let row = element.closest(".json-tree [data-subject]"); row; row = row.parentElement.closest("[data-subject]")) {
    outermost = row;
  }
  return outermost;
};

const keysOf = (subject) => {
  const holders = [subject, ...subject.querySelectorAll("[data-subject]")];
  const keys = holders.flatMap((holder) => holder.dataset.subject?.split(" ") ?? []);
  return new Set([...keys, subject.className.match(/st-key-subject-(\S+)/)?.[1]]);
};

const point = ({ target }) => {
  if (target.closest(".json-tools")) return;
  const subject = subjectOf(target);
  if (subject === pointed) return;
  pointed = subject;
  clearTimeout(resting);
  for (const row of document.querySelectorAll(".pointed")) row.classList.remove("pointed");
  if (!subject) return;
  const keys = keysOf(subject);
  for (const row of document.querySelectorAll(".json-tree [data-subject]")) {
    if (row.dataset.subject.split(" ").some((key) => keys.has(key))) row.classList.add("pointed");
  }
  // Only a pointer that rests brings the marks into view, or crossing a pane would set the others scrolling.
  resting = setTimeout(() => {
    for (const tree of document.querySelectorAll(".json-tree")) {
      if (!tree.contains(subject)) reveal(tree.querySelector(".pointed"), "smooth");
    }
  }, REST_MS);
};

// Not `mouseover`, which also fires when rows scroll under a pointer that stands still.
document.addEventListener("mousemove", point, { passive: true });
document.addEventListener("focusin", point);
