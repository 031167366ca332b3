// HTML that Python has rendered, in pieces, with its buttons and tabs. widgets/html_view.py is its other half.
import { copy, fromHtml, isSelecting, morph, reveal, rootIn } from "./dom.js";
import { allDrawn, isAllDrawn } from "./edits.js";
import { withNews } from "./feed.js";

const ARROWS = { ArrowLeft: "previousElementSibling", ArrowRight: "nextElementSibling" };

// Only the pieces that have changed are parsed and laid out. Returns whether there were any.
const patch = (root, { length, changed }) => {
  while (root.children.length > length) root.lastChild.remove();
  while (root.children.length < length) root.append(document.createElement("div"));
  const news = changed.filter(([index, html]) => root.children[index].html !== html);
  for (const [index, html] of news) {
    morph(root.children[index], fromHtml(html));
    root.children[index].html = html;
  }
  return news.length > 0;
};

const actionAt = (target) => target.closest("a, summary") ? undefined : target.closest("[data-action]")?.dataset.action;

// The page folds long values and may lag behind the typing, so Copy and Download fetch the exact bytes, after it.
const fetchBytes = (event) => {
  const button = event.target.closest("[data-copy]");
  if (button) copy(button, () => allDrawn().then(() => fetch(button.dataset.copy)));
  const link = event.target.closest("a[download]");
  if (link && !isAllDrawn()) {
    event.preventDefault();
    allDrawn().then(() => link.click());
  }
};

const listen = (root, trigger) => {
  // A list may move between the press and the release, and the press is what the user aimed.
  root.onmousedown = ({ target }) => (root.pressed = actionAt(target));
  root.onclick = (event) => {
    fetchBytes(event);
    const action = event.detail ? root.pressed : actionAt(event.target);
    const isRepeat = event.detail > 1; // a double click would pay for two requests
    if (action && !isRepeat && !(event.target.closest(".row") && isSelecting(root))) trigger(action);
  };
  root.onkeydown = (event) => {
    const { target, key } = event;
    if (target.matches(".row") && (key === "Enter" || key === " ") && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      trigger(target.dataset.action);
    }
    const neighbour = target.matches("[role=tab]") && target[ARROWS[key]];
    if (neighbour) {
      neighbour.focus();
      neighbour.click();
    }
  };
};

export default (parent, { pieces, classes, slot, revealed }, { setTriggerValue }) => {
  const root = rootIn(parent);
  root.className = `pg ${classes}`;
  root.dataset.slot = slot ?? "";
  root.onnews = (news) => patch(root, news);
  const current = withNews(slot, pieces);
  const hasChanged = patch(root, { length: current.length, changed: [...current.entries()] });
  if (revealed && hasChanged) requestAnimationFrame(() => reveal(root.querySelector(revealed)));
  listen(root, (action) => setTriggerValue("event", action));
};
