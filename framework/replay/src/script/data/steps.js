// Each wave's steps, and how the steps of different waves line up.

import { countLeading } from "./lists.js";
import { recording } from "./recording.js";

export const steps = recording.steps;

/** For each wave, the indexes of its steps. */
export const stepsOfWave = recording.waves.map(() => /** @type {number[]} */ ([]));
steps.forEach((step, index) => stepsOfWave[step.wave].push(index));

/**
 * Finds the first step of each phase, which is the stretch between two workgroup barriers. Steps that
 * are left out may hide a barrier, so a phase begins after those too.
 */
function findPhaseStarts() {
  const starts = [0];
  const waiting = new Set();
  steps.forEach((step, index) => {
    if (index > 0 && (step.gap || waiting.has(step.wave))) {
      starts.push(index);
      waiting.clear();
    }
    if (step.barrier === "workgroup") waiting.add(step.wave);
  });
  return starts;
}

const phaseStarts = findPhaseStarts();

/**
 * Gives the steps from `start` up to `end`, which no barrier separates from this one.
 * @param {number} step
 */
export function phaseOf(step) {
  const next = countLeading(phaseStarts, start => start <= step);
  return { start: phaseStarts[next - 1], end: phaseStarts[next] ?? steps.length };
}

/**
 * Counts the recorded steps that a step's wave took before it.
 * @param {number} step
 */
export function rankOf(step) {
  return countLeading(stepsOfWave[steps[step].wave], other => other < step);
}

/**
 * Finds where another wave does what this step does: the same visit of the same line, between the
 * same barriers. Failing that, it is the wave's step that has come equally far.
 * @param {number} step
 * @param {number} wave
 * @returns {number | undefined}
 */
export function counterpart(step, wave) {
  const { start, end } = phaseOf(step);
  const inPhase = (/** @type {number} */ it) => it >= start && it < end;
  const onLine = (/** @type {number} */ it) => steps[it].line === steps[step].line && steps[it].call === steps[step].call;
  const ours = stepsOfWave[steps[step].wave].filter(inPhase);
  const theirs = stepsOfWave[wave].filter(inPhase);
  /** @type {(our: number[], their: number[]) => number | undefined} */
  const equallyFar = (our, their) => their[our.indexOf(step)] ?? their.at(-1);
  const all = stepsOfWave[wave];
  return (
    equallyFar(ours.filter(onLine), theirs.filter(onLine)) ??
    equallyFar(ours, theirs) ??
    equallyFar(stepsOfWave[steps[step].wave], all)
  );
}

/**
 * Lists a call and its callers, from the innermost to the entry point.
 * @param {number | null} call
 * @returns {number[]}
 */
export function callChain(call) {
  return call === null ? [] : [call, ...callChain(recording.calls[call].caller)];
}

/** The places at which the findings and the wrong element were recorded, in the order of their steps. */
export const troublePlaces = [...recording.findings, { kind: "wrong", places: [recording.wrong?.place] }]
  .flatMap(({ kind, places }) => places.flatMap(place => (place?.step === undefined ? [] : [{ ...place, kind, step: place.step }])))
  .sort((a, b) => a.step - b.step);

/**
 * Gives those of the places that lie in one access of a step.
 * @param {number} step
 * @param {number} access
 */
export function faultsAt(step, access) {
  return troublePlaces.filter(place => place.step === step && place.access === access);
}
