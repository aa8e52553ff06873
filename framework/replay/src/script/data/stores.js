// What LDS and the buffers hold at any moment, and which step stored it.

/** @import { Access, Type, Values } from "./recording.js" */
/** @import { Value } from "./values.js" */
import { hasLane, lanesOf, waveSize } from "./lanes.js";
import { countLeading, remembered } from "./lists.js";
import { recording } from "./recording.js";
import { phaseOf, steps } from "./steps.js";
import { decodedBytes, sizeOf, valueIn, wordIn } from "./values.js";

/**
 * Each lane's store of one scalar has a moment of its own: the index of its `Store` times the size of a
 * wave, plus the lane's turn. The bytes that left-out steps wrote are a `Leap`, which has one moment.
 * @typedef {{step: number, access: number, addresses: number, offset: number, ty: Type, values: Values}} Store
 * @typedef {{step: number, access: -1, address: number, bytes: Uint8Array}} Leap
 * @typedef {{step: number, access: number, lane: number}} Writer
 * @typedef {{address: number, value: Value, writer?: Writer}} Stored
 */

/** @type {(Store | Leap)[]} */
const stores = [];
/**
 * For each region and each word of it, the moments at which it was written.
 * @type {Map<number, Map<number, number[]>>}
 */
const momentsOfRegion = new Map();

/**
 * Gives a lane's turn within its wave's access. The same function gives the lane of a turn.
 * @param {number} lane
 */
function turnOf(lane) {
  return recording.launch.is_reversed ? waveSize - 1 - lane : lane;
}

/**
 * @param {number} memory
 * @returns {Map<number, number[]>}
 */
function wordsOf(memory) {
  return remembered(momentsOfRegion, recording.memories[memory].region, () => new Map());
}

/**
 * @param {Map<number, number[]>} words
 * @param {number} address
 * @param {number} size
 * @param {number} moment
 */
function addMoment(words, address, size, moment) {
  for (let word = address >>> 2; 4 * word < address + size; word++) remembered(words, word, () => []).push(moment);
}

/**
 * @param {number} step
 * @param {Access} access
 * @param {number} index
 */
function addStores(step, access, index) {
  const site = recording.sites[access.site];
  const written = site.kind === "store" ? access.values : access.left && [access.left];
  if (!written) return;
  const words = wordsOf(site.memory);
  const lanes = lanesOf(steps[step].active).filter(lane => !hasLane(access.outside, lane));
  if (recording.launch.is_reversed) lanes.reverse();
  written.forEach((values, part) => {
    const { offset, ty } = site.parts[part];
    const size = sizeOf(ty);
    const first = stores.length * waveSize;
    for (const lane of lanes) addMoment(words, wordIn(access.addresses, lane) + offset, size, first + turnOf(lane));
    stores.push({ step, access: index, addresses: access.addresses, offset, ty, values });
  });
}

steps.forEach(({ gap, accesses }, step) => {
  for (const { memory, address, bytes: base64 } of gap?.shared ?? []) {
    const bytes = decodedBytes(base64);
    addMoment(wordsOf(memory), address, bytes.length, stores.length * waveSize);
    stores.push({ step, access: -1, address, bytes });
  }
  accesses?.forEach((access, index) => addStores(step, access, index));
});

/** @param {number} step */
export function momentAfter(step) {
  return countLeading(stores, store => store.step <= step) * waveSize;
}

/**
 * Gives the moment at which a lane does its part of an access. In an atomic, the lanes take turns.
 * @param {Writer} writer
 */
export function momentOf({ step, access, lane }) {
  const index = countLeading(stores, it => it.step < step || (it.step === step && it.access < access));
  const isStored = stores[index]?.step === step && stores[index].access === access;
  return index * waveSize + (isStored ? turnOf(lane) : 0);
}

/**
 * Gives the store of a moment, with the address and the size of what it wrote.
 * @param {number} moment
 */
function storeAt(moment) {
  const store = stores[Math.floor(moment / waveSize)];
  const lane = turnOf(moment % waveSize);
  if ("bytes" in store) return { store, lane, start: store.address, size: store.bytes.length };
  return { store, lane, start: wordIn(store.addresses, lane) + store.offset, size: sizeOf(store.ty) };
}

/**
 * Reads a scalar from bytes that have no type: it takes that of a recorded store to the same
 * word, or else that of the memory's first access.
 * @param {number} memory
 * @param {number} address
 * @param {Leap} leap
 * @returns {Stored}
 */
function storedInLeap(memory, address, leap) {
  const others = (wordsOf(memory).get(address >>> 2) ?? []).map(moment => storeAt(moment).store);
  const typed = others.find(store => "ty" in store) ?? recording.sites.find(it => it.memory === memory)?.parts[0];
  const ty = typed?.ty ?? "u32";
  const start = address - (address % sizeOf(ty));
  const bytes = new Uint8Array(8).map((_, index) => (index < sizeOf(ty) ? leap.bytes[start - leap.address + index] : 0));
  const view = new DataView(bytes.buffer);
  return { address: start, value: { ty, low: view.getUint32(0, true), high: view.getUint32(4, true), isUndefined: false } };
}

/**
 * Finds the last scalar that was stored over a byte before a moment.
 * @param {number} memory
 * @param {number} address
 * @param {number} moment
 * @returns {Stored | undefined}
 */
export function storedBefore(memory, address, moment) {
  const moments = wordsOf(memory).get(address >>> 2) ?? [];
  for (let index = countLeading(moments, it => it < moment) - 1; index >= 0; index--) {
    const { store, lane, start, size } = storeAt(moments[index]);
    if (address < start || address >= start + size) continue;
    if ("bytes" in store) return storedInLeap(memory, address, store);
    const writer = { step: store.step, access: store.access, lane };
    return { address: start, value: valueIn(store.values, store.ty, lane), writer };
  }
  return undefined;
}

/**
 * Gives a function that finds another wave which writes a word between the same barriers as this
 * step. A GPU may run that write before the step or after it.
 * @param {number} step
 * @returns {(memory: number, address: number) => number | undefined}
 */
export function unorderedWriters(step) {
  const { start, end } = phaseOf(step);
  const first = momentAfter(start - 1);
  const last = momentAfter(end - 1);
  return (memory, address) => {
    const moments = wordsOf(memory).get(address >>> 2) ?? [];
    for (let index = countLeading(moments, it => it < first); moments[index] < last; index++) {
      const store = stores[Math.floor(moments[index] / waveSize)];
      const { wave } = steps[store.step];
      if (store.access >= 0 && wave !== steps[step].wave) return wave;
    }
    return undefined;
  };
}
