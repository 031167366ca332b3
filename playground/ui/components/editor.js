// A text field that reports at each pause in typing. widgets/text_editor.py is its other half.
import { fromHtml, isCommandEnter, morph, reveal } from "./dom.js";
import { editors, isReceived, nextNumber, noteReceived } from "./edits.js";

const PAUSE_MS = 250;
const LONGEST_WAIT_MS = 2000;
const MAX_EARLIER_TEXTS = 100;
const MAX_KEPT_EDITORS = 60;
const MIN_LONG_TEXT = 400; // from here on, the button for the large editor is always in view
const MAX_SPELLCHECKED = 10_000; // checking more delays each keystroke
const STORED = "editors";

const TEMPLATE = `
  <label class="editor-label"></label>
  <div class="editor-window" popover>
    <div class="editor-head"><b></b><span class="note"></span><button class="control outlined">Done</button></div>
    <div class="editor-frame"><div class="editor-sheet">
      <div class="editor-lines" aria-hidden="true"></div><textarea rows="4"></textarea>
    </div></div>
    <div class="editor-tools">
      <button class="control editor-jump" title="F8" hidden></button>
      <button class="control editor-enlarge" aria-label="Open the large editor" title="Open the large editor"
        ><i class="icon" aria-hidden="true">open_in_full</i></button>
    </div>
  </div>`;

// What the editors held when the page was reloaded. After a longer absence it could undo another tab's work.
const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
const beforeReload = new Map(isReload ? JSON.parse(sessionStorage.getItem(STORED)) : []);
sessionStorage.removeItem(STORED);

// How many items two sequences share at their start, and then at their end.
const sharedEnds = (one, other) => {
  const most = Math.min(one.length, other.length);
  let start = 0;
  let end = 0;
  while (start < most && one[start] === other[start]) start++;
  while (end < most - start && one.at(-1 - end) === other.at(-1 - end)) end++;
  return [start, end];
};

class Editor {
  isDirty = false;
  sent = 0;
  lines = [];
  places = new Map();
  // The browser forgets its undo steps when a field leaves the page. The texts at earlier pauses then stand in.
  earlierTexts = [];
  lastText = "";
  textsBeforeLeaving = [];
  scrolled = 0;

  constructor() {
    this.root = fromHtml(TEMPLATE);
    const part = (selector) => this.root.querySelector(selector);
    this.window = part(".editor-window");
    this.frame = part(".editor-frame");
    this.numbered = part(".editor-lines");
    this.field = part("textarea");
    this.jumpButton = part(".editor-jump");

    this.field.oninput = (event) => this.typed(event);
    this.field.onblur = () => this.report();
    this.field.onkeydown = (event) => this.pressed(event);
    this.frame.onscroll = () => (this.scrolled = this.frame.scrollTop / this.frame.scrollHeight);
    this.jumpButton.onclick = () => this.jump();
    part(".editor-label").onclick = () => this.field.focus();
    // The large editor is the same field in the top layer, so its caret and its undo steps carry over.
    part(".editor-enlarge").onclick = () => this.window.showPopover();
    part(".editor-head button").onclick = () => this.window.hidePopover();
    this.window.onkeydown = (event) => this.keepFocusInside(event);
    this.window.onclick = ({ target, clientX, clientY }) => {
      const { left, right, top, bottom } = this.window.getBoundingClientRect();
      const isBeside = clientX < left || clientX > right || clientY < top || clientY > bottom;
      if (target === this.window && isBeside) this.window.hidePopover();
    };
    this.window.onbeforetoggle = ({ newState }) => {
      this.root.style.minHeight = newState === "open" ? `${this.root.offsetHeight}px` : "";
      const scrolled = this.scrolled;
      requestAnimationFrame(() => {
        this.field.focus({ preventScroll: true });
        this.scrollTo(scrolled);
        this.showSize();
      });
    };
  }

  get isUnsaved() {
    return this.isDirty || !isReceived(this.sent);
  }

  // What a reload would lose.
  get memory() {
    const place = { caret: this.field.selectionStart, scrolled: this.scrolled };
    if (this.isUnsaved) return { ...place, text: this.field.value };
    return this.data.isDraft ? { ...place, text: this.data.text } : place;
  }

