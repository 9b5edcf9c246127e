// Follows the game's stream, and keeps the text of the page in step with it. Names only ever become textContent.
import { Arena } from "./arena.js";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {Point & {value: number}} Gem
 * @typedef {Point & {team: "red" | "blue", name: string, controller: string, driver: string, botLevel: string,
 *   readiness: string, linkDown: boolean, goal: Point | null, score: number, tags: number, it: boolean,
 *   frozen: boolean, dashing: boolean, sight: string[]}} Side
 * @typedef {{tick: number, ticks: number, tickRate: number, swapIn: number, walls: string[], gems: Gem[], sides: Side[]}} Scene
 * @typedef {{disposition: string, names: [string, string], scores: [number, number]}} Result
 */

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id @param {string} text */
function write(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** @param {string} title @param {string} [text] */
function notice(title, text = "") {
  element("notice").hidden = title === "";
  write("notice-title", title);
  write("notice-text", text);
}

/** @param {Side} side */
function driver(side) {
  if (side.linkDown) return "link down: a bot stands in";
  switch (side.driver) {
    case "live": return "AI agent, live";
    case "policy": return "AI agent's policy";
    case "bot": return side.controller === "agent" ? `agent away: ${side.botLevel} bot` : "built-in bot";
    case "held": return "agent away: seat held";
    case "human": return "human";
    default: return "nobody";
  }
}

/** @param {Side} side */
function waitingFor(side) {
  switch (side.readiness) {
    case "online": return `${side.name} is connected. The match starts when it calls game_ready.`;
    case "policy_failed": return `${side.name}'s policy failed its probe. It needs to deploy another.`;
    case "stale_policy": return `${side.name}'s policy is for another version of Tag. It needs to deploy again.`;
    default: return `Connect your agent as ${side.name}, and ask it to play Tag. The match starts when it is ready.`;
  }
}

/** @param {Result} result */
function verdict({ disposition, scores }) {
  if (disposition !== "final") return { text: disposition, team: "" };
  if (scores[0] === scores[1]) return { text: "draw", team: "" };
  return scores[0] > scores[1] ? { text: "red won", team: "red" } : { text: "blue won", team: "blue" };
}

/** @param {Result} result */
const scoreLine = ({ names, scores }) => `${names[0]} ${scores[0]} – ${scores[1]} ${names[1]}`;

/** @param {Scene} scene @param {Result | undefined} last */
function showScene(scene, last) {
  const seconds = Math.ceil((scene.ticks - scene.tick) / scene.tickRate);
  write("clock", `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
  write("swap", scene.tick > 0 ? `swap in ${Math.ceil(scene.swapIn / scene.tickRate)} s` : "not started");
  const awaited = scene.sides.find((side) => scene.tick === 0 && side.controller === "agent" && side.readiness !== "ready");
  for (const side of scene.sides) {
    write(`${side.team}-name`, side.name);
    write(`${side.team}-driver`, side === awaited ? "AI agent, not ready" : driver(side));
    write(`${side.team}-part`, side.it ? "IT" : "");
    write(`${side.team}-score`, String(side.score));
  }
  if (awaited) notice("Waiting for the agent", (last ? `Last match: ${scoreLine(last)}. ` : "") + waitingFor(awaited));
  else notice("");
}

let shownResults = "";

/** @param {Result[]} results */
function showResults(results) {
  if (shownResults === JSON.stringify(results)) return;
  shownResults = JSON.stringify(results);
  element("results").replaceChildren(...results.map((result) => {
    const { text, team } = verdict(result);
    const row = document.createElement("li");
    row.append(
      Object.assign(document.createElement("span"), { textContent: scoreLine(result) }),
      Object.assign(document.createElement("b"), { textContent: text, className: team }),
    );
    return row;
  }));
}

const arena = new Arena(/** @type {HTMLCanvasElement} */ (element("arena")));
element("fog").addEventListener("change", (event) => {
  arena.viewer = /** @type {HTMLInputElement} */ (event.target).value;
});

function follow() {
  const stream = new EventSource("events");
  stream.onmessage = (event) => {
    const { scene, results } = /** @type {{scene: Scene | null, results: Result[]}} */ (JSON.parse(event.data));
    showResults(results);
    if (!scene) return notice("Waiting for a match");
    showScene(scene, results[0]);
    arena.show(scene);
  };
  stream.onerror = () => {
    notice("The game is not answering", "This page will carry on when it is back.");
    // A browser gives up for good on an error status, such as a proxy's while the game restarts.
    if (stream.readyState === EventSource.CLOSED) setTimeout(follow, 2000);
  };
}
follow();
