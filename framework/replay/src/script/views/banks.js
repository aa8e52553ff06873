// LDS as a table with a column for each bank, and above it the words that a request wants from each.

/** @import { Access, BankGroup, MemoryRequest } from "../data/recording.js" */
/** @import { Stored } from "../data/stores.js" */
/** @import { Reading } from "./cells.js" */
import { wantedUnits } from "../data/accesses.js";
import { hasLane, lanesName, lanesOf } from "../data/lanes.js";
import { countLeading, indexOfHighest, range } from "../data/lists.js";
import { recording } from "../data/recording.js";
import { steps } from "../data/steps.js";
import { momentAfter, storedBefore, unorderedWriters } from "../data/stores.js";
import { fullText, sizeOf } from "../data/values.js";
import { counted } from "../data/words.js";
import { position } from "../position.js";
import { LEFT_OUT, valueCell } from "./cells.js";
import { make, part } from "./elements.js";
import { ROW_HEIGHT, Scroller } from "./scroller.js";

const BANKS = recording.launch.banks;
const WORD_DIGITS = 4;
/** The bars of the banks take the height of so many rows. */
const BAR_ROWS = 3;

/** The shared variables lie below each other in the table, each from bank 0, as the counters take them. */
function layOutShared() {
  let rows = 0;
  const blocks = [...recording.memories.entries()].filter(([, it]) => it.space === "shared").map(([memory, { size }]) => {
    const firstRow = rows;
    rows += Math.ceil(size / 4 / BANKS);
    return { memory, firstRow };
  });
  return { blocks, rows };
}

const lds = layOutShared();
const bankScroller = new Scroller(part("banks").appendChild(make("div", "")));

/**
 * Names the element at a byte of a shared variable.
 * @param {number} memory
 * @param {number} address
 */
function sharedName(memory, address) {
  const { name, dimensions } = recording.memories[memory];
  let rest = address;
  const indices = dimensions.map(({ stride }) => {
    const index = Math.floor(rest / stride);
    rest %= stride;
    return `[${index}]`;
  });
  return `${name}${indices.join("")}${rest > 0 ? `, byte ${rest}` : ""}`;
}

/**
 * Names a group by its first and last lane, unless active lanes of another group lie between those.
 * @param {BankGroup} group
 */
function groupName(group) {
  const lanes = lanesOf(group.lanes);
  const span = range(lanes[0], lanes[lanes.length - 1] + 1);
  const isWhole = span.every(lane => hasLane(group.lanes, lane) || !hasLane(steps[position.step].active, lane));
  return lanesName(isWhole ? span : lanes);
}

/**
 * Counts the different words that a group of lanes wants from each bank.
 * @param {Access} access
 * @param {MemoryRequest} request
 * @param {BankGroup} group
 */
function demandOf(access, request, group) {
  const words = wantedUnits(access, request, group.lanes, 4);
  const counts = range(0, BANKS).map(() => 0);
  for (const word of words.keys()) counts[word % BANKS]++;
  return { group, words, counts };
}

/**
 * Gives the demand of each group of lanes that LDS serves together, with the slowest group first.
 * Of equally slow groups, that of the selected lane comes first.
 * @param {Access} access
 * @param {MemoryRequest} request
 */
function demandsOf(access, request) {
  const weight = (/** @type {BankGroup} */ group) => 2 * group.passes + Number(hasLane(group.lanes, position.lane));
  return [...(request.groups ?? [])].sort((a, b) => weight(b) - weight(a)).map(group => demandOf(access, request, group));
}

/**
 * @param {Access} access
 * @param {MemoryRequest} request
 */
export function banksSentence(access, request) {
  const demands = demandsOf(access, request);
  const conflicts = demands.reduce((sum, { group }) => sum + group.passes - 1, 0);
  if (conflicts === 0) return [make("strong", "pass", "No bank conflict."), " Lanes that are served together want at most one word from each bank."];
  const [{ group, counts }] = demands;
  const bank = indexOfHighest(counts, count => count);
  const cause = `${groupName(group)} want ${counts[bank]} different words from bank ${bank}`;
  const cost = `so they need ${group.passes} passes instead of 1 (${counted(conflicts, "conflict")} in the whole wave)`;
  return [make("strong", "slow", "Bank conflict:"), ` ${cause}, ${cost}.`];
}

/**
 * Gives the scalars that lie in a word after the current step.
 * @param {number} memory
 * @param {number} word
 * @param {number} moment
 */
function scalarsOfWord(memory, word, moment) {
  /** @type {Stored[]} */
  const found = [];
  for (let address = 4 * word; address < 4 * word + 4; ) {
    const stored = storedBefore(memory, address, moment);
    if (stored) found.push(stored);
    address = stored ? stored.address + sizeOf(stored.value.ty) : address + 1;
  }
  return found;
}

