// What differs between two JSON values, by path. A change with no `before` is an addition, and one with no `after` a removal.

/** @typedef {{path: (string | number)[], before?: unknown, after?: unknown}} Change */

// Below this depth, values are compared whole.
const MAX_DEPTH = 32;

/** @param {unknown} value @returns {value is Record<string, any>} */
export const isBranch = (value) => typeof value === "object" && value !== null;

/** @param {unknown} a @param {unknown} b */
const same = (a, b) => a === b || (isBranch(a) && isBranch(b) && JSON.stringify(a) === JSON.stringify(b));

/** How many items two lists or texts share at their start, and then at their end. @param {ArrayLike<unknown>} a @param {ArrayLike<unknown>} b */
export function sharedEnds(a, b) {
  const shorter = Math.min(a.length, b.length);
  let head = 0, tail = 0;
  while (head < shorter && same(a[head], b[head])) head++;
  while (head + tail < shorter && same(a[a.length - 1 - tail], b[b.length - 1 - tail])) tail++;
  return [head, tail];
}

/**
 * A removal from a list has its old index, so that taking one item out is one change and not a shift of all the rest.
 * @param {unknown} before @param {unknown} after @param {Change["path"]} path @param {Change[]} changes
 */
export function diff(before, after, path = [], changes = []) {
  if (!isBranch(before) || !isBranch(after) || Array.isArray(before) !== Array.isArray(after) || path.length >= MAX_DEPTH) {
    if (!same(before, after)) changes.push({ path, before, after });
  } else if (Array.isArray(before) && Array.isArray(after)) {
    const [head, tail] = before.length === after.length ? [0, 0] : sharedEnds(before, after);
    const was = before.slice(head, before.length - tail), now = after.slice(head, after.length - tail);
    for (let i = 0; i < Math.max(was.length, now.length); i++) diff(was[i], now[i], [...path, head + i], changes);
  } else {
    const own = (/** @type {Record<string, unknown>} */ from, /** @type {string} */ key) => (Object.hasOwn(from, key) ? from[key] : undefined);
    for (const key of new Set([...Object.keys(after), ...Object.keys(before)])) diff(own(before, key), own(after, key), [...path, key], changes);
  }
  return changes;
}
