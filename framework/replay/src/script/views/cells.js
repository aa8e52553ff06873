// A cell that shows one value. Pointing at it tells all of it, and a click goes to its writer.

/** @import { Value } from "../data/values.js" */
/** @import { Target } from "../position.js" */
import { steps } from "../data/steps.js";
import { fullText, shortText } from "../data/values.js";
import { lineName } from "../data/words.js";
import { go, jump, position } from "../position.js";
import { make, part } from "./elements.js";

/**
 * `name` says whose value it is. `origin` is the step that wrote it, or a sentence on why there is none.
 * A `lane` is selected by the click, and a `remark` follows the rest.
 * @typedef {{name: string, value?: Value, origin: Target | string, lane?: number, remark?: string}} Reading
 */

export const LEFT_OUT = "A step that is left out of the recording wrote it.";
const ADVICE = "Click a value to go to the step that wrote it. Point at it for all its digits.";

/** @param {Reading} reading */
function readingText({ name, value, origin, remark = "" }) {
  const held = value ? `${name} ${value.isUndefined ? "is" : "="} ${fullText(value)}.` : `${name} is not set.`;
  if (typeof origin === "string") return `${held} ${origin} ${remark}`;
  const { wave, line } = steps[origin.step];
  return `${held} Lane ${origin.lane} of wave ${wave} wrote it on ${lineName(line)}. ${remark}`;
}

/** @param {Reading} reading */
function follow(reading) {
  const { origin, lane = position.lane } = reading;
  position.lane = lane;
  if (typeof origin === "string") go(position, readingText(reading));
  else if (origin.step === position.step) go({ ...position, ...origin }, readingText(reading));
  else jump(origin, readingText(reading));
}

/**
 * @param {Value | undefined} value
 * @param {number} width The digits that fit.
 * @param {() => Reading} read This is called only once the reader asks.
 */
export function valueCell(value, width, read) {
  const cell = value
    ? make("td", value.isUndefined ? "value undefined" : "value", value.isUndefined ? "?" : shortText(value, width))
    : make("td", "value unset", "·");
  cell.onclick = () => follow(read());
  cell.onkeydown = event => void (event.key === "Enter" && follow(read()));
  explain(cell, () => readingText(read()));
  return cell;
}

/**
 * Shows a text at the foot of the page while an element has the pointer or the focus.
 * @param {HTMLElement} element
 * @param {() => string} text
 */
export function explain(element, text) {
  element.onmousemove = element.onfocus = () => drawStatus(text());
  element.onmouseleave = () => drawStatus();
}

/** @param {string} text */
export function drawStatus(text = position.message) {
  part("status").textContent = text.trim() || ADVICE;
  part("status").classList.toggle("quiet", !text);
}
