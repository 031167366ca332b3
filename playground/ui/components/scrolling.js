// A box that follows keeps its end in view until the reader scrolls up. Streamlit's own lags behind a fast stream,
// and takes the reader back down.
const FOLLOWS = '[class*="st-key-box-"][class*="-follows"]';
const held = new WeakSet();
const tops = new WeakMap();
const below = (box) => box.scrollHeight - box.scrollTop - box.clientHeight;
// The end moves on while the reader scrolls towards it, so coming near is enough.
const nearsEnd = (box, further = 0) => below(box) - further < box.clientHeight / 3;
const follow = () => {
  for (const box of document.querySelectorAll(FOLLOWS)) {
    if (box.scrollHeight <= box.clientHeight) held.delete(box);
    if (held.has(box)) continue;
    box.scrollTop = box.scrollHeight;
    tops.set(box, box.scrollTop);
  }
};
follow();
new MutationObserver(() => requestAnimationFrame(follow)).observe(document.body, { childList: true, subtree: true });
document.addEventListener("wheel", ({ target, deltaY }) => {
  const box = target.closest(FOLLOWS);
  if (box && deltaY < 0) held.add(box);
  if (box && deltaY > 0 && nearsEnd(box, deltaY)) held.delete(box);
}, { passive: true });
document.addEventListener("scroll", ({ target: box }) => {
  if (!box.matches?.(FOLLOWS)) return;
  const moved = box.scrollTop - tops.get(box);
  if (moved < 0 && below(box) >= 2) held.add(box);
  if (moved > 0 && nearsEnd(box)) held.delete(box);
  tops.set(box, box.scrollTop);
}, true);
