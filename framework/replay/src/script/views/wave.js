// The table of lanes by variables. A wave of more than 32 lanes continues in a second table.

/** @import { Access, Step } from "../data/recording.js" */
/** @import { Scalar } from "../data/variables.js" */
/** @import { Reading } from "./cells.js" */
import { elementName, indicesOf, memoryOf } from "../data/accesses.js";
import { hasLane, invocationOf, lanesName, lanesOf, waveSize } from "../data/lanes.js";
import { range } from "../data/lists.js";
import { recording } from "../data/recording.js";
import { steps } from "../data/steps.js";
import { momentOf, storedBefore } from "../data/stores.js";
import { fullText, valueIn, widthOf, wordIn } from "../data/values.js";
import { scalarAfter, scalarsIn } from "../data/variables.js";
import { counted, lineName } from "../data/words.js";
import { go, position } from "../position.js";
import { LEFT_OUT, valueCell } from "./cells.js";
import { make, part } from "./elements.js";
import { responses } from "./pointing.js";
import { ROW_HEIGHT, Scroller } from "./scroller.js";

/** @typedef {{label: (Node | string)[], className: string, cell: (lane: number) => HTMLElement}} TableRow */

const BAND_LANES = Math.min(waveSize, 32);
const LANE_DIGITS = 5;
/** The tables take at most this part of the window's height. */
const LANES_SHARE = 0.405;

const laneScroller = new Scroller(part("lanes"));

/**
 * Makes a cell that selects its lane.
 * @param {number} lane
 * @param {string} text
 * @param {() => string} explain
 */
function laneCell(lane, text, explain) {
  const cell = make("td", "", text);
  responses.set(cell, { act: () => go({ ...position, lane }), explain });
  return cell;
}

/**
 * Gives the rows that say which lane and which invocation a column is. An id that is too long
 * for one cell has a row for each axis.
 * @param {number} wave
 * @returns {TableRow[]}
 */
function idRows(wave) {
  const { workgroup, workgroup_size: size, groups } = recording.launch;
  const axes = range(0, Math.max(1, ...range(0, 3).map(axis => (size[axis] * groups[axis] > 1 ? axis + 1 : 0))));
  const longest = axes.map(axis => (workgroup[axis] + 1) * size[axis] - 1).join(",");
  const rows = widthOf(longest) <= LANE_DIGITS ? [axes] : axes.map(axis => [axis]);
  /** @type {(lane: number) => () => string} */
  const about = lane => () => `Lane ${lane} of wave ${wave} has gl_GlobalInvocationID (${invocationOf(wave, lane).join(", ")}).`;
  return [
    { label: ["lane"], className: "lane", cell: lane => laneCell(lane, `${lane}`, about(lane)) },
    ...rows.map(shown => ({
      label: [`invocation ${axes.length > 1 ? shown.map(axis => "xyz"[axis]) : ""}`.trim()],
      className: "invocation",
      cell: (/** @type {number} */ lane) => laneCell(lane, `${shown.map(axis => invocationOf(wave, lane)[axis])}`, about(lane)),
    })),
  ];
}

/**
 * Tells a variable from those of its name, and from those of the function that is running.
 * @param {number} index
 */
function qualifierOf(index) {
  const { name, call, line } = recording.variables[index];
  if (call !== null && call !== steps[position.step].call) return `in ${recording.calls[call].function}`;
  const hasTwin = recording.variables.some((other, at) => at !== index && other.name === name && other.call === call);
  return hasTwin && line !== null ? `line ${recording.lines[line].number}` : "";
}

/**
 * @param {Scalar} scalar
 * @returns {TableRow}
 */
function variableRow(scalar) {
  const variable = recording.variables[scalar.variable];
  const { path } = variable.scalars[scalar.scalar];
  const name = variable.name + path;
  const qualifier = qualifierOf(scalar.variable);
  const heldIn = scalarAfter(scalar, position.step);
  const unwritten = variable.kind === "built-in" ? "It is a built-in, which no step writes." : LEFT_OUT;
  return {
    label: [make("code", "name", variable.name), make("code", "", path), ...(qualifier ? [make("small", "", ` ${qualifier}`)] : [])],
    className: variable.kind === "built-in" ? "variable built-in" : "variable",
    cell(lane) {
      const { value, writer } = heldIn(lane) ?? {};
      const origin = writer === undefined ? (value ? unwritten : "") : { step: writer, lane };
      const cell = valueCell(value, LANE_DIGITS, () => ({ name: `${name} in lane ${lane}`, value, origin, lane }));
      cell.classList.toggle("written", writer === position.step);
      return cell;
    },
  };
}

/**
 * Says what a lane has loaded or stored, and where that came from.
 * @param {Access} access
 * @param {number} lane
 * @returns {Reading}
 */
function movedReading(access, lane) {
  const site = recording.sites[access.site];
  const [value, ...others] = (access.values ?? []).map((values, at) => valueIn(values, site.parts[at].ty, lane));
  const remark = others.length > 0 ? `Its other scalars are ${others.map(fullText).join(", ")}.` : "";
  const reading = { name: elementName(access, lane), value, lane, remark };
  const here = { step: position.step, access: position.access, lane };
  if (hasLane(access.outside, lane)) return { ...reading, origin: "It is out of bounds: the model loads 0, and stores nothing." };
  if (site.kind === "store") return { ...reading, origin: here };
  const stored = storedBefore(site.memory, wordIn(access.addresses, lane) + site.parts[0].offset, momentOf(here));
  // A buffer's value may have changed again in a step that is left out.
  const isReplaced = stored?.value.ty === value.ty && stored.value.low !== value.low;
  if (stored) return { ...reading, origin: stored.writer && !isReplaced ? stored.writer : LEFT_OUT };
  const unwritten =
    memoryOf(access).space === "shared"
      ? "Nothing has written it."
      : "No recorded step wrote it: it comes from the host, another workgroup or an earlier dispatch.";
  return { ...reading, origin: unwritten };
}

