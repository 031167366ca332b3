// Brings news to the views between reruns. widgets/live_updates.py is its other half.
const LAST_WORDS_MS = 120; // a rerun holds the page up, so panes that end together all get to finish first

let following;
let brought = new Map(); // all news so far by slot, since a view may be drawn late, or again

// Returns a slot's pieces as they are now, given those with which it was drawn.
export const withNews = (id, pieces) => {
  const { length, changed } = brought.get(id) ?? { length: pieces.length, changed: new Map() };
  return Array.from({ length }, (_, index) => changed.get(index) ?? pieces[index]);
};

const deliver = (news) => {
  const changed = brought.get(news.id)?.changed ?? new Map();
  for (const [index, html] of news.changed) changed.set(index, html);
  brought.set(news.id, { length: news.length, changed });
  document.querySelector(`[data-slot="${news.id}"]`)?.onnews(news);
};

// The app holds each request until it has news. The next is made only once those are painted, so a slow machine
// skips frames and never falls behind, and a hidden tab asks for nothing.
const read = async (url, signal, rerun) => {
  let hasRerun = false;
  const rerunOnce = () => {
    if (!hasRerun && !signal.aborted) hasRerun = rerun();
  };
  for (;;) {
    const response = await fetch(url, { signal });
    if (response.status === 404) return; // the page is being drawn again
    const { slots, isOutdated } = await response.json();
    slots.forEach(deliver);
    if (isOutdated) setTimeout(rerunOnce, slots.length ? LAST_WORDS_MS : 0);
    await new Promise(requestAnimationFrame);
  }
};

// Follows the feed of a new drawing of the page, if it has one, in place of the last.
export const follow = (url, rerun) => {
  if (url === following?.url) return;
  following?.controller.abort();
  following = { url, controller: new AbortController() };
  brought = new Map();
  const { signal } = following.controller;
  if (url) read(url, signal, rerun).catch(() => signal.aborted || rerun()); // news was lost, so the page starts afresh
};
