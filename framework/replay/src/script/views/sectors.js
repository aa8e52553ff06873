// The sectors that a request to a buffer touches, each with the words that lanes want from it.

/** @import { Access, MemoryRequest } from "../data/recording.js" */
import { elementName, fewestSectors, slowdownOf, wantedUnits } from "../data/accesses.js";
import { lanesName } from "../data/lanes.js";
import { range } from "../data/lists.js";
import { recording } from "../data/recording.js";
import { steps } from "../data/steps.js";
import { counted } from "../data/words.js";
import { go, position } from "../position.js";
import { make } from "./elements.js";
import { responses } from "./pointing.js";

const SECTOR_BYTES = recording.launch.sector_bytes;
/** Up to so many sectors are drawn large. */
const LARGE_SECTORS = 16;

/**
 * @param {Access} access
 * @param {MemoryRequest} request
 */
export function sectorsSentence(access, request) {
  const { sectors = 0, bytes = 0 } = request;
  const touched = `The lanes ask for ${counted(bytes, "byte")}, which lie in ${counted(sectors, "sector")} of ${SECTOR_BYTES} bytes`;
  if (sectors <= fewestSectors(request)) return [make("strong", "pass", "Coalesced."), ` ${touched}.`];
  const waste = ` ${touched}, so ${counted(sectors * SECTOR_BYTES, "byte")} move. Side by side, they would fit in ${fewestSectors(request)}.`;
  return slowdownOf(steps[position.step], access, request) > 1 ? [make("strong", "slow", "Uncoalesced."), waste] : [waste];
}

/**
 * @param {Access} access
 * @param {MemoryRequest} request
 */
export function sectorsPicture(access, request) {
  const { active } = steps[position.step];
  const words = wantedUnits(access, request, active, 4);
  const sectors = wantedUnits(access, request, active, SECTOR_BYTES);
  const wordMark = (/** @type {number} */ word) => {
    const lanes = words.get(word);
    if (!lanes) return make("i", "");
    const mark = make("i", lanes.includes(position.lane) ? "wanted selected" : "wanted");
    const explain = () => `Byte ${4 * word} is in ${elementName(access, lanes[0])}, for ${lanesName(lanes)}.`;
    responses.set(mark, { act: () => go({ ...position, lane: lanes[0] }), explain });
    return mark;
  };
  const boxes = [...sectors].map(([sector, lanes]) => {
    const marks = range((sector * SECTOR_BYTES) / 4, ((sector + 1) * SECTOR_BYTES) / 4).map(wordMark);
    const caption = sectors.size > LARGE_SECTORS ? elementName(access, lanes[0]) : `sector ${sector}: ${lanesName(lanes)}`;
    return make("div", "sector", make("div", "", ...marks), make("small", "", caption));
  });
  const sample = (/** @type {string} */ className) => make("i", className);
  return [
    make("div", sectors.size > LARGE_SECTORS ? "boxes" : "boxes large", ...boxes),
    make("p", "quiet", "Each box is a sector, which moves whole.", sample("wanted"), "a word that a lane wants", sample(""), "a word that none wants"),
  ];
}