/**
 * @param {number} memory
 * @param {number} word
 * @param {Stored[]} scalars
 * @param {number | undefined} otherWave A wave that writes the word between the same barriers.
 * @returns {Reading}
 */
function wordReading(memory, word, [first, ...others], otherWave) {
  const remarks = others.map(it => `${sharedName(memory, it.address)} = ${fullText(it.value)}.`);
  if (otherWave !== undefined) remarks.push(`Wave ${otherWave} writes it with no barrier between: a GPU may do that earlier or later.`);
  const reading = { name: sharedName(memory, first?.address ?? 4 * word), remark: remarks.join(" ") };
  if (first) return { ...reading, value: first.value, origin: first.writer ?? LEFT_OUT };
  if (!recording.memories[memory].is_zeroed) return { ...reading, origin: "" };
  return { ...reading, value: { ty: "u32", low: 0, high: 0, isUndefined: false }, origin: "It is zero from the start." };
}

/** @param {ReturnType<typeof demandOf>} demand */
function barsRow({ group, counts }) {
  const most = Math.max(4, ...counts);
  const bars = counts.map(count => {
    const bar = make("div", count > 1 ? "conflict" : "", count > 0 ? `${count}` : "");
    bar.style.borderBottomWidth = `${(count / most) * (BAR_ROWS - 1) * ROW_HEIGHT}px`;
    return make("td", "", bar);
  });
  const row = make("tr", "bars", make("th", "", make("p", "", `words wanted by ${groupName(group)}`)), ...bars);
  row.style.height = `${BAR_ROWS * ROW_HEIGHT}px`;
  return row;
}

/**
 * Draws LDS after the current step, and marks the words of a request to it.
 * @param {{access: Access, request: MemoryRequest, faultyLanes: number[]} | undefined} selected
 */
export function drawBanks(selected) {
  part("banks").hidden = lds.rows === 0;
  if (lds.rows === 0) return;
  const demands = selected ? demandsOf(selected.access, selected.request) : [];
  const accessed = lds.blocks.find(block => selected && block.memory === recording.sites[selected.access.site].memory);
  const moment = momentAfter(position.step);
  const otherWaveOf = unorderedWriters(position.step);

  /** @type {(memory: number, word: number) => HTMLElement} */
  const wordCell = (memory, word) => {
    if (4 * word >= recording.memories[memory].size) return make("td", "absent");
    const scalars = scalarsOfWord(memory, word, moment);
    const otherWave = otherWaveOf(memory, 4 * word);
    const reading = wordReading(memory, word, scalars, otherWave);
    const cell = valueCell(reading.value, WORD_DIGITS, () => reading);
    const wanting = memory === accessed?.memory ? demands.filter(demand => demand.words.has(word)) : [];
    cell.classList.toggle("written", scalars.some(it => it.writer?.step === position.step));
    cell.classList.toggle("unordered", otherWave !== undefined);
    cell.classList.toggle("wanted", wanting.length > 0);
    cell.classList.toggle("conflict", wanting.some(demand => demand.counts[word % BANKS] > 1));
    // The bars count only the first group's words, so those of the others are drawn fainter.
    cell.classList.toggle("other-group", wanting.length > 0 && wanting[0] !== demands[0]);
    const lanes = wanting.flatMap(demand => demand.words.get(word) ?? []);
    cell.classList.toggle("selected", lanes.includes(position.lane));
    cell.classList.toggle("faulty", lanes.some(lane => selected?.faultyLanes.includes(lane)));
    return cell;
  };
  const wordRow = (/** @type {number} */ row) => {
    const { memory, firstRow } = lds.blocks[countLeading(lds.blocks, block => block.firstRow <= row) - 1];
    const first = (row - firstRow) * BANKS;
    const { name } = recording.memories[memory];
    const head = make("th", "", make("div", "", make("code", "name", name), make("code", "", sharedName(memory, 4 * first).slice(name.length))));
    head.title = head.textContent;
    return make("tr", row === firstRow ? "words first" : "words", head, ...range(first, first + BANKS).map(word => wordCell(memory, word)));
  };

  const bars = demands.length > 0 ? [barsRow(demands[0])] : [];
  const heads = make("tr", "lane", make("th", "", "LDS bank"), ...range(0, BANKS).map(bank => make("td", "", `${bank}`)));
  const ownWords = demands.flatMap(({ words }) => [...words].filter(([, lanes]) => lanes.includes(position.lane)).map(([word]) => word));
  const wantedWords = [...ownWords, ...demands.flatMap(({ words }) => [...words.keys()])];
  const wanted = wantedWords.map(word => (accessed?.firstRow ?? 0) + Math.floor(word / BANKS));
  const shown = Math.max(2, Math.floor(part("banks").clientHeight / ROW_HEIGHT) - 1 - bars.length * BAR_ROWS);
  bankScroller.show({ total: lds.rows, shown, wanted }, (first, end) => [
    make("table", "values", ...bars, heads, ...range(first, end).map(wordRow)),
  ]);
}
