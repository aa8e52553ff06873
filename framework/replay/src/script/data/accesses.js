// What an access touches and what it costs. The counts are the model's own.

/** @import { Access, MemoryRequest, Step } from "./recording.js" */
import { hasLane, lanesOf } from "./lanes.js";
import { indexOfHighest, range, remembered } from "./lists.js";
import { recording } from "./recording.js";
import { exactText, wordIn } from "./values.js";
import { counted } from "./words.js";

/** The ends of a tile's rows can waste fewer sectors than these, though neighbouring lanes use neighbouring words. */
const FEW_SECTORS = 8;

/** @param {Access} access */
export function memoryOf(access) {
  return recording.memories[recording.sites[access.site].memory];
}

/**
 * Gives the indices with which a lane names its element.
 * @param {Access} access
 * @param {number} lane
 */
export function indicesOf(access, lane) {
  const types = recording.sites[access.site].index_types;
  return (access.indices ?? []).map((row, at) => exactText({ ty: types[at], low: wordIn(row, lane), high: 0, isUndefined: false }));
}

/**
 * Names a lane's element, such as "tile[3][5]".
 * @param {Access} access
 * @param {number} lane
 */
export function elementName(access, lane) {
  const indices = indicesOf(access, lane);
  return recording.sites[access.site].name.map((piece, at) => piece + (indices[at] ?? "")).join("");
}

/** @param {MemoryRequest} request */
export function passesOf(request) {
  return Math.max(1, ...(request.groups ?? []).map(group => group.passes));
}

/**
 * Gives the sectors that would hold a request's bytes if those lay side by side.
 * @param {MemoryRequest} request
 */
export function fewestSectors(request) {
  return Math.ceil((request.bytes ?? 0) / recording.launch.sector_bytes);
}

/**
 * Says whether most of a step's lanes leave a hole after the bytes of the lane before them.
 * @param {Step} step
 * @param {Access} access
 * @param {MemoryRequest} request
 */
function isScattered(step, access, request) {
  const addresses = lanesOf(step.active).filter(lane => !hasLane(access.outside, lane)).map(lane => wordIn(access.addresses, lane));
  return addresses.filter((address, at) => Math.abs(address - addresses[at - 1]) > request.span).length > addresses.length / 2;
}

/**
 * Says how many times its least cost a request takes. A waste of under half the sectors counts as none.
 * @param {Step} step
 * @param {Access} access
 * @param {MemoryRequest} request
 */
export function slowdownOf(step, access, request) {
  if (request.sectors === undefined) return passesOf(request);
  const fewest = fewestSectors(request);
  if (fewest === 0 || request.sectors < 2 * fewest) return 1;
  return request.sectors >= fewest + FEW_SECTORS || isScattered(step, access, request) ? request.sectors / fewest : 1;
}

/**
 * Gives the request that the page draws for an access.
 * @param {Access} access
 * @returns {MemoryRequest | undefined}
 */
export function worstRequest({ requests = [] }) {
  return requests[indexOfHighest(requests, request => request.sectors ?? passesOf(request))];
}

/**
 * @param {Step} step
 * @param {Access} access
 */
export function accessSlowdown(step, access) {
  const request = worstRequest(access);
  return request ? slowdownOf(step, access, request) : 1;
}

/**
 * Names an access's waste in a few words, if it has any.
 * @param {Step} step
 * @param {Access} access
 */
export function wasteName(step, access) {
  const request = worstRequest(access);
  if (!request || slowdownOf(step, access, request) === 1) return undefined;
  return request.sectors === undefined ? `${passesOf(request)}-way conflict` : counted(request.sectors, "sector");
}

/**
 * Gives each unit of memory that some lanes want in a request, in ascending order, with those lanes.
 * @param {Access} access
 * @param {MemoryRequest} request
 * @param {string} lanes
 * @param {number} unit The bytes of a unit: 4 for words.
 */
export function wantedUnits(access, request, lanes, unit) {
  /** @type {Map<number, number[]>} */
  const wanted = new Map();
  for (const lane of lanesOf(lanes).filter(it => !hasLane(access.outside, it))) {
    const start = wordIn(access.addresses, lane) + request.offset;
    const units = range(Math.floor(start / unit), Math.ceil((start + request.span) / unit));
    for (const index of units) remembered(wanted, index, () => []).push(lane);
  }
  return new Map([...wanted].sort(([a], [b]) => a - b));
}

/**
 * Chooses the access to show first: one that is out of bounds, or else the most wasteful.
 * @param {Step} step
 */
export function mostTellingAccess(step) {
  return indexOfHighest(step.accesses ?? [], access => (access.outside ? Infinity : accessSlowdown(step, access)));
}
