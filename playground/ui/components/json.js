// A JSON body to fold, search and copy from. The app keeps its state and renders it: see widgets/json_view.py.
import { copy, fromHtml, isSelecting, morph, reveal, rootIn } from "./dom.js";
import { allDrawn } from "./edits.js";

const TEMPLATE = `
  <div class="json-find">
    <i class="icon" aria-hidden="true">search</i>
    <input type="search" placeholder="Find" aria-label="Find in this body" title="Enter for the next, Shift+Enter for the one before">
    <span class="note" role="status"></span>
  </div>
  <div class="json-tree" role="tree" aria-label="JSON" tabindex="0"></div>
  <div class="json-tools" hidden>
    <button class="control" data-copies="value" tabindex="-1" aria-label="Copy value" title="Copy this value (Ctrl+C)"
      ><i class="icon" aria-hidden="true">content_copy</i></button>
    <button class="control" data-copies="pointer" tabindex="-1" aria-label="Copy pointer"
      ><i class="icon" aria-hidden="true">link</i></button>
  </div>`;

class JsonView {
  asking = Promise.resolve();

  constructor(root) {
    this.root = Object.assign(root, { className: "pg json-view", innerHTML: TEMPLATE });
    this.tree = root.querySelector(".json-tree");
    this.tools = root.querySelector(".json-tools");
    this.field = root.querySelector("input");

    this.field.oninput = () => this.ask(() => ({ find: this.field.value }), { reveals: true });
    this.field.onkeydown = (event) => {
      if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
      this.ask(() => ({ move: event.shiftKey ? -1 : 1 }), { reveals: true });
    };
    this.tree.onclick = ({ target }) => this.clicked(target);
    this.tree.onkeydown = (event) => this.pressed(event);
    this.tree.onmouseover = ({ target }) => this.offerTools(target.closest("[data-pointer]"));
    this.tree.addEventListener("focusin", ({ target }) => this.offerTools(target.closest("[data-pointer]")));
    root.onmouseleave = () => (this.tools.hidden = true);
    for (const button of this.tools.children) button.onclick = () => this.copy(button.dataset.copies);
  }

  draw(data) {
    if (!this.data) this.field.value = data.query;
    this.data = data;
    this.show(data);
  }

  show({ html, matches }) {
    morph(this.tree, fromHtml(html));
    this.root.querySelector("[role=status]").textContent = matches;
  }

  url(query) {
    return `${this.data.url}?${new URLSearchParams(query)}`;
  }

  // Requests go one after the other, so that they apply in order. Each is made up only when its turn comes.
  ask(makeQuery, { reveals = false } = {}) {
    const request = async (query) => {
      const data = this.data;
      const response = await fetch(this.url(query));
      const view = await response.json();
      if (data !== this.data) return request({}); // the body has changed meanwhile
      this.show(view);
      if (reveals) reveal(this.tree.querySelector("mark.current"));
    };
    this.asking = this.asking.then(() => request(makeQuery())).catch(console.warn);
  }

  clicked(target) {
    if (target.closest("[data-more]")) this.activate(target.closest("[data-more]"));
    else if (target.closest(".head") && !isSelecting(this.tree)) this.activate(target.closest("[aria-expanded]"));
  }

  activate(row) {
    const { pointer, more, of } = row.dataset;
    const verb = row.ariaExpanded === "true" ? "close" : "open";
    if (more) this.ask(() => ({ more: of, start: more }));
    else if (row.ariaExpanded) this.ask(() => ({ [verb]: pointer }));
  }

  pressed(event) {
    const rows = [...this.tree.querySelectorAll("[role=treeitem]")];
    const row = event.target.closest("[role=treeitem]");
    const index = rows.indexOf(row);
    const go = (to) => {
      to?.focus({ preventScroll: true });
      (to?.querySelector(".head") ?? to)?.scrollIntoView({ block: "nearest" });
    };
    const plainKeys = {
      ArrowDown: () => go(rows[index + 1]),
      ArrowUp: () => go(rows[index - 1]),
      Home: () => go(rows[0]),
      End: () => go(rows.at(-1)),
      ArrowRight: () => (row?.ariaExpanded === "false" ? this.activate(row) : go(rows[index + 1])),
      ArrowLeft: () => (row?.ariaExpanded === "true" ? this.activate(row) : go(row?.parentElement.closest("[role=treeitem]"))),
      Enter: () => row && this.activate(row),
      "/": () => this.field.select(),
      p: () => row?.dataset.pointer !== undefined && this.copy("pointer", row),
    };
    const commandKeys = {
      f: () => this.field.select(),
      c: row?.dataset.pointer !== undefined && !isSelecting(this.tree) && (() => this.copy("value", row)),
    };
    const act = (event.ctrlKey || event.metaKey ? commandKeys : plainKeys)[event.key];
    if (!act) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  }

  // One pair of buttons serves all rows. It stands beside the row's first line, or below the Find field.
  offerTools(row) {
    this.tools.hidden = !row;
    if (!row) return;
    this.pointer = row.dataset.pointer;
    this.tools.lastElementChild.title = `Copy the pointer ${this.pointer} (P)`;
    const lowest = this.field.parentElement.getBoundingClientRect().bottom;
    const top = Math.max(row.getBoundingClientRect().top, lowest) - this.root.getBoundingClientRect().top;
    this.tools.style.top = `${top}px`;
  }

  copy(what, row) {
    if (row) this.offerTools(row);
    const pointer = this.pointer;
    const value = () => allDrawn().then(() => fetch(this.url({ value: pointer })));
    copy(this.tools.querySelector(`[data-copies=${what}]`), what === "value" ? value : async () => new Response(pointer));
  }
}

export default (parent, data) => {
  parent.view ??= new JsonView(rootIn(parent));
  parent.view.draw(data);
};
