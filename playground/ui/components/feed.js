// Keeps the page up to date between reruns. live_updates.py is its other half.
const LULL_PAUSE_MS = 20;
const WATCH_PAUSE_MS = 250;
const LAST_WORDS_MS = 120; // a rerun holds the page up, so panes that end together all get to finish first

// False if it has to wait: a rerun would draw an open dialog afresh, without what is being typed in it.
const refresh = () => {
  const button = document.querySelector(".st-key-refresh button:enabled");
  if (!button || document.querySelector(".stDialog")) return false;
  button.click();
  return true;
};
window.addEventListener("focus", refresh); // another tab may have edited the workspace meanwhile

// Nodes that are the same stay, so only new text is laid out, and a selection holds.
const morph = (node, wanted) => {
  while (node.childNodes.length > wanted.childNodes.length) node.lastChild.remove();
  [...wanted.childNodes].forEach((child, index) => {
    const old = node.childNodes[index];
    if (!old) node.append(child);
    else if (old.isEqualNode(child)) return;
    else if (old.firstChild && old.cloneNode().isEqualNode(child.cloneNode())) morph(old, child);
    else old.replaceWith(child);
  });
};

const patch = ({ id, length, changed }) => {
  const slot = document.getElementById(id);
  if (!slot) return;
  while (slot.children.length > length) slot.lastChild.remove();
  while (slot.children.length < length) slot.append(document.createElement("div"));
  for (const [index, html] of changed) {
    morph(slot.children[index], Object.assign(document.createElement("div"), { innerHTML: html }));
  }
};

// It asks for news only once the last are painted, so a slow machine skips frames and never falls behind.
// The feed of a page that has been drawn again is gone, which ends the loop.
window.followFeed = async (url) => {
  let outdatedSince, isRefreshed;
  for (;;) {
    const response = await fetch(url).catch(() => undefined);
    if (response?.status === 404) return;
    if (!response?.ok) return refresh(); // news was lost, so the page starts afresh
    const { slots, isOutdated } = await response.json();
    slots.forEach(patch);
    await new Promise(requestAnimationFrame);
    if (isOutdated) outdatedSince ??= Date.now();
    isRefreshed ||= Date.now() - outdatedSince >= (slots.length ? LAST_WORDS_MS : 0) && refresh();
    if (slots.some(({ changed }) => changed.length)) continue;
    await new Promise((resolve) => setTimeout(resolve, slots.length ? LULL_PAUSE_MS : WATCH_PAUSE_MS));
  }
};
