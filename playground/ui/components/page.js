// What belongs to the page as a whole. It is drawn last, and widgets/page_script.py is its other half.
import { isCommandEnter } from "./dom.js";
import { noteDrawn } from "./edits.js";
import { follow } from "./feed.js";
import "./pointing.js";
import "./scrolling.js";

let page;

// Returns false if it has to wait: a rerun would draw an open dialog afresh, without what is being typed in it.
const rerun = () => {
  if (document.querySelector(".stDialog")) return false;
  page.trigger("event", true);
  return true;
};

// Another tab may have edited the workspace meanwhile.
addEventListener("focus", () => page && rerun());

// Streamlit takes no notice when Back or Forward leads to the URL of another workspace.
addEventListener("popstate", () => {
  const named = new URLSearchParams(location.search).get("workspace");
  if (named && named !== page.workspace) location.reload();
});

// A double click would pay for two requests.
const SENDS = '.st-key-run button, [class*="st-key-step"] button, .st-key-run-to-the-end button, [class*="st-key-send-"] .stButton button';
document.addEventListener("click", (event) => event.detail > 1 && event.target.closest(SENDS) && event.stopPropagation(), true);

// Ctrl+Enter is Run, except in a dialog, where it submits the form. Run's shortcut listens one level further up.
document.documentElement.addEventListener("keydown", (event) => {
  if (isCommandEnter(event) && document.querySelector(".stDialog")) event.stopPropagation();
});

// Streamlit's tooltips are slow to draw, so a button that shows only an icon gets the browser's own.
document.addEventListener("mouseover", ({ target }) => {
  const button = target.closest('[class*="st-key-icon-"] button');
  if (button) button.title = button.querySelector("p").textContent;
});

// A link in a reply must not replace the app.
document.addEventListener("click", ({ target }) => {
  const link = target.closest(".prose a");
  if (link) Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
});

export default (_, { workspace, icon, feed, received }, { setTriggerValue }) => {
  if (!page) document.querySelector("link[rel~=icon]").href = icon;
  page = { workspace, trigger: setTriggerValue };
  follow(feed, rerun);
  noteDrawn(received);
};
