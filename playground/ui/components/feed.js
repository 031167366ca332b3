// Brings news to the views between reruns. widgets/live_updates.py is its other half.
const LAST_WORDS_MS = 120; // a rerun holds the page up, so panes that end together all get to finish first

let slots = new Map();
let following;

const slotFor = (id) => {
  if (!slots.has(id)) slots.set(id, { backlog: [] });
  return slots.get(id);
};

// Gives a slot's news to `patch`, starting with any that came before the view was drawn.
export const subscribe = (id, patch) => {
  const slot = slotFor(id);
  slot.patch = patch;
  slot.backlog.splice(0).forEach(patch);
};

const deliver = (news) => {
  const slot = slotFor(news.id);
  if (slot.patch) slot.patch(news);
  else slot.backlog.push(news);
};

// The app holds each request until it has news. The next is made only once those are painted, so a slow machine
// skips frames and never falls behind, and a hidden tab asks for nothing.
const read = async (url, signal, rerun) => {
  let hasRerun = false;
  const rerunOnce = () => (hasRerun ||= signal.aborted || rerun());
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
export const follow = (feed, rerun) => {
  if (feed && feed.url === following?.url) return;
  following?.controller.abort();
  slots = new Map([...slots].filter(([id]) => feed?.slots.includes(id)));
  following = feed && { url: feed.url, controller: new AbortController() };
  if (!feed) return;
  const { signal } = following.controller;
  read(feed.url, signal, rerun).catch(() => signal.aborted || rerun()); // news was lost, so the page starts afresh
};
