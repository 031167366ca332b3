// What all components do with the DOM.

export const fromHtml = (html) => Object.assign(document.createElement("div"), { innerHTML: html });

// The element that a component fills. Streamlit hands it the same parent at each drawing.
export const rootIn = (parent) => {
  parent.root ??= parent.appendChild(document.createElement("div"));
  return parent.root;
};

const copyAttributes = (node, wanted) => {
  for (const name of node.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
};

// Gives a node the children of `wanted`. Those that can stay do, and with them the focus and the selection.
export const morph = (node, wanted) => {
  const children = [...wanted.childNodes];
  const present = [...node.childNodes];
  for (const extra of present.slice(children.length)) extra.remove();
  children.forEach((child, index) => {
    const old = present[index];
    if (!old) node.append(child);
    else if (old.isEqualNode(child)) return;
    else if (old.nodeName !== child.nodeName) old.replaceWith(child);
    else if (old instanceof Element) {
      copyAttributes(old, child);
      morph(old, child);
    } else if (child.data.startsWith(old.data)) old.appendData(child.data.slice(old.length));
    else old.data = child.data;
  });
};

const scrollBoxOf = (element) => {
  let box = element.parentElement;
  while (box && !/auto|scroll/.test(getComputedStyle(box).overflowY)) box = box.parentElement;
  return box;
};

// Scrolls an element to the upper part of its box, unless its start is well in view. No other box moves.
export const reveal = (element, behavior = "instant") => {
  const box = element && scrollBoxOf(element);
  if (!box) return;
  const top = element.getBoundingClientRect().top - box.getBoundingClientRect().top;
  if (top >= 30 && top + Math.min(element.offsetHeight, 120) <= box.clientHeight) return;
  box.scrollBy({ top: top - Math.max(box.clientHeight / 5, 32), behavior });
};

// Copies what `getResponse` fetches, and shows on the button whether that worked.
export const copy = async (button, getResponse) => {
  const text = getResponse().then(async (response) => {
    if (!response.ok) throw new Error(response.statusText);
    return new Blob([await response.blob()], { type: "text/plain" });
  });
  // Safari allows a copy only during the click, so the clipboard is given a promise.
  const written = navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
  button.dataset.outcome = await written.then(() => "copied", () => "failed");
  setTimeout(() => delete button.dataset.outcome, 1200);
};

// Whether a click only ended a selection.
export const isSelecting = (element) => !getSelection().isCollapsed && element.contains(getSelection().anchorNode);

export const isCommandEnter = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey);
