import assert from "node:assert/strict";
import { test } from "node:test";
import { diff } from "../assets/viewer-diff.js";
import { Reel } from "../assets/viewer-reel.js";

let seed = 1;
const below = (n) => (seed = (seed * 48271) % 2147483647) % n;

function anyJSON(depth) {
  const items = () => Array.from({ length: below(5) }, () => anyJSON(depth - 1));
  const kinds = [() => below(3), () => null, () => "ab"[below(2)], items, () => Object.fromEntries(items().map((item) => [["a", "b", "constructor"][below(3)], item]))];
  return kinds[below(depth > 0 ? 5 : 3)]();
}

// Removals go last and from the end, since they have their old indices.
function patched(value, changes) {
  const root = [structuredClone(value)], removals = changes.filter((change) => change.after === undefined);
  for (const { path, before, after } of [...changes.filter((change) => change.after !== undefined), ...removals.toReversed()]) {
    const steps = [0, ...path], key = steps.pop(), parent = steps.reduce((at, step) => at[step], root);
    if (Array.isArray(parent)) parent.splice(key, before === undefined ? 0 : 1, ...(after === undefined ? [] : [after]));
    else if (after === undefined) delete parent[key];
    else parent[key] = after;
  }
  return root[0];
}

test("a diff turns one value into the other, and is empty for equal ones", () => {
  for (let i = 0; i < 3000; i++) {
    const before = anyJSON(3), after = anyJSON(3);
    assert.deepEqual(patched(before, diff(before, after)), after);
    assert.deepEqual(diff(before, structuredClone(before)), []);
  }
});

test("an item taken from a list is one change", () => {
  assert.deepEqual(diff({ gems: [{ x: 1 }, { x: 2 }, { x: 3 }] }, { gems: [{ x: 2 }, { x: 3 }] }), [{ path: ["gems", 0], before: { x: 1 }, after: undefined }]);
});

// A replay of ticks 5 to 1000, of which a window holds `holds`, and which cannot be played from `broken` on.
function reelOf(holds, broken = Infinity) {
  const asked = [];
  const load = async (from, to) => {
    assert.ok(asked.push([from, to]) < 5000 && from >= 5 && from <= to && to <= 1000 && to - from < 400, `${from} to ${to}`);
    const end = Math.min(to, from + holds - 1), ticks = [];
    for (let tick = from; tick <= end && tick < broken; tick++) ticks.push({ tick });
    return Response.json({ ticks, problem: end >= broken ? "It diverges." : undefined });
  };
  return { asked, reel: new Reel({ first: 5, last: 1000 }, load, () => {}) };
}

test("any tick comes with the one before it, however little a window holds", async () => {
  for (const holds of [2, 3, 17, 400]) {
    const { reel } = reelOf(holds);
    for (const tick of [1000, 5, ...Array.from({ length: 30 }, () => 5 + below(996))]) {
      await reel.want(tick);
      assert.ok(reel.has(tick) && !reel.problem, `tick ${tick} with windows of ${holds}: ${reel.problem?.text}`);
    }
  }
});

test("stepping never waits, and takes few windows", async () => {
  for (const [start, step] of [[5, 1], [1000, -1]]) {
    const { reel, asked } = reelOf(400);
    await reel.want(start);
    for (let tick = start; tick >= 5 && tick <= 1000; tick += step) {
      assert.ok(reel.has(tick), `tick ${tick}`);
      await reel.want(tick);
    }
    assert.ok(asked.length <= 6, `${asked.length} windows`);
  }
});

test("a problem stops the asking until a retry, and keeps the ticks before it", async () => {
  const { reel, asked } = reelOf(400, 50);
  await reel.want(40);
  await reel.want(900);
  assert.deepEqual([reel.problem, reel.has(49), asked.length], [{ from: 50, text: "It diverges." }, true, 1]);
  reel.retry();
  await reel.want(900);
  assert.equal(asked.length, 2);
});
