// Small pieces of English that several views use.

import { recording } from "./recording.js";

/**
 * Writes a count with its noun.
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Names a line, with its file unless that is the main one.
 * @param {number} line
 */
export function lineName(line) {
  const { file, number } = recording.lines[line];
  if (number === null) return "a block with no line";
  return file === 0 ? `line ${number}` : `line ${number} of ${recording.files[file].name}`;
}

/** Each file's text, line by line. SPIR-V may have come without it. */
export const sourceLines = recording.files.map(file => file.text?.replace(/\r?\n$/, "").split(/\r?\n/));
