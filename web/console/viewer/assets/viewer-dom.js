// A game's text only ever becomes text nodes.
import { morphChildren } from "./stream.js";

export const element = (id) => document.getElementById(id);

export function make(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// Edits in place, so that focus and selection survive each tick.
export function fill(id, nodes) {
  const next = new DocumentFragment();
  next.append(...nodes);
  morphChildren(element(id), next);
}

// Leaves equal text alone, so that a screen reader does not say it again.
export function say(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
  element(id).hidden = !text;
}

export const clip = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);
export const count = new Intl.NumberFormat("en").format;
