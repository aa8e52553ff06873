// The ways to move through the recording. A direction is 1 for forwards, and -1 for backwards.

/** @import { Step } from "./data/recording.js" */
import { lanesOf } from "./data/lanes.js";
import { recording } from "./data/recording.js";
import { callChain, counterpart, rankOf, steps, stepsOfWave, troublePlaces } from "./data/steps.js";
import { counted } from "./data/words.js";
import { breakpointKey, breakpoints, go, position, tell } from "./position.js";

/**
 * Goes to the wave's nearest step that passes a test, and says whether there is one.
 * @param {number} direction
 * @param {(step: Step) => boolean} passes
 */
function seek(direction, passes) {
  const own = stepsOfWave[steps[position.step].wave];
  for (let rank = rankOf(position.step) + direction; rank in own; rank += direction) {
    if (!passes(steps[own[rank]])) continue;
    go({ step: own[rank] });
    return true;
  }
  return false;
}

/**
 * Says that the wave has no such step, or none that was recorded.
 * @param {number} direction
 * @param {string} thing
 */
function noFurther(direction, thing) {
  const { wave } = steps[position.step];
  const isCut = recording.waves[wave].steps_left_out > 0 || stepsOfWave[wave].some(step => steps[step].gap?.steps);
  return `Wave ${wave} has no ${direction > 0 ? "later" : "earlier"} ${thing}${isCut ? " in this cut recording" : ""}.`;
}

/** @param {number} direction */
export function moveByStep(direction) {
  if (seek(direction, () => true)) return;
  const { wave } = steps[position.step];
  const { steps_left_out: leftOut, has_ended: hasEnded } = recording.waves[wave];
  if (direction < 0) tell(noFurther(direction, "step"));
  else if (leftOut > 0) tell(`The recording is cut here. Wave ${wave} took ${counted(leftOut, "more step")}.`);
  else tell(hasEnded ? `Wave ${wave} has ended.` : `The model stopped the dispatch before wave ${wave} went further.`);
}

/**
 * Goes to another line, past the calls of this one and the turns of a loop that has only this one.
 * @param {number} direction
 */
export function moveByLine(direction) {
  const { line, call } = steps[position.step];
  const isOutside = (/** @type {Step} */ step) => (step.call === call ? step.line !== line : !callChain(step.call).includes(call));
  if (!seek(direction, isOutside)) tell(noFurther(direction, "line"));
}

/** @param {number} direction */
export function moveToBreakpoint(direction) {
  const isMarked = recording.lines.map(line => breakpoints.has(breakpointKey(line)));
  const stops = (/** @type {Step} */ step) => isMarked[step.line];
  if (breakpoints.size === 0) return tell("There is no breakpoint. Click a line, or press T, to set one.");
  if (seek(direction, stops)) return;
  const other = steps.find(step => step.wave !== steps[position.step].wave && stops(step));
  const hint = other && !stepsOfWave[steps[position.step].wave].some(step => stops(steps[step]));
  tell(noFurther(direction, "step at a breakpoint") + (hint ? ` Wave ${other.wave} reaches one.` : ""));
}

/** @param {number} direction */
export function moveToBarrier(direction) {
  if (!seek(direction, step => step.barrier !== undefined)) tell(noFurther(direction, "barrier"));
}

/**
 * Goes to the next place of a finding or of the wrong element, in whichever wave. After the last
 * comes the first.
 * @param {number} direction
 */
export function moveToFinding(direction) {
  const places = direction > 0 ? troublePlaces : [...troublePlaces].reverse();
  const place = places.find(it => (it.step - position.step) * direction > 0) ?? places[0];
  if (place) go(place, place.label);
  else tell("No finding lies in the recorded steps.");
}

/** @param {number} wave */
export function moveToWave(wave) {
  const step = counterpart(position.step, wave);
  if (step === undefined) return tell(`Wave ${wave} has no recorded step.`);
  const isSameLine = steps[step].line === steps[position.step].line;
  go({ step, access: isSameLine && steps[step].accesses?.[position.access] ? position.access : undefined });
}

/** @param {number} direction */
export function moveByWave(direction) {
  const waves = [...stepsOfWave.keys()].filter(wave => stepsOfWave[wave].length > 0);
  moveToWave(neighbour(waves, steps[position.step].wave, direction));
}

/** @param {number} direction */
export function moveByLane(direction) {
  const lanes = lanesOf(recording.waves[steps[position.step].wave].lanes);
  go({ ...position, lane: neighbour(lanes, position.lane, direction) });
}

/** @param {number} direction */
export function moveByAccess(direction) {
  const accesses = [...(steps[position.step].accesses ?? []).keys()];
  if (accesses.length > 0) go({ ...position, access: neighbour(accesses, position.access, direction) });
}

/** @param {number} direction */
export function moveToEnd(direction) {
  const own = stepsOfWave[steps[position.step].wave];
  go({ step: own[direction > 0 ? own.length - 1 : 0] });
}

/**
 * Gives the item next to one, in a list whose ends meet.
 * @param {readonly number[]} list
 * @param {number} item
 * @param {number} direction
 */
function neighbour(list, item, direction) {
  return list[(list.indexOf(item) + direction + list.length) % list.length];
}
