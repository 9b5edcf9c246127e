// JSON as branches that fold. Only open ones are built, so a large state costs little at each tick.
import { isBranch } from "./viewer-diff.js";
import { clip, count, element, fill, make } from "./viewer-dom.js";

const MAX_CHILDREN = 300, MAX_TEXT = 2000, MAX_REMEMBERED = 20_000;
// A branch starts open if it is near the top and this short.
const OPEN_DEPTH = 2, OPEN_CHARS = 120;

const opened = new Map();
let shown, changed;

const idOf = (path) => `at${encodeURIComponent(JSON.stringify(path))}`;

function twig(value, path) {
  const id = idOf(path), key = make("span", changed.has(id) ? "key changed" : "key", clip(String(path.at(-1) ?? ""), MAX_TEXT));
  if (!isBranch(value)) return make("div", "", key, " ", make("span", typeof value === "string" ? "string" : "literal", clip(JSON.stringify(value), MAX_TEXT)));
  const size = Object.keys(value).length, summary = make("span", "muted", Array.isArray(value) ? `[${count(size)}]` : `{${count(size)}}`);
  if (size === 0) return make("div", "", key, " ", summary);
  if (!opened.has(id)) opened.set(id, element(id)?.open ?? (path.length <= OPEN_DEPTH && JSON.stringify(value).length <= OPEN_CHARS));
  const open = opened.get(id);
  return Object.assign(make("details", "", make("summary", "", key, " ", summary), ...(open ? twigs(value, path) : [])), { id, open });
}

function twigs(branch, path) {
  const keys = Array.isArray(branch) ? [...branch.keys()] : Object.keys(branch);
  const rest = keys.length > MAX_CHILDREN ? [make("div", "muted", `and ${count(keys.length - MAX_CHILDREN)} more`)] : [];
  return [...keys.slice(0, MAX_CHILDREN).map((key) => twig(branch[key], [...path, key])), ...rest];
}

const draw = () => fill("tree", isBranch(shown) && Object.keys(shown).length > 0 ? twigs(shown, []) : [twig(shown, [])]);

// Marks each changed value, and the branches that lead to it.
export function showTree(value, changes) {
  if (opened.size > MAX_REMEMBERED) opened.clear();
  shown = value;
  changed = new Set(changes.flatMap(({ path }) => path.map((_, i) => idOf(path.slice(0, i + 1)))));
  draw();
}

element("tree").addEventListener("toggle", ({ target }) => {
  if (opened.get(target.id) === target.open) return;
  opened.set(target.id, target.open);
  draw();
}, true);