  draw(parent, data, send) {
    const before = this.data;
    const isNewBinding = data.binding !== before?.binding;
    this.data = data;
    this.send = send;
    noteReceived(data.received);
    this.showLabels();
    if (this.isUnsaved) {
      if (isNewBinding) this.markDirty(0); // the app has restarted, and never got it
    } else if (isNewBinding || data.revision !== before.revision || document.activeElement !== this.field) {
      this.takeText(data.text.replace(/\r\n?/g, "\n"), { isFirst: !before });
    }
    if (this.root.parentElement !== parent) this.moveTo(parent);
    if (!before) this.appear();
    this.markLine(before);
  }

  showLabels() {
    const { label, hint, placeholder, classes } = this.data;
    this.root.className = `pg editor ${classes}`;
    this.root.querySelector(".editor-label").textContent = label;
    this.root.querySelector(".editor-head b").textContent = this.data.title;
    this.root.querySelector(".editor-label").title = hint;
    Object.assign(this.field, { ariaLabel: label, placeholder });
  }

  // Shows a text that has changed elsewhere.
  takeText(text, { isFirst }) {
    if (this.field.value === text && !isFirst) return;
    this.replaceText(text);
    if (isFirst) this.field.setSelectionRange(0, 0);
    this.earlierTexts = [];
    this.lastText = text;
    this.textOnReturn = undefined;
  }

  // Only the stretch that differs is replaced, so the caret stays where it was.
  replaceText(text) {
    const old = this.field.value;
    const [start, end] = sharedEnds(old, text);
    this.field.setRangeText(text.slice(start, text.length - end), start, old.length - end, "preserve");
    this.showText();
  }

  moveTo(parent) {
    const hadFocus = document.activeElement === this.field;
    const scrolled = this.scrolled;
    // Where the browser has it, `moveBefore` keeps the field's undo steps.
    if (this.root.isConnected && parent.isConnected && parent.moveBefore) parent.moveBefore(this.root, null);
    else {
      parent.append(this.root);
      this.textOnReturn = this.field.value;
      this.textsBeforeLeaving = [...this.earlierTexts];
    }
    if (hadFocus) this.field.focus({ preventScroll: true });
    if (scrolled) this.scrollTo(scrolled);
  }

  appear() {
    if (this.data.takesFocus) this.field.focus();
    const memory = beforeReload.get(this.data.id);
    beforeReload.delete(this.data.id);
    if (!memory) return;
    if (memory.text !== undefined && memory.text !== this.field.value) {
      this.replaceText(memory.text);
      this.markDirty(0);
    }
    this.field.setSelectionRange(memory.caret, memory.caret);
    this.scrollTo(memory.scrolled);
  }

  scrollTo(scrolled) {
    this.frame.scrollTop = scrolled * this.frame.scrollHeight;
  }

  typed({ isComposing, inputType }) {
    this.showText();
    this.dirtySince ??= Date.now();
    const isDue = inputType === "insertFromPaste" || Date.now() - this.dirtySince > LONGEST_WAIT_MS;
    this.markDirty(isDue && !isComposing ? 0 : PAUSE_MS);
  }

