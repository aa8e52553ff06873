// A cell that shows one value. Pointing at it tells all of it, and a click goes to its writer.

/** @import { Value } from "../data/values.js" */
/** @import { Target } from "../position.js" */
import { steps } from "../data/steps.js";
import { fullText, shortText } from "../data/values.js";
import { lineName } from "../data/words.js";
import { go, jump, position } from "../position.js";
import { make } from "./elements.js";
import { responses } from "./pointing.js";

/**
 * `name` says whose value it is. `origin` is the step that wrote it, or a sentence on why there is none.
 * A `lane` is selected by the click, and a `remark` follows the rest.
 * @typedef {{name: string, value?: Value, origin: Target | string, lane?: number, remark?: string}} Reading
 */

export const LEFT_OUT = "A step that is left out of the recording wrote it.";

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
  if (typeof origin === "string") go({ ...position, lane }, readingText(reading));
  else if (origin.step === position.step) go({ ...position, ...origin }, readingText(reading));
  else jump(origin, readingText(reading), lane);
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
  responses.set(cell, { act: () => follow(read()), explain: () => readingText(read()) });
  return cell;
}
