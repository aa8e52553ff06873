// Where in the recording the reader is. Every view draws from this, and nothing else changes it.

import { mostTellingAccess } from "./data/accesses.js";
import { hasLane, lanesOf } from "./data/lanes.js";
import { recording } from "./data/recording.js";
import { steps } from "./data/steps.js";

/** @typedef {{step: number, lane?: number, access?: number}} Target */

export const position = {
  step: 0,
  lane: 0,
  /** This indexes the step's accesses. It is -1 where the step has none. */
  access: -1,
  /** This tells the reader what the last move did, or why it could not be made. */
  message: "",
};

/**
 * The positions from which the reader has jumped, with the latest last.
 * @type {Target[]}
 */
export const trail = [];

/**
 * Each is a file and a line, as `breakpointKey` joins them.
 * @type {Set<string>}
 */
export const breakpoints = new Set();

/** @param {{file: number, number: number | null}} line */
export function breakpointKey({ file, number }) {
  return `${file}:${number}`;
}

/** This sends the event "change" after each change of the above. */
export const changes = new EventTarget();

/** @param {string} message */
export function tell(message) {
  position.message = message;
  changes.dispatchEvent(new Event("change"));
}

/**
 * @param {Target} target
 * @param {string} [message]
 */
export function go({ step, lane = position.lane, access = mostTellingAccess(steps[step]) }, message = "") {
  const { lanes } = recording.waves[steps[step].wave];
  Object.assign(position, { step, access, lane: hasLane(lanes, lane) ? lane : lanesOf(lanes)[0] });
  tell(message);
}

/**
 * Goes somewhere, and remembers the way back.
 * @param {Target} target
 * @param {string} [message]
 * @param {number} [lane] The lane to come back to.
 */
export function jump(target, message, lane = position.lane) {
  trail.push({ ...position, lane });
  go(target, message);
}

export function goBack() {
  const target = trail.pop();
  if (target) go(target);
  else tell("There is no jump to go back from.");
}

/** @param {{file: number, number: number | null}} line */
export function toggleBreakpoint(line) {
  if (!breakpoints.delete(breakpointKey(line))) breakpoints.add(breakpointKey(line));
  tell("");
}
