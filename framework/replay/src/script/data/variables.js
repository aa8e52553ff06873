// What each lane's variables hold after any step, found without replaying the steps before it.

/** @import { Write } from "./recording.js" */
/** @import { Value } from "./values.js" */
import { lanesOf, waveSize } from "./lanes.js";
import { countLeading, remembered } from "./lists.js";
import { recording } from "./recording.js";
import { callChain, steps } from "./steps.js";
import { valueIn } from "./values.js";

/**
 * A change of one variable in some lanes. With no `write`, it unsets them.
 * @typedef {{step: number, lanes: string, write?: Write, isRecorded: boolean}} Change
 * @typedef {{variable: number, scalar: number}} Scalar
 */

/** For each wave and variable, its changes in order. */
const changesOfWave = recording.waves.map(() => /** @type {Map<number, Change[]>} */ (new Map()));

/**
 * @param {number} wave
 * @param {number} variable
 * @param {Change} change
 */
function addChange(wave, variable, change) {
  remembered(changesOfWave[wave], variable, () => []).push(change);
}

recording.waves.forEach(({ built_ins, lanes }, wave) => {
  for (const write of built_ins) addChange(wave, write.variable, { step: -1, lanes, write, isRecorded: false });
});
steps.forEach(({ wave, active, gap, unsets, writes }, step) => {
  for (const write of gap?.writes ?? []) {
    addChange(wave, write.variable, { step, lanes: write.lanes ?? active, write, isRecorded: false });
  }
  for (const variable of unsets ?? []) addChange(wave, variable, { step, lanes: active, isRecorded: true });
  for (const write of writes ?? []) {
    addChange(wave, write.variable, { step, lanes: write.lanes ?? active, write, isRecorded: true });
  }
});

/**
 * Gives one scalar's changes, and a table with a row for each count of them. The row has the index
 * of each lane's latest change, or -1.
 * @param {number} wave
 * @param {Scalar} scalar
 */
function historyOf(wave, { variable, scalar }) {
  const changes = (changesOfWave[wave].get(variable) ?? []).filter(({ write }) => !write || write.scalar === scalar);
  const latest = new Int32Array((changes.length + 1) * waveSize).fill(-1);
  changes.forEach((change, index) => {
    const row = (index + 1) * waveSize;
    latest.copyWithin(row, row - waveSize, row);
    for (const lane of lanesOf(change.lanes)) latest[row + lane] = index;
  });
  return { changes, latest };
}

/** @type {Map<string, ReturnType<typeof historyOf>>} */
const histories = new Map();

/**
 * Gives a function from a lane to what a scalar holds there after a step, and the step that wrote
 * that. The function gives nothing where the scalar is not set.
 * @param {Scalar} scalar
 * @param {number} step
 * @returns {(lane: number) => {value: Value, writer?: number} | undefined}
 */
export function scalarAfter(scalar, step) {
  const { wave } = steps[step];
  const key = `${wave} ${scalar.variable} ${scalar.scalar}`;
  const { changes, latest } = remembered(histories, key, () => historyOf(wave, scalar));
  const row = countLeading(changes, change => change.step <= step) * waveSize;
  const { ty } = recording.variables[scalar.variable].scalars[scalar.scalar];
  return lane => {
    const change = changes[latest[row + lane]];
    if (!change?.write) return undefined;
    return { value: valueIn(change.write.values, ty, lane), writer: change.isRecorded ? change.step : undefined };
  };
}

/**
 * The page shows two built-ins elsewhere, and an axis on which all local ids are 0 says nothing.
 * @param {Scalar} scalar
 */
function isWorthARow({ variable, scalar }) {
  const { name } = recording.variables[variable];
  if (name === "gl_LocalInvocationID") return recording.launch.workgroup_size[scalar] > 1;
  return name !== "gl_GlobalInvocationID" && name !== "gl_WorkGroupID";
}

/** A variable with more scalars is listed after the others, so that it does not part them. */
const MOST_SMALL_SCALARS = 4;

/** @type {Map<number, Scalar[]>} */
const scopes = new Map();

/**
 * Lists the scalars that exist during a call: its own, its callers', the globals and the built-ins.
 * @param {number} call
 */
export function scalarsIn(call) {
  return remembered(scopes, call, () => {
    const all = [...recording.variables.entries()];
    const declared = [...callChain(call), null].flatMap(owner =>
      all.filter(([, it]) => it.call === owner && it.kind !== "built-in"),
    );
    const builtIn = all.filter(([, it]) => it.kind === "built-in");
    const isLarge = (/** @type {(typeof all)[number]} */ [, it]) => it.scalars.length > MOST_SMALL_SCALARS;
    return [...declared.filter(it => !isLarge(it)), ...declared.filter(isLarge), ...builtIn]
      .flatMap(([variable, it]) => it.scalars.map((_, scalar) => ({ variable, scalar })))
      .filter(isWorthARow);
  });
}
