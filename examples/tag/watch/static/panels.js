// Keeps the text of the page in step with the game.
import { element, fill, make, write } from "./dom.js";

/**
 * @typedef {import("./types.js").Piece} Piece
 * @typedef {import("./types.js").Result} Result
 * @typedef {import("./types.js").Scene} Scene
 */

/** @param {string} title @param {string} [text] */
export function notice(title, text = "", startable = false) {
  element("notice").hidden = title === "";
  element("start").hidden = !startable;
  write("notice-title", title);
  write("notice-text", text);
}

/** @param {Piece} piece */
function seat({ name, card, controller, botLevel, linkDown }) {
  const row = make("li", "", make("b", "", name), " ");
  if (!card) {
    row.append(controller === "bot" ? make("span", "badge", "built-in") : controller);
    return row;
  }
  const about = [
    card.mode === "bot" && `${linkDown ? "link down" : "away"}: the ${botLevel} bot plays`,
    card.harness && card.harness + (card.harnessVerified ? " (verified)" : ""),
    card.model && `${card.model} (self-reported)`,
  ];
  row.append(make("span", "badge", `AI · ${card.mode}`), make("small", "", about.filter(Boolean).join(" · ")));
  return row;
}

/** @param {Piece} piece */
function waitingFor({ name, readiness }) {
  switch (readiness) {
    case "online": return `${name} is connected. The match starts when it calls game_ready.`;
    case "policy_failed": return `${name}'s policy failed its probe. It needs to deploy another.`;
    case "stale_policy": return `${name}'s policy is for another version of Tag. It needs to deploy again.`;
    default: return `Connect your agent as ${name}, and ask it to play Tag. The match starts when it is ready.`;
  }
}

/** @param {string} at */
const timeOf = (at) => new Date(at).toLocaleTimeString();

/** @param {Result} result */
const scoreLine = ({ names, scores }) => `${names[0]} ${scores[0]} – ${scores[1]} ${names[1]}`;

/** @param {Result} result */
function verdict({ disposition, scores }) {
  if (disposition !== "final") return { text: disposition, team: "" };
  if (scores[0] === scores[1]) return { text: "A draw", team: "" };
  return scores[0] > scores[1] ? { text: "Red won", team: "red" } : { text: "Blue won", team: "blue" };
}

/** @param {Scene} scene @param {Result | undefined} last */
function showNotice(scene, last) {
  const pieces = scene.sides.flatMap((side) => side.pieces);
  const absent = pieces.find((piece) => piece.pause);
  const awaited = pieces.find((piece) => scene.tick === 0 && piece.controller === "agent" && piece.readiness !== "ready");
  if (absent?.pause) {
    const { why, since, until } = absent.pause;
    notice(`Paused by ${absent.name}`, `${why === "agent_absent" ? "Its agent is away" : why}. The match has stood still since ${timeOf(since)}.\n` +
      `It goes on when the agent calls or its owner takes the seat${until ? `, or else at ${timeOf(until)}` : ""}.`);
  } else if (awaited && last?.disposition === "final") {
    notice(`${verdict(last).text}, ${last.scores.join(" – ")}`, waitingFor(awaited), true);
  } else {
    notice(awaited ? "Waiting for the agent" : "", awaited && waitingFor(awaited), Boolean(awaited));
  }
}

/** @param {import("./types.js").State} state @param {Scene} scene @param {import("./types.js").You | undefined} you */
export function showMatch({ lifted, seenAll, results }, scene, you) {
  const seconds = Math.ceil((scene.ticks - scene.tick) / scene.tickRate);
  write("clock", `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
  write("swap", scene.tick > 0 ? `swap in ${Math.ceil(scene.swapIn / scene.tickRate)} s` : "not started");
  for (const side of scene.sides) {
    fill(`${side.team}-seats`, side.pieces.map(seat));
    write(`${side.team}-part`, side.it ? "IT" : "");
    write(`${side.team}-score`, String(side.score));
  }
  showNotice(scene, results[0]);

  const taken = scene.sides[0].pieces[0].controller === "human";
  const watching = seenAll ? "No coaching: you have seen it all, so the seat stays the agent's." : lifted ? "You see both sides." : "You see what the agent sees.";
  write("goal", !you ? watching : !you.side.it ? "Run, and take gems!" : you.piece.frozen ? "You are IT. Frozen…" : "You are IT. Tag them!");
  write("fog", lifted ? "Lower the fog" : "Lift the fog");
  element("keys").hidden = element("pad").hidden = !you;
  element("fog").hidden = Boolean(you);
  element("take").hidden = taken || scene.mode === "against";
  element("take").toggleAttribute("disabled", seenAll);
  element("hand-back").hidden = !taken;
  element("player-page").setAttribute("href", scene.playerUrl);
  for (const button of element("modes").children) button.ariaPressed = String(button.getAttribute("data-mode") === scene.mode);
}

/** @param {Result[]} results */
export function showResults(results) {
  fill("results", results.map((result) => make("li", "", make("span", "", scoreLine(result)), make("b", verdict(result).team, verdict(result).text))));
}
