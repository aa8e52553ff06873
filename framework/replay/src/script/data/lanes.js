// Sets of lanes, and the invocation that each lane holds.

import { range, remembered } from "./lists.js";
import { recording } from "./recording.js";

export const waveSize = recording.launch.wave_size;

/**
 * Says whether a set, written in hexadecimal as the recording has it, holds a lane.
 * @param {string | undefined} set
 * @param {number} lane
 */
export function hasLane(set, lane) {
  const digit = set?.[set.length - 1 - (lane >> 2)];
  return digit !== undefined && ((parseInt(digit, 16) >> (lane & 3)) & 1) === 1;
}

/** @type {Map<string | undefined, number[]>} */
const listedSets = new Map();

/**
 * Lists a set's lanes in ascending order.
 * @param {string | undefined} set
 * @returns {readonly number[]}
 */
export function lanesOf(set) {
  return remembered(listedSets, set, () => range(0, waveSize).filter(lane => hasLane(set, lane)));
}

/**
 * Gathers ascending numbers into runs, each as its first and its last.
 * @param {readonly number[]} numbers
 */
export function runsOf(numbers) {
  /** @type {[number, number][]} */
  const runs = [];
  for (const number of numbers) {
    const last = runs.at(-1);
    if (last?.[1] === number - 1) last[1] = number;
    else runs.push([number, number]);
  }
  return runs;
}

/**
 * Names lanes, such as "lanes 0–3, 8". Scattered lanes are counted, and the first are named.
 * @param {readonly number[]} lanes
 */
export function lanesName(lanes) {
  const runs = runsOf(lanes).map(([first, last]) => (first === last ? `${first}` : `${first}–${last}`));
  if (runs.length > 3) return `${lanes.length} lanes (${runs.slice(0, 3).join(", ")}, …)`;
  return `${lanes.length === 1 ? "lane" : "lanes"} ${runs.join(", ")}`;
}

/**
 * Gives a lane's `gl_GlobalInvocationID`.
 * @param {number} wave
 * @param {number} lane
 */
export function invocationOf(wave, lane) {
  const { workgroup, workgroup_size: size } = recording.launch;
  const index = wave * waveSize + lane;
  const local = [index % size[0], Math.floor(index / size[0]) % size[1], Math.floor(index / (size[0] * size[1]))];
  return local.map((id, axis) => workgroup[axis] * size[axis] + id);
}
