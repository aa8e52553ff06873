// The strip of one wave's active lanes over time. Lanes go down, and steps go to the right.

import { lanesOf, runsOf, waveSize } from "../data/lanes.js";
import { range, remembered } from "../data/lists.js";
import { recording } from "../data/recording.js";
import { rankOf, steps, stepsOfWave, troublePlaces } from "../data/steps.js";
import { counted } from "../data/words.js";
import { go, position } from "../position.js";
import { make, part } from "./elements.js";

/** A longer wave has several steps in each column. */
const MOST_COLUMNS = 600;
/** A wave of at most these steps has room for each one's line number. */
const MOST_LABELS = 40;
const SVG = "http://www.w3.org/2000/svg";

/**
 * Draws the lanes of each column, as one rectangle for each run of them.
 * @param {number[][]} columns
 * @param {string} className
 */
function lanesPath(columns, className) {
  const rectangles = columns.flatMap((lanes, x) => runsOf(lanes).map(([first, last]) => `M${x} ${first}h1V${last + 1}h-1z`));
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", rectangles.join(""));
  path.setAttribute("class", className);
  return path;
}

/**
 * Lanes that are active in all of a column's steps are dark, and those active in some are light.
 * @param {number[][]} columns Each column's steps.
 */
function lanesPicture(columns) {
  const lanes = columns.map(column => {
    const sets = new Set(column.map(step => steps[step].active));
    const counts = new Uint32Array(waveSize);
    for (const set of sets) for (const lane of lanesOf(set)) counts[lane]++;
    const some = range(0, waveSize).filter(lane => counts[lane] > 0);
    return { some, all: some.filter(lane => counts[lane] === sets.size) };
  });
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("viewBox", `0 0 ${columns.length} ${lanesOf(recording.waves[0].lanes).length}`);
  picture.setAttribute("preserveAspectRatio", "none");
  picture.append(lanesPath(lanes.map(it => it.some), "some"), lanesPath(lanes.map(it => it.all), "all"));
  return picture;
}

/**
 * Puts an element over the `index`th of `count` equal parts of the strip.
 * @param {HTMLElement} element
 * @param {number} index
 * @param {number} count
 */
function placeOver(element, index, count) {
  Object.assign(element.style, { left: `${(100 * index) / count}%`, width: `${100 / count}%` });
  return element;
}

/** @param {number[]} column */
function marksOf(column) {
  const marks = [];
  if (column.some(step => steps[step].barrier === "workgroup")) marks.push(make("span", "barrier"));
  if (column.some(step => steps[step].gap?.steps)) marks.push(make("span", "gap"));
  if (troublePlaces.some(place => column.includes(place.step))) marks.push(make("span", "finding"));
  return marks;
}

/** @param {number} wave */
function stripOf(wave) {
  const own = stepsOfWave[wave];
  const count = Math.min(own.length, MOST_COLUMNS);
  const edge = (/** @type {number} */ column) => Math.floor((column * own.length) / count);
  const columns = range(0, count).map(column => own.slice(edge(column), edge(column + 1)));
  const marks = columns.flatMap((column, index) => marksOf(column).map(mark => placeOver(mark, index, count)));
  const labels = (count <= MOST_LABELS ? own : []).map((step, index) =>
    placeOver(make("span", "label", `${recording.lines[steps[step].line].number ?? ""}`), index, count),
  );
  const strip = make("div", "strip", lanesPicture(columns), ...marks, ...labels);
  strip.title = "A dashed line is a barrier, and a red mark is a finding. Click or drag to move.";
  strip.classList.toggle("labelled", labels.length > 0);
  strip.classList.toggle("cut-short", recording.waves[wave].steps_left_out > 0);
  strip.onpointerdown = strip.onpointermove = event => {
    if (event.buttons !== 1) return;
    const { left, width } = strip.getBoundingClientRect();
    const step = own[Math.floor(((event.clientX - left) / width) * own.length)];
    if (step !== undefined && step !== position.step) go({ step });
  };
  return strip;
}

/** @type {Map<number, HTMLElement>} */
const strips = new Map();
const stepCursor = make("span", "cursor");

export function drawTimeline() {
  const { wave } = steps[position.step];
  const strip = remembered(strips, wave, () => stripOf(wave));
  if (!strip.isConnected) part("timeline").replaceChildren(strip);
  strip.append(placeOver(stepCursor, rankOf(position.step), stepsOfWave[wave].length));
  const gaps = stepsOfWave[wave].reduce((sum, step) => sum + (steps[step].gap?.steps ?? 0), 0);
  const leftOut = gaps + recording.waves[wave].steps_left_out;
  const total = stepsOfWave[wave].length.toLocaleString("en");
  part("count").textContent = `Step ${(rankOf(position.step) + 1).toLocaleString("en")} of ${total}`;
  if (leftOut > 0) part("count").append(`, and ${counted(leftOut, "step")} left out`);
}
