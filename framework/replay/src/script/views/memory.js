// The pane of memory: the step's accesses, what the selected one costs, and its picture.

/** @import { Access, MemoryRequest, Place } from "../data/recording.js" */
import { elementName, memoryOf, wasteName, worstRequest } from "../data/accesses.js";
import { hasLane, lanesName, lanesOf } from "../data/lanes.js";
import { recording } from "../data/recording.js";
import { faultsAt, steps } from "../data/steps.js";
import { go, position } from "../position.js";
import { banksSentence, drawBanks } from "./banks.js";
import { make, makeButton, part } from "./elements.js";
import { sectorsPicture, sectorsSentence } from "./sectors.js";

/**
 * Names an access by the element of the selected lane, or of the first lane if that one is inactive.
 * @param {Access} access
 * @param {number} index
 */
function accessTab(access, index) {
  const { active } = steps[position.step];
  const lane = hasLane(active, position.lane) ? position.lane : lanesOf(active)[0];
  const waste = access.outside ? "out of bounds" : wasteName(steps[position.step], access);
  return makeButton(
    index === position.access ? "current" : "",
    () => go({ ...position, access: index }),
    `${recording.sites[access.site].kind} `,
    make("code", "", elementName(access, lane)),
    ...(waste ? [make("span", access.outside ? "badge fault" : "badge waste", waste)] : []),
  );
}

/**
 * @param {Access} access
 * @param {MemoryRequest | undefined} request
 * @returns {(Node | string)[]}
 */
function costSentences(access, request) {
  if (access.outside) {
    return [make("strong", "fail", "Out of bounds"), ` in ${lanesName(lanesOf(access.outside))}, where the model loads 0 and stores nothing.`];
  }
  const { space } = memoryOf(access);
  if (space === "uniform") return ["This is a uniform buffer, whose sectors are not counted."];
  if (!request) return ["An earlier access to the same vector makes the request for this one too."];
  const count = access.requests?.length ?? 0;
  const cost = space === "shared" ? banksSentence(access, request) : sectorsSentence(access, request);
  return [...cost, count > 1 ? ` This is the costliest of the access's ${count} requests.` : ""];
}

/**
 * @param {Place} place
 * @param {Access} access
 */
function raceSentence({ lane = position.lane, element }, access) {
  const name = make("code", "", element ?? elementName(access, lane));
  return [make("strong", "fail", "Race on ", name, ":"), ` lane ${lane} uses it here, and nothing orders that with the other access shown above.`];
}

export function drawMemory() {
  const { accesses = [] } = steps[position.step];
  part("accesses").replaceChildren(...accesses.map(accessTab));
  part("accesses").querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "nearest" });

  const access = accesses[position.access];
  const request = access && worstRequest(access);
  const space = request && memoryOf(access).space;
  const faults = faultsAt(position.step, position.access);
  part("cost").replaceChildren(...(access ? costSentences(access, request) : ["This step uses neither LDS nor a buffer."]));
  const race = faults.find(place => place.kind === "race");
  if (race) part("cost").prepend(make("div", "", ...raceSentence(race, access)));
  part("cost").classList.toggle("quiet", !access);
  part("sectors").replaceChildren(...(request && space === "buffer" ? sectorsPicture(access, request) : []));
  drawBanks(request && space === "shared" ? { access, request, faultyLanes: faults.flatMap(place => place.lane ?? []) } : undefined);
}
