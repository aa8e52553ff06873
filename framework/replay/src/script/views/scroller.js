// A box that scrolls through any number of rows, while only those in view are in the document.

import { make } from "./elements.js";

/** The style sheet gives every row of values this height, in pixels. */
export const ROW_HEIGHT = 14;

export class Scroller {
  #content = make("div", "in-view");
  #spacer = make("div", "");
  #first = 0;
  #total = 0;
  #shown = 0;
  /** @type {(first: number, end: number) => Node[]} */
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
   * @param {(first: number, end: number) => Node[]} draw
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
    this.#content.replaceChildren(...this.#draw(this.#first, this.#first + this.#shown));
  }
}
