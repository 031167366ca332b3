// The few things that Streamlit's widgets cannot do. Each listener is added once for the page.
if (!window.playgroundReady) {
  window.playgroundReady = true;
  const PAUSE_MS = 350;
  let pause;

  // A text area reports only when it loses focus. Reporting at each pause keeps requests live and work saved.
  const report = (field) => {
    clearTimeout(pause);
    field.dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
    if (field === document.activeElement) field.dispatchEvent(new FocusEvent("focusin", { bubbles: true }));
  };
  document.addEventListener("input", ({ target, isComposing }) => {
    clearTimeout(pause);
    if (!isComposing && target.matches(".stTextArea textarea")) pause = setTimeout(report, PAUSE_MS, target);
  });

  // Ctrl+Enter is Run, which starts afresh. While a thread is being continued, it sends that instead.
  const sendInstead = (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    const form = event.target.closest('[class*="st-key-results-"], .stChatInput');
    if (!form) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    report(event.target);
    setTimeout(() => form.querySelector('[class*="st-key-send-"] button, [data-testid="stChatInputSubmitButton"]').click());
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

  // A link in a reply must not replace the app.
  document.addEventListener("click", ({ target }) => {
    const link = target.closest(".prose a");
    if (link) Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  });
}