  markDirty(pause) {
    this.isDirty = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.report(), pause);
  }

  report({ submits = false } = {}) {
    if (!this.isDirty && !submits) return;
    clearTimeout(this.timer);
    this.sent = nextNumber();
    this.send({ number: this.sent, text: this.isDirty ? this.field.value : null, submits });
    this.earlierTexts = [...this.earlierTexts, this.lastText].slice(-MAX_EARLIER_TEXTS);
    this.lastText = this.field.value;
    this.isDirty = false;
    this.dirtySince = undefined;
  }

  pressed(event) {
    if (event.key === "F8") this.jump();
    if (event.key === "z" && (event.ctrlKey || event.metaKey) && !event.shiftKey) this.undoEarlierTyping(event);
    if (!isCommandEnter(event)) return;
    this.window.hidePopover();
    this.report({ submits: this.data.submits });
    if (this.data.submits) event.stopPropagation(); // or it would be Run as well
  }

  undoEarlierTyping(event) {
    if (this.field.value !== this.textOnReturn || !this.textsBeforeLeaving.length) return;
    event.preventDefault();
    this.textOnReturn = this.textsBeforeLeaving.pop();
    this.replaceText(this.textOnReturn);
    this.markDirty(0);
  }

  // Tab goes round inside the large editor, or typing would land in a field behind it.
  keepFocusInside(event) {
    if (event.key !== "Tab" || !this.window.matches(":popover-open")) return;
    event.preventDefault();
    const stops = [...this.window.querySelectorAll("button, textarea")].filter((stop) => stop.offsetParent);
    stops.at((stops.indexOf(event.target) + (event.shiftKey ? -1 : 1)) % stops.length).focus();
  }

  showText() {
    const isCode = this.root.classList.contains("code");
    this.field.spellcheck = !isCode && this.field.textLength <= MAX_SPELLCHECKED;
    this.window.classList.toggle("long", this.field.textLength >= MIN_LONG_TEXT);
    if (this.root.classList.contains("numbered")) this.numberLines();
    if (!this.isDirty) this.showSize();
  }

  // An invisible copy of each line lies under the field and wraps as it does, so each number stands beside its line.
  numberLines() {
    const lines = this.field.value.split("\n");
    const [start, end] = sharedEnds(this.lines, lines);
    const rows = this.numbered.children;
    const following = rows[this.lines.length - end] ?? null;
    const changed = lines.slice(start, lines.length - end);
    const stale = Array.from({ length: this.lines.length - end - start }, (_, index) => rows[start + index]);
    const added = document.createDocumentFragment();
    changed.forEach((line, index) => {
      const row = stale[index] ?? added.appendChild(document.createElement("div"));
      const text = row.firstChild ?? row.appendChild(new Text());
      text.data = line; // to remove a node would end the browser's undo step at each keystroke
    });
    for (const row of stale.slice(changed.length)) row.remove();
    this.numbered.insertBefore(added, following);
    this.root.style.setProperty("--digits", Math.max(String(lines.length).length, 2));
    this.lines = lines;
  }

  showSize() {
    if (!this.window.matches(":popover-open")) return;
    const text = this.field.value;
    const words = text.match(/\S+/g)?.length ?? 0;
    const size = `${words.toLocaleString("en")} words, ${text.length.toLocaleString("en")} characters`;
    morph(this.root.querySelector(".editor-head .note"), fromHtml(size));
  }

  // Marks the line of an error or a finding, and goes there unless the user is typing.
  markLine(before) {
    const { place } = this.data;
    this.showSize();
    this.numbered.querySelector(".marked")?.classList.remove("marked");
    this.jumpButton.hidden = !place;
    if (!place) return;
    this.jumpButton.textContent = `Go to line ${place.line.toLocaleString("en")}`;
    this.jumpButton.title = `${place.message} (F8)`;
    const row = this.numbered.children[place.line - 1];
    row?.classList.add("marked");
    if (document.activeElement !== this.field && place.line !== before?.place?.line) reveal(row);
  }

  jump() {
    const { place } = this.data;
    const row = place && this.numbered.children[place.line - 1];
    if (!row) return;
    const linesBefore = this.lines.slice(0, place.line - 1).reduce((length, line) => length + line.length + 1, 0);
    const column = [...this.lines[place.line - 1]].slice(0, place.column - 1).join("").length;
    reveal(row);
    this.field.blur(); // a field that gains the focus scrolls to its caret
    this.field.setSelectionRange(linesBefore + column, linesBefore + column);
    this.field.focus();
  }
}

addEventListener("beforeunload", () => editors.forEach((editor) => editor.report()));
addEventListener("pagehide", () => {
  const memories = [...editors].map(([id, editor]) => [id, editor.memory]);
  sessionStorage.setItem(STORED, JSON.stringify(memories));
});

// An editor outlives its place on the page, so that it comes back with its caret and its scroll position.
const editorFor = (id) => {
  const editor = editors.get(id) ?? new Editor();
  editors.delete(id);
  editors.set(id, editor);
  for (const [oldId, old] of [...editors].slice(0, -MAX_KEPT_EDITORS)) {
    if (!old.root.isConnected) editors.delete(oldId);
  }
  return editor;
};

// While a message moves, its editor has two places, and either may be drawn last. It goes to the one that stays.
export default (parent, data, { setStateValue }) => {
  const editor = editorFor(data.id);
  const draw = () => editor.draw(parent, data, (edit) => setStateValue("state", edit));
  if (!parent.isConnected) return;
  editor.places.set(parent, draw);
  draw();
  return () => {
    for (const [place, drawThere] of editor.places) {
      if (!place.isConnected) editor.places.delete(place);
      else if (!editor.root.isConnected) drawThere();
    }
  };
};
