// The few things that Streamlit's fields and buttons cannot do.
const PAUSE_MS = 350;
const LONGEST_WAIT_MS = 2000;
const FOLLOW_UP = ".stChatInput textarea";
let pause, typingSince;

// An unsent follow-up is kept under its field's key, which names the workspace.
const followUpKey = (field) => field.closest('[class*="st-key-follow-up-"]').className.match(/follow-up-\w+/)[0];

// A text area reports only when it loses focus. Reporting at each pause keeps requests live and work saved.
const report = (field) => {
  clearTimeout(pause);
  typingSince = undefined;
  field.dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
  if (field === document.activeElement) field.dispatchEvent(new FocusEvent("focusin", { bubbles: true }));
};
document.addEventListener("input", ({ target, isComposing }) => {
  clearTimeout(pause);
  if (target.matches(FOLLOW_UP)) sessionStorage[followUpKey(target)] = target.value;
  if (isComposing || !target.matches(".stTextArea textarea")) return;
  typingSince ??= Date.now();
  pause = setTimeout(report, Date.now() - typingSince > LONGEST_WAIT_MS ? 0 : PAUSE_MS, target);
});

// A last chance for unreported text. A busy browser may leave before it is sent.
for (const type of ["beforeunload", "popstate"]) {
  window.addEventListener(type, () => typingSince && report(document.activeElement));
}

// Streamlit takes no notice when Back or Forward leads to the URL of another workspace.
window.addEventListener("popstate", () => {
  const named = new URLSearchParams(location.search).get("workspace");
  if (named && named !== document.querySelector(".st-key-workspace input").value) location.reload();
});

// A double click would pay for two requests.
const SENDS = '.st-key-run button, [class*="st-key-send-"] .stButton button';
document.addEventListener("click", (event) => event.detail > 1 && event.target.closest(SENDS) && event.stopPropagation(), true);

// Runs that arrive move the list, so a row opens when it is pressed: at the release another may be in its place.
const RUNS = '[class*="st-key-open-run-"] button';
document.addEventListener("mousedown", ({ target, button }) => button === 0 && target.closest(RUNS)?.click());
document.addEventListener("click", (event) => event.detail && event.target.closest(RUNS) && event.stopPropagation(), true);

// The style sheet gives an empty animation to the fields that need something done when they appear.
document.addEventListener("animationstart", ({ target, animationName }) => {
  if (animationName === "focus-me" && !target.value) target.focus();
  if (animationName === "reveal-me") setTimeout(() => target.scrollIntoView({ block: "start" }), 80);
  if (animationName === "refill-me" && sessionStorage[followUpKey(target)]) {
    Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(target, sessionStorage[followUpKey(target)]);
    target.dispatchEvent(new Event("input", { bubbles: true }));
  }
});
const noteFollowUp = () => setTimeout(() => {
  const field = document.querySelector(FOLLOW_UP);
  if (field) sessionStorage[followUpKey(field)] = field.value;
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
