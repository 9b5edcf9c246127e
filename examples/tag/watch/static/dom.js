// Players' and harnesses' names only ever become text nodes.

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id @param {string} text */
export function write(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** @param {string} tag @param {string} className @param {(string | Node)[]} children */
export function make(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** Leaves a list alone if it would not change, so that a click or a selection in it survives. @param {string} id @param {Node[]} rows */
export function fill(id, rows) {
  const list = element(id);
  if (rows.length !== list.children.length || rows.some((row, i) => !row.isEqualNode(list.children[i]))) list.replaceChildren(...rows);
}