/**
 * Gives the two rows of the selected access: each lane's index, and its value.
 * @param {Step} step
 * @returns {TableRow[]}
 */
function accessRows(step) {
  if (recording.sites.length === 0) return [];
  const access = step.accesses?.[position.access];
  if (!access) return range(0, 2).map(() => ({ label: [], className: "access none", cell: () => make("td", "") }));
  const site = recording.sites[access.site];
  const name = () => make("code", "name", memoryOf(access).name);
  const verb = { load: "loaded from ", store: "stored to ", atomic: "found in " }[site.kind];
  /** @type {(cell: (lane: number) => HTMLElement) => (lane: number) => HTMLElement} */
  const ifActive = cell => lane => {
    const element = hasLane(step.active, lane) ? cell(lane) : make("td", "");
    element.classList.toggle("outside", hasLane(access.outside, lane));
    return element;
  };
  const about = (/** @type {number} */ lane) =>
    `Lane ${lane} uses ${elementName(access, lane)}${hasLane(access.outside, lane) ? ", which is out of bounds" : ""}.`;
  const valueOf = (/** @type {number} */ lane) => access.values && valueIn(access.values[0], site.parts[0].ty, lane);
  return [
    {
      label: ["index in ", name()],
      className: "access index",
      cell: ifActive(lane => laneCell(lane, indicesOf(access, lane).join(","), () => about(lane))),
    },
    {
      label: site.parts.length > 1 ? [`1st of ${site.parts.length} `, verb.split(" ")[0]] : [verb, name()],
      className: "access moved",
      cell: ifActive(lane => valueCell(valueOf(lane), LANE_DIGITS, () => movedReading(access, lane))),
    },
  ];
}

/**
 * @param {TableRow[]} rows
 * @param {number} band
 */
function bandTable(rows, band) {
  const { wave, active } = steps[position.step];
  /** @type {(row: TableRow, lane: number) => HTMLElement} */
  const cellOf = (row, lane) => {
    if (!hasLane(recording.waves[wave].lanes, lane)) return make("td", "absent");
    const cell = row.cell(lane);
    cell.classList.toggle("inactive", !hasLane(active, lane));
    cell.classList.toggle("selected", lane === position.lane);
    if (lane === position.lane && cell.classList.contains("value")) cell.tabIndex = 0;
    return cell;
  };
  const lanes = range(band * BAND_LANES, (band + 1) * BAND_LANES);
  const rowElement = (/** @type {TableRow} */ row) => {
    const head = make("th", "", make("div", "", ...row.label.map(it => (typeof it === "string" ? it : it.cloneNode(true)))));
    head.title = head.textContent;
    return make("tr", row.className, head, ...lanes.map(lane => cellOf(row, lane)));
  };
  return make("table", "values", ...rows.map(rowElement));
}

/**
 * Says what happens to the wave's lanes at a step.
 * @param {Step} step
 */
function flowSentences({ gap, rejoined, diverges, barrier, returns, active }) {
  const ways = diverges?.map(way => `${lanesName(lanesOf(way.lanes))} to ${lineName(way.line)}`);
  /** @type {[unknown, string, string][]} */
  const events = [
    [gap?.steps, "Cut:", `${counted(gap?.steps ?? 0, "step")} before this one ${gap?.steps === 1 ? "is" : "are"} left out.`],
    [rejoined, "Reconverges:", `${lanesName(lanesOf(rejoined))} joined again.`],
    [ways, "Diverges:", `${ways?.join("; ")}.`],
    [barrier === "workgroup", "Barrier:", "the wave waits for the other waves."],
    [barrier === "subgroup", "Subgroup barrier:", "it orders only the lanes of this wave."],
    [returns, "End:", `${lanesName(lanesOf(active))} finished.`],
  ];
  return events.flatMap(([happens, name, text]) => (happens ? [make("strong", "", name), ` ${text} `] : []));
}

export function drawWave() {
  const step = steps[position.step];
  const present = lanesOf(recording.waves[step.wave].lanes).length;
  part("moment").textContent = `Wave ${step.wave} after ${lineName(step.line)}`;
  part("flow").replaceChildren(`${lanesOf(step.active).length} of ${counted(present, "lane")} active. `, ...flowSentences(step));

  const above = idRows(step.wave);
  const below = accessRows(step);
  const scalars = scalarsIn(step.call);
  const bandCount = Math.ceil(present / BAND_LANES);
  const room = Math.floor((innerHeight * LANES_SHARE) / ROW_HEIGHT / bandCount);
  const shown = Math.max(3, room - above.length - below.length);
  const written = step.writes?.slice(0, shown) ?? [];
  const wanted = written.map(write => scalars.findIndex(it => it.variable === write.variable && it.scalar === write.scalar));
  laneScroller.show({ total: scalars.length, shown, wanted: wanted.filter(row => row >= 0) }, (first, end) => {
    const rows = [...above, ...scalars.slice(first, end).map(variableRow), ...below];
    part("extent").textContent = end - first < scalars.length ? `rows ${first + 1}–${end} of ${scalars.length}: scroll for more` : "";
    return range(0, bandCount).map(band => bandTable(rows, band));
  });
}
