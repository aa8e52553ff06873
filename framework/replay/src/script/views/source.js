// The source, with the current line, the breakpoints, and badges on the lines worth a look.

import { accessSlowdown, wasteName } from "../data/accesses.js";
import { range, remembered } from "../data/lists.js";
import { recording } from "../data/recording.js";
import { callChain, steps, troublePlaces } from "../data/steps.js";
import { sourceLines } from "../data/words.js";
import { breakpointKey, breakpoints, jump, position, toggleBreakpoint } from "../position.js";
import { bringIntoView, make, makeButton, part } from "./elements.js";
import { highlighted } from "./syntax.js";

/** @typedef {{text: string, className: string, weight: number, step: number, lane?: number, access?: number}} Badge */

/** Finds each line's findings, its first divergent branch, and its most wasteful access. */
function findBadges() {
  const badges = recording.lines.map(() => /** @type {Map<string, Badge>} */ (new Map()));
  // The line that stores a wrong element is seldom the faulty one, so it gets no badge.
  for (const place of troublePlaces.filter(it => it.kind !== "wrong")) {
    badges[steps[place.step].line].set(place.kind, { ...place, text: place.kind, className: "fault", weight: 1 });
  }
  steps.forEach(({ line, diverges, accesses }, step) => {
    const own = badges[line];
    if (diverges && !own.has("branch")) own.set("branch", { text: "diverges", className: "branch", weight: 1, step });
    accesses?.forEach((it, access) => {
      const weight = accessSlowdown(steps[step], it);
      if (weight <= (own.get("waste")?.weight ?? 1)) return;
      own.set("waste", { text: wasteName(steps[step], it) ?? "", className: "waste", weight, step, access });
    });
  });
  return badges;
}

const badgesOfLine = findBadges();

/**
 * Makes a row for each line of a file. A file with no text gets the numbers alone.
 * @param {number} file
 */
function rowsOf(file) {
  const known = [...recording.lines.entries()].filter(([, line]) => line.file === file);
  const texts = sourceLines[file] ? highlighted(sourceLines[file]) : [];
  const numbers = new Set([...range(1, texts.length + 1), ...known.flatMap(([, line]) => line.number ?? [])]);
  const rows = new Map(
    [...numbers].sort((a, b) => a - b).map(number => {
      const row = make("div", "line", make("span", "number", `${number}`), make("div", "", make("code", "", texts[number - 1] ?? "")));
      // A line that wraps goes on to the right of where its code began.
      const indent = Math.max(0, (row.lastChild?.textContent ?? "").replaceAll("\t", "    ").search(/\S/));
      row.style.setProperty("--hang", `${Math.min(indent, 24) + 2}ch`);
      // A click that ends a selection of text is not meant for a breakpoint.
      row.onclick = () => void (getSelection()?.isCollapsed && toggleBreakpoint({ file, number }));
      return [breakpointKey({ file, number }), row];
    }),
  );
  for (const [index, line] of known) {
    for (const badge of badgesOfLine[index].values()) {
      const button = makeButton(`badge ${badge.className}`, () => jump(badge), badge.text);
      button.title = "Go to the step where this happens";
      rows.get(breakpointKey(line))?.lastElementChild?.append(button);
    }
  }
  const missing = texts.length > 0 ? [] : [make("p", "quiet", "This SPIR-V came without its source. Compile it with -g.")];
  const listing = make("div", "", ...missing);
  for (const row of rows.values()) listing.append(row);
  return { rows, listing };
}

/** @type {Map<number, ReturnType<typeof rowsOf>>} */
const listings = new Map();
/** The reader may open another file, until the next step brings back its own. */
const opened = { step: -1, file: 0 };

/** @param {number} file */
function fileTab(file) {
  const open = () => {
    opened.file = file;
    drawSource();
  };
  return makeButton(file === opened.file ? "current" : "", open, recording.files[file].name);
}

function drawPrints() {
  const { prints = [] } = steps[position.step];
  part("prints").hidden = prints.length === 0;
  part("prints").replaceChildren(
    ...prints.map(({ lane, text }) => make("p", "", make("span", "quiet", `lane ${lane} prints `), make("code", "", text))),
  );
}

export function drawSource() {
  const step = steps[position.step];
  const hasMoved = opened.step !== position.step;
  if (hasMoved) Object.assign(opened, { step: position.step, file: recording.lines[step.line].file });
  const { rows, listing } = remembered(listings, opened.file, () => rowsOf(opened.file));
  if (!listing.isConnected) {
    part("code").replaceChildren(listing);
    part("files").replaceChildren(...range(0, recording.files.length).map(fileTab));
  }
  drawPrints();

  const rowOf = (/** @type {number | null} */ line) => (line === null ? undefined : rows.get(breakpointKey(recording.lines[line])));
  for (const row of listing.querySelectorAll(".current, .calling, .breakpoint")) row.className = "line";
  for (const key of breakpoints) rows.get(key)?.classList.add("breakpoint");
  for (const call of callChain(step.call)) rowOf(recording.calls[call].line)?.classList.add("calling");
  const current = rowOf(step.line);
  current?.classList.add("current");
  if (current && hasMoved) bringIntoView(part("code"), current);
}
