// A box that scrolls through any number of rows, while only those in view are in the document.

import { make } from "./elements.js";
import { responses } from "./pointing.js";

/** The style sheet gives every row of values this height, in pixels. */
export const ROW_HEIGHT = 14;

/**
 * Makes an element's children like `fresh`, and keeps those that are so already. A step changes few
 * cells, and laying out all of them anew would take most of its time.
 * @param {Element} parent
 * @param {Element[]} fresh
 */
function updateChildren(parent, fresh) {
  const old = [...parent.children];
  if (old.length !== fresh.length) return parent.replaceChildren(...fresh);
  fresh.forEach((element, index) => {
    const kept = old[index];
    const isCell = element instanceof HTMLTableCellElement;
    if (isCell ? !kept.isEqualNode(element) : kept.className !== element.className) return kept.replaceWith(element);
    if (!isCell) return updateChildren(kept, [...element.children]);
    const response = responses.get(element);
    if (response) responses.set(kept, response);
    else responses.delete(kept);
  });
}

export class Scroller {
  #content = make("div", "in-view");
  #spacer = make("div", "");
  #first = 0;
  #total = 0;
  #shown = 0;
  /** @type {(first: number, end: number) => Element[]} */
  #draw = () => [];

  /** @param {HTMLElement} box */
  constructor(box) {
    this.box = box;
    box.classList.add("scroller");
    box.append(this.#content, this.#spacer);
    box.addEventListener("scroll", () => {
      const first = Math.round(box.scrollTop / ROW_HEIGHT);
      if (first !== this.#first) this.#drawFrom(first);
    });
  }

  /**
   * Draws `shown` of `total` rows. It scrolls as little as brings the `wanted` rows into view, or as
   * many of the first of them as fit.
   * @param {{total: number, shown: number, wanted: number[]}} rows
   * @param {(first: number, end: number) => Element[]} draw
   */
  show({ total, shown, wanted }, draw) {
    this.#total = total;
    this.#shown = Math.min(shown, total);
    this.#draw = draw;
    const first = [...wanted].reverse().reduce((at, row) => Math.min(row, Math.max(at, row - shown + 1)), this.#first);
    this.#spacer.style.height = `${(total - this.#shown) * ROW_HEIGHT}px`;
    this.#drawFrom(first);
    this.box.style.height = `${this.#content.offsetHeight}px`;
    this.box.scrollTop = this.#first * ROW_HEIGHT;
  }

  /** @param {number} first */
  #drawFrom(first) {
    this.#first = Math.max(0, Math.min(first, this.#total - this.#shown));
    updateChildren(this.#content, this.#draw(this.#first, this.#first + this.#shown));
  }
}
