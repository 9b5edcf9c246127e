// Draws Tag in the console. Each perspective becomes the watch page's scene, with no more than it knows.
import { Arena } from "./arena.js";
import { make } from "./dom.js";
// @ts-expect-error The bundler gives a style sheet as its text.
import colours from "./watch.css";

/** @typedef {import("./types.js").Scene} Scene */

const COLUMNS = 25, ROWS = 15;
const UNMAPPED = Array.from({ length: ROWS }, () => ".".repeat(COLUMNS)), LIT = UNMAPPED.map((row) => row.replaceAll(".", "o"));
const STYLE = `
  body { background: none; }
  .tag { display: grid; gap: 8px; max-width: 900px; margin: auto; }
  .tag > canvas { width: 100%; aspect-ratio: ${COLUMNS} / ${ROWS}; border: 1px solid var(--line); border-radius: 10px; }
  .tag > p { display: flex; justify-content: space-between; align-items: baseline; gap: 12px; color: var(--dim); font-size: 13px; }
  .tag b { font-size: 20px; white-space: nowrap; font-variant-numeric: tabular-nums; }`;

/** @param {{x: number, y: number}} at @param {object} [more] */
const piece = ({ x, y }, more) => ({ x, y, next: { x, y }, stride: 0, points: 0, ...more });
/** @param {string} team */
const rivalOf = (team) => (team === "red" ? "blue" : "red");

/** A side's view, or the observer's, has pieces and scores, and no map. @param {any} view @param {string} own */
function ofView({ pieces, it, score, rivalScore, redScore, blueScore }, own) {
  /** @type {Record<string, number>} */
  const points = own ? { [own]: score, [rivalOf(own)]: rivalScore } : { red: redScore, blue: blueScore };
  return {
    sides: ["red", "blue"].map((team) => ({
      team, score: points[team], it: it === team, sight: LIT, signals: [],
      pieces: pieces.filter((/** @type {any} */ p) => p.team === team).map((/** @type {any} */ p) => piece(p, { ghost: own && team !== own })),
    })),
  };
}

/** @param {any} observation @param {string} own @param {any} map */
function ofObservation({ you, mate, rival, otherRival, gems, swapIn }, own, map) {
  const ours = [piece(you, { frozen: you.frozen > 0 }), ...(mate ? [piece(mate)] : [])];
  const theirs = [piece(rival, { ghost: !rival.visible, frozen: rival.frozen > 0 }), ...(otherRival ? [piece(otherRival, { ghost: true })] : [])];
  const sides = [{ team: own, score: you.score, it: you.it, pieces: ours }, { team: rivalOf(own), score: rival.score, it: !you.it, pieces: theirs }];
  return {
    walls: map?.rows ?? UNMAPPED, gems: gems ?? [], swapIn,
    sides: (own === "red" ? sides : sides.toReversed()).map((side) => ({ ...side, sight: LIT, signals: [] })),
  };
}

/** @param {import("./types.js").Side} side */
function score({ team, score: points, it }) {
  const shown = make("b", "", `${team === "red" ? "Red" : "Blue"} ${points}`);
  shown.style.color = `var(--${team})`;
  return make("span", "", shown, it ? " is it" : "");
}

const canvas = document.createElement("canvas"), scores = make("p", ""), arena = new Arena(canvas);

/** @param {{source: string, data: any, tick: number, team: string, matchData?: any}} shown @param {HTMLElement} root */
export function render({ source, data, tick, team, matchData }, root) {
  if (source === "observation" && !(data.you && data.rival)) return false; // The agent asked for a few fields.
  if (!canvas.isConnected) root.append(make("style", "", colours, STYLE), make("div", "tag", scores, canvas));
  const known = source === "debug" ? data : source === "observation" ? ofObservation(data, team, matchData) : ofView(data, team);
  // The arena starts afresh when the mode changes, as it must when the source does.
  const scene = /** @type {Scene} */ ({ match: 0, mode: source, tick, walls: UNMAPPED, gems: [], ...known });
  const middle = scene.walls === UNMAPPED ? "This perspective has no map" : `“It” swaps in ${scene.swapIn} ticks`;
  scores.replaceChildren(score(scene.sides[0]), make("span", "", middle), score(scene.sides[1]));
  arena.show(scene);
  return true;
}
