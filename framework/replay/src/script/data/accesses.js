// What an access touches and what it costs. The counts are the model's own.

/** @import { Access, MemoryRequest, Step } from "./recording.js" */
import { hasLane, lanesOf } from "./lanes.js";
import { indexOfHighest, range, remembered } from "./lists.js";
import { recording } from "./recording.js";
import { exactText, wordIn } from "./values.js";
import { counted } from "./words.js";

/** Fewer wasted sectors than these may come from the edge of an array, and are not called uncoalesced. */
const FEW_SECTORS = 4;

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
 * Says how many times its least cost a request takes. A small waste of sectors counts as none.
 * @param {MemoryRequest} request
 */
export function slowdownOf(request) {
  if (request.sectors === undefined) return passesOf(request);
  const fewest = fewestSectors(request);
  return request.sectors >= Math.max(2 * fewest, fewest + FEW_SECTORS) ? request.sectors / fewest : 1;
}

/**
 * Gives the request that the page draws for an access.
 * @param {Access} access
 * @returns {MemoryRequest | undefined}
 */
export function worstRequest({ requests = [] }) {
  return requests[indexOfHighest(requests, slowdownOf)];
}

/** @param {Access} access */
export function accessSlowdown({ requests = [] }) {
  return Math.max(1, ...requests.map(slowdownOf));
}

/**
 * Names an access's waste in a few words, if it has any.
 * @param {Access} access
 */
export function wasteName(access) {
  const request = worstRequest(access);
  if (!request || slowdownOf(request) === 1) return undefined;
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
export function mostTellingAccess({ accesses = [] }) {
  return indexOfHighest(accesses, access => (access.outside ? Infinity : accessSlowdown(access)));
}
