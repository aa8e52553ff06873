// The pane of memory: the step's accesses, what the selected one costs, and its picture.

/** @import { Access, MemoryRequest } from "../data/recording.js" */
import { elementName, memoryOf, wasteName, worstRequest } from "../data/accesses.js";
import { hasLane, lanesName, lanesOf } from "../data/lanes.js";
import { recording } from "../data/recording.js";
import { steps } from "../data/steps.js";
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
  const waste = access.outside ? "out of bounds" : wasteName(access);
  return makeButton(
    index === position.access ? "current" : "",
    () => go({ ...position, access: index }),
    `${recording.sites[access.site].kind} `,
    make("code", "", elementName(access, lane)),
    ...(waste ? [make("span", "badge waste", waste)] : []),
  );
}

/**
 * @param {Access} access
 * @param {MemoryRequest | undefined} request
 * @returns {(Node | string)[]}
 */
function costSentences(access, request) {
  const outside = access.outside ? [make("strong", "fail", "Out of bounds"), ` in ${lanesName(lanesOf(access.outside))}. `] : [];
  const { space } = memoryOf(access);
  if (access.outside === steps[position.step].active) return outside;
  if (space === "uniform") return [...outside, "This is a uniform buffer, whose sectors are not counted."];
  if (!request) return [...outside, "An earlier access to the same vector makes the request for this one too."];
  const count = access.requests?.length ?? 0;
  const cost = space === "shared" ? banksSentence(access, request) : sectorsSentence(request);
  return [...outside, ...cost, count > 1 ? ` This is the costliest of the access's ${count} requests.` : ""];
}

export function drawMemory() {
  const { accesses = [] } = steps[position.step];
  part("accesses").replaceChildren(...accesses.map(accessTab));
  part("accesses").querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "nearest" });

  const access = accesses[position.access];
  const request = access && worstRequest(access);
  const space = request && memoryOf(access).space;
  part("cost").replaceChildren(...(access ? costSentences(access, request) : ["This step uses neither LDS nor a buffer."]));
  part("cost").classList.toggle("quiet", !access);
  part("sectors").replaceChildren(...(request && space === "buffer" ? sectorsPicture(access, request) : []));
  drawBanks(request && space === "shared" ? { access, request } : undefined);
}
