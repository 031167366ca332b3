// The few things that Streamlit's widgets cannot do. Each listener is added once for the page.
if (!window.playgroundReady) {
  window.playgroundReady = true;
  const PAUSE_MS = 350;
  const LONGEST_WAIT_MS = 2000;
  const STREAM_PAUSE_MS = 10;
  const WATCH_PAUSE_MS = 250;
  const LAST_WORDS_MS = 120; // a rerun holds the page up, so panes that end together all get to finish first
  const FOLLOW_UP = ".stChatInput textarea";
  let pause, typingSince;

  // A text area reports only when it loses focus. Reporting at each pause keeps requests live and work saved.
  const report = (field) => {
    clearTimeout(pause);
    typingSince = undefined;
    field.dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
    if (field === document.activeElement) field.dispatchEvent(new FocusEvent("focusin", { bubbles: true }));
  };
  document.addEventListener("input", ({ target, isComposing }) => {
    clearTimeout(pause);
    if (target.matches(FOLLOW_UP)) sessionStorage.followUp = target.value;
    if (isComposing || !target.matches(".stTextArea textarea")) return;
    typingSince ??= Date.now();
    pause = setTimeout(report, Date.now() - typingSince > LONGEST_WAIT_MS ? 0 : PAUSE_MS, target);
  });

  // False if it has to wait: a rerun would draw an open dialog afresh, without what is being typed in it.
  const refresh = () => {
    const button = document.querySelector(".st-key-refresh button:enabled");
    if (!button || document.querySelector(".stDialog")) return false;
    button.click();
    return true;
  };
  window.addEventListener("focus", refresh); // another tab may have edited the workspace meanwhile

  const patch = ({ id, length, changed }) => {
    const slot = document.getElementById(id);
    if (!slot) return;
    while (slot.children.length > length) slot.lastChild.remove();
    while (slot.children.length < length) slot.append(document.createElement("div"));
    for (const [index, html] of changed) slot.children[index].innerHTML = html;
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
      await new Promise((resolve) => setTimeout(resolve, slots.length ? STREAM_PAUSE_MS : WATCH_PAUSE_MS));
    }
  };

  // A box that follows keeps its end in view until the reader scrolls up. Streamlit's own lags behind a fast stream,
  // and takes the reader back down.
  const FOLLOWS = '[class*="st-key-box-"][class*="-follows"]';
  const held = new WeakSet();
  const tops = new WeakMap();
  const isAtEnd = (box) => box.scrollHeight - box.scrollTop - box.clientHeight < 2;
  const follow = () => {
    for (const box of document.querySelectorAll(FOLLOWS)) {
      if (box.scrollHeight <= box.clientHeight) held.delete(box);
      if (held.has(box)) continue;
      box.scrollTop = box.scrollHeight;
      tops.set(box, box.scrollTop);
    }
  };
  new MutationObserver(() => requestAnimationFrame(follow)).observe(document.body, { childList: true, subtree: true });
  document.addEventListener("wheel", ({ target, deltaY }) => {
    const box = target.closest(FOLLOWS);
    if (box && deltaY < 0) held.add(box);
  }, { passive: true });
  document.addEventListener("scroll", ({ target: box }) => {
    if (!box.matches?.(FOLLOWS)) return;
    const moved = box.scrollTop - tops.get(box);
    if (moved < 0 && !isAtEnd(box)) held.add(box);
    if (moved > 0 && isAtEnd(box)) held.delete(box);
    tops.set(box, box.scrollTop);
  }, true);

  // The style sheet gives an empty animation to the fields that need something done when they appear.
  document.addEventListener("animationstart", ({ target, animationName }) => {
    if (animationName === "focus-me" && !target.value) target.focus();
    if (animationName === "reveal-me") setTimeout(() => target.scrollIntoView({ block: "start" }), 80);
    if (animationName === "refill-me" && sessionStorage.followUp) {
      Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(target, sessionStorage.followUp);
      target.dispatchEvent(new Event("input", { bubbles: true }));
    }
  });
  const noteFollowUp = () => setTimeout(() => {
    const field = document.querySelector(FOLLOW_UP);
    if (field) sessionStorage.followUp = field.value;
  }, 100);
  for (const type of ["keyup", "click"]) {
    document.addEventListener(type, ({ target }) => target.closest(".stChatInput") && noteFollowUp(), true);
  }

  // Ctrl+Enter is Run, which starts afresh. In a dialog, or while a thread is being continued, it sends that instead.
  const sendInstead = (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    const form = document.querySelector(".stDialog") ?? event.target.closest('[class*="st-key-results-"], .stChatInput');
    if (!form) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    report(event.target);
    setTimeout(() => form.querySelector('[class*="st-key-send-"] button, [data-testid="stChatInputSubmitButton"]')?.click());
  };
  window.addEventListener("keydown", sendInstead, true);

  // The display folds long values, so Copy fetches the exact bytes.
  document.addEventListener("click", async ({ target }) => {
    const copy = target.closest("[data-copy]");
    if (copy) {
      const text = fetch(copy.dataset.copy).then(async (response) => {
        if (!response.ok) throw new Error(response.statusText);
        return new Blob([await response.blob()], { type: "text/plain" });
      });
      const written = navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
      copy.textContent = await written.then(() => "check", () => "error");
      setTimeout(() => (copy.textContent = "content_copy"), 1200);
    }
  });

  document.addEventListener("mouseover", ({ target }) => {
    const button = target.closest('[class*="st-key-icon-"] button');
    if (button) button.title = button.querySelector("p").textContent;
  });

  // A link in a reply must not replace the app.
  document.addEventListener("click", ({ target }) => {
    const link = target.closest(".prose a");
    if (link) Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  });
}
