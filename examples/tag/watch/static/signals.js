// The team's board: showing it, asking and answering.
import { element, fill, make } from "./dom.js";
import { play } from "./send.js";
import { isOpen, REQUESTS } from "./types.js";

/** @typedef {import("./types.js").You} You */

const MAX_ROWS = 3;
/** @type {Record<string, string>} */
const STATES = { submitted: "asked", working: "on it", completed: "done", rejected: "declined", failed: "gave up", canceled: "withdrawn" };

/** The request that Y and N answer. @param {You} you */
const pending = ({ side, piece }) => side.signals.filter((s) => s.from !== piece.role && isOpen(s)).at(-1);

/** A new request withdraws the last, so that the board never fills. @param {You} you @param {object} signal */
export function ask({ side, piece }, signal) {
  if (side.pieces.length < 2) return;
  for (const { id } of side.signals.filter((s) => s.from === piece.role && isOpen(s))) play({ kind: "signal_update", id, update: "cancel" });
  play({ kind: "signal", signal: { ...signal, to: "team" } });
}

/** @param {You} you @param {boolean} yes */
export function answer(you, yes) {
  const signal = pending(you);
  if (signal) play({ kind: "signal_update", id: signal.id, update: (signal.state === "working" ? ["fail", "done"] : ["decline", "ack"])[+yes] });
}

/** @param {string} key @param {string} label */
function button(key, label) {
  const made = make("button", "", make("kbd", "", key), ` ${label}`);
  made.dataset.key = `Key${key}`;
  return made;
}

/** @param {You | undefined} you */
export function showSignals(you) {
  element("team").hidden = !you || you.side.pieces.length < 2;
  if (!you) return;
  const first = pending(you);
  const signals = you.side.signals.toSorted((a, b) => +(b === first) - +(a === first) || b.tick - a.tick);
  fill("signals", signals.slice(0, MAX_ROWS).map((signal) => {
    const from = you.side.pieces.find((piece) => piece.role === signal.from)?.name ?? "";
    const row = make("li", "", make("span", "", make("b", "", from), `: ${REQUESTS[signal.kind]}`), make("i", signal.state, STATES[signal.state] ?? signal.state));
    const working = signal.state === "working";
    if (signal === first) row.append(button("Y", working ? "Done" : "On it"), button("N", working ? "Give up" : "No"));
    return row;
  }));
}
