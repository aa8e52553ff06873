// Pointing at the small cells of tables and pictures, and the line at the page's foot that explains them.

import { position } from "../position.js";
import { part } from "./elements.js";

const ADVICE = "Click a value to go to the step that wrote it. Point at it for all its digits.";

/**
 * What a cell does on a click or Enter, and what it says while it has the pointer or the focus.
 * @type {WeakMap<EventTarget, {act: () => void, explain: () => string}>}
 */
export const responses = new WeakMap();

/** @param {string} text */
export function drawStatus(text = position.message) {
  part("status").textContent = text.trim() || ADVICE;
  part("status").classList.toggle("quiet", !text);
}

/** There are a thousand cells, so the document listens for them all. */
export function listenToCells() {
  const responseOf = (/** @type {Event} */ { target }) => (target ? responses.get(target) : undefined);
  document.addEventListener("click", event => responseOf(event)?.act());
  document.addEventListener("keydown", event => void (event.key === "Enter" && responseOf(event)?.act()));
  for (const type of ["mousemove", "focusin"]) {
    document.addEventListener(type, event => drawStatus(responseOf(event)?.explain()));
  }
}
