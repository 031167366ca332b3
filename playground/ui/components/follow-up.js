// The field for a follow-up. What is not sent yet stays with its workspace, through page switches and reloads.
import { isCommandEnter, rootIn } from "./dom.js";

const TEMPLATE = `<textarea rows="1"></textarea>
  <button class="control" aria-label="Send the follow-up" title="Send (Enter)"
    ><i class="icon" aria-hidden="true">arrow_upward</i></button>`;

export default (parent, { id, placeholder, refused }, { setTriggerValue }) => {
  const root = rootIn(parent);
  if (!root.firstChild) Object.assign(root, { className: "pg follow-up", innerHTML: TEMPLATE });
  const field = root.querySelector("textarea");
  const fill = (text) => {
    if (field.value !== text) field.value = text;
    if (text) sessionStorage.setItem(id, text);
    else sessionStorage.removeItem(id);
  };
  const send = () => {
    if (!field.value.trim()) return;
    setTriggerValue("event", field.value);
    fill("");
  };

  Object.assign(field, { placeholder, ariaLabel: placeholder });
  fill(sessionStorage.getItem(id) ?? "");
  if (refused && refused.key !== root.refusedKey) fill(refused.text + field.value);
  root.refusedKey = refused?.key;
  field.oninput = () => fill(field.value);
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (isCommandEnter(event)) event.stopPropagation(); // or it would be Run as well
    send();
  };
  root.querySelector("button").onclick = send;
};
