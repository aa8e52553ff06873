// Making elements. Text only ever becomes a text node, so nothing in a recording can be markup.

/**
 * Gives an element of the page's frame.
 * @param {string} id
 */
export function part(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no element ${id}.`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {...(Node | string)} children
 */
export function makeButton(className, action, ...children) {
  const button = make("button", className, ...children);
  button.addEventListener("click", event => {
    event.stopPropagation();
    action();
  });
  return button;
}

/**
 * Scrolls a box, and nothing around it, until an element in it can be seen with some room to spare.
 * @param {HTMLElement} box
 * @param {Element} element
 */
export function bringIntoView(box, element) {
  const outer = box.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  const margin = Math.min(36, outer.height / 4);
  if (inner.top >= outer.top + margin && inner.bottom <= outer.bottom - margin) return;
  box.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
}
