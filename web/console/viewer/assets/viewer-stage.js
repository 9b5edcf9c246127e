// Shows one state of a perspective: its picture, its tree, and what has changed.
import { diff, sharedEnds } from "./viewer-diff.js";
import { clip, count, element, fill, make, say } from "./viewer-dom.js";
import { showPicture } from "./viewer-picture.js";
import { showTree } from "./viewer-tree.js";

const MAX_CHANGES = 200, MAX_VALUE = 160, LONG_TEXT = 32, CONTEXT = 6;

export const page = element("viewer").dataset;

const pathText = (path) => path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("").replace(/^\./, "") || "(all)";

// Of two long texts, only the part that differs.
function excerpts(before, after) {
  if (typeof before !== "string" || typeof after !== "string" || Math.max(before.length, after.length) <= LONG_TEXT) return [before, after];
  const [head, tail] = sharedEnds(before, after).map((shared) => Math.max(0, shared - CONTEXT));
  return [before, after].map((text) => (head ? "…" : "") + text.slice(head, text.length - tail) + (tail ? "…" : ""));
}

function changeRow({ path, before, after }) {
  const [was, now] = excerpts(before, after).map((value) => value !== undefined && clip(JSON.stringify(value), MAX_VALUE));
  const values = was && now ? [make("del", "", was), " → ", make("ins", "", now)] : was ? ["removed ", make("del", "", was)] : ["added ", make("ins", "", now)];
  return make("li", "", make("span", "path", clip(pathText(path), MAX_VALUE)), " ", make("span", "muted", ...values));
}

function fallback() {
  return "hosted" in page && element("freeze")
    ? "This is the observer view, since a live hosted match is never asked for its debug view. The Replay tab has the debug view."
    : "This game has sent no debug view, so this is its observer view. Add debugView to its adapter to see more.";
}

// before is the tick to compare with, if there is one.
export function show({ source, tick, data, matchData }, before) {
  const changes = before ? diff(before.data, data) : [], listed = changes.slice(0, MAX_CHANGES);
  const rows = listed.map(changeRow);
  if (changes.length > listed.length) rows.push(make("li", "muted", `and ${count(changes.length - listed.length)} more`));
  if (rows.length === 0) rows.push(make("li", "muted none", before ? "Nothing." : "There is nothing earlier to compare with."));
  element("stage").hidden = false;
  page.tick = tick;
  say("changes-title", before ? `Changed since tick ${count(before.tick)}` : "Changed");
  say("fallback", source === "observer" ? fallback() : "");
  fill("changes", rows);
  showTree(data, listed);
  showPicture({ source, tick, data, matchData, team: page.team, role: page.role, version: page.version });
}
