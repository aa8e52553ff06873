// Colours a shader's comments, keywords and numbers.

import { make } from "./elements.js";

const KEYWORDS =
  "break buffer case const continue default do else false for if in inout layout out readonly return shared struct " +
  "switch true uniform while writeonly coherent volatile restrict";
const TYPES = "void|bool|u?int(?:\\d+_t)?|float(?:\\d+_t)?|double|(?:[biud]|[fiu]\\d+)?(?:vec\\d|mat\\d(?:x\\d)?)";
const TOKENS = new RegExp(
  [
    "(?<comment>//.*|/\\*[^]*?(?:\\*/|$))",
    '(?<literal>"[^"\\n]*"|\\b\\d[\\w.]*)',
    `(?<keyword>#\\w+|\\b(?:${KEYWORDS.replaceAll(" ", "|")}|${TYPES})\\b)`,
  ].join("|"),
  "g",
);

/**
 * Gives the nodes of each line.
 * @param {string[]} lines
 */
export function highlighted(lines) {
  const text = lines.join("\n");
  const result = [document.createDocumentFragment()];
  /** @type {(piece: string, kind?: string) => void} */
  const add = (piece, kind) =>
    piece.split("\n").forEach((words, index) => {
      if (index > 0) result.push(document.createDocumentFragment());
      result[result.length - 1].append(kind ? make("span", kind, words) : words);
    });
  let end = 0;
  for (const match of text.matchAll(TOKENS)) {
    add(text.slice(end, match.index));
    add(match[0], Object.keys(match.groups ?? {}).find(kind => match.groups?.[kind]));
    end = match.index + match[0].length;
  }
  add(text.slice(end));
  return result;
}
