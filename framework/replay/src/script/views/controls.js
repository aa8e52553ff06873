// The buttons and the keys. One table has both, so each button shows its key.

import { recording } from "../data/recording.js";
import { steps, stepsOfWave } from "../data/steps.js";
import { counted } from "../data/words.js";
import { moveByAccess, moveByLane, moveByLine, moveByStep, moveByWave, moveToBarrier } from "../moves.js";
import { moveToBreakpoint, moveToEnd, moveToFinding, moveToWave } from "../moves.js";
import { goBack, position, toggleBreakpoint, trail } from "../position.js";
import { make, makeButton, part } from "./elements.js";

/**
 * The first key moves backwards, and the second forwards. A move with a `label` has buttons too.
 * @type {{label?: string, keys: [string, string], move: (direction: number) => void, help: string}[]}
 */
const MOVES = [
  { label: "Step", keys: ["ArrowLeft", "ArrowRight"], move: moveByStep, help: "step of this wave" },
  { label: "Line", keys: ["ArrowUp", "ArrowDown"], move: moveByLine, help: "line, past calls and one-line loops" },
  { label: "Breakpoint", keys: ["Shift+C", "C"], move: moveToBreakpoint, help: "breakpoint" },
  { label: "Barrier", keys: ["Shift+B", "B"], move: moveToBarrier, help: "barrier" },
  { label: "Finding", keys: ["Shift+F", "F"], move: moveToFinding, help: "finding or wrong element, in any wave" },
  { keys: ["Shift+W", "W"], move: moveByWave, help: "wave, at the same place" },
  { keys: ["Shift+L", "L"], move: moveByLane, help: "lane" },
  { keys: ["Shift+A", "A"], move: moveByAccess, help: "access to memory of this step" },
];

const keyList = make("details", "", make("summary", "", "Keys"));

/** @type {{key: string, action: () => void, help: string}[]} */
const ACTIONS = [
  { key: "Home", action: () => moveToEnd(-1), help: "first step of this wave" },
  { key: "End", action: () => moveToEnd(1), help: "last step of this wave" },
  { key: "T", action: () => toggleBreakpoint(recording.lines[steps[position.step].line]), help: "set or clear a breakpoint on this line" },
  { key: "Backspace", action: goBack, help: "go back to where you jumped from" },
  { key: "?", action: () => keyList.toggleAttribute("open"), help: "show or hide this list" },
];

/** @type {Record<string, string>} */
const KEY_SIGNS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };

const waveChoice = make("select", "");
const backButton = makeButton("", goBack, "↩ Back");

/** @param {string} key */
function keyCap(key) {
  return make("kbd", "", KEY_SIGNS[key] ?? key.replace("Shift+", "⇧"));
}

/**
 * @param {(Node | string)[]} label
 * @param {...Node} controls
 */
function labelled(label, ...controls) {
  return make("div", "group", make("span", "quiet", ...label), make("div", "", ...controls));
}

/** @param {(typeof MOVES)[number]} entry */
function buttonsOf({ label = "", keys, move, help }) {
  const buttons = [-1, 1].map((direction, index) => {
    const arrow = keys[index] in KEY_SIGNS ? [] : [make("span", direction < 0 ? "backwards" : "forwards")];
    const button = makeButton("", () => move(direction), ...arrow, keyCap(keys[index]));
    button.title = `${direction < 0 ? "Previous" : "Next"} ${help}`;
    button.setAttribute("aria-label", button.title);
    button.setAttribute("aria-keyshortcuts", keys[index]);
    return button;
  });
  return labelled([label], ...buttons);
}

/** @param {KeyboardEvent} event */
function answerKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === waveChoice && /^Arrow(Up|Down)$/.test(event.key)) return;
  const isLetter = /^[a-z]$/i.test(event.key);
  const key = isLetter ? (event.shiftKey ? "Shift+" : "") + event.key.toUpperCase() : event.key;
  const entry = MOVES.find(it => it.keys.includes(key));
  const action = entry ? () => entry.move(key === entry.keys[0] ? -1 : 1) : ACTIONS.find(it => it.key === key)?.action;
  if (!action) return;
  event.preventDefault();
  action();
}

function keyTable() {
  /** @type {(keys: string[], help: string) => Node} */
  const row = (keys, help) => make("tr", "", make("th", "", ...keys.map(keyCap)), make("td", "", help));
  return make(
    "table",
    "",
    ...MOVES.map(({ keys, help }) => row(keys, `previous or next ${help}`)),
    ...ACTIONS.map(({ key, help }) => row([key], help)),
    row(["Tab", "Enter"], "choose a value of the selected lane, and go to its writer"),
  );
}

export function addControls() {
  for (const [wave, own] of stepsOfWave.entries()) {
    waveChoice.add(Object.assign(new Option(`wave ${wave}`), { disabled: own.length === 0 }));
  }
  waveChoice.setAttribute("aria-label", "Wave");
  waveChoice.addEventListener("change", () => {
    moveToWave(waveChoice.selectedIndex);
    // The arrow keys would otherwise go on choosing waves.
    waveChoice.blur();
  });
  keyList.append(keyTable());
  part("controls").append(
    ...MOVES.filter(entry => entry.label).map(buttonsOf),
    labelled([`${counted(stepsOfWave.length, "wave")} `, keyCap("W")], waveChoice),
    labelled([keyCap("Backspace")], backButton),
    labelled([keyCap("?")], keyList),
  );
  document.addEventListener("keydown", answerKey);
}

export function drawControls() {
  waveChoice.selectedIndex = steps[position.step].wave;
  backButton.disabled = trail.length === 0;
}
