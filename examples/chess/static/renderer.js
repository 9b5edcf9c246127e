// Draws chess in the console, on the page's own board. A side or a seat sees it from its end.
import { capital, make } from "../../table/static/table.js";
import { Board } from "./board.js";
// @ts-expect-error The bundler gives a style sheet as its text.
import squares from "./chess.css";

const STYLE = `
  figure { display: grid; gap: 8px; max-width: 480px; margin: auto; }
  figcaption { display: flex; justify-content: space-between; gap: 12px; font-variant-numeric: tabular-nums; }
  figcaption span { overflow: hidden; white-space: nowrap; opacity: .75; }`;

/** @type {Board | undefined} */
let board;
const caption = make("figcaption", "");

/** @param {import("./board.js").View} view */
function standing({ ending, winner, toMove, check }) {
  if (ending) return `${winner ? `${capital(winner)} wins` : "Drawn"}: ${ending.replaceAll("_", " ")}`;
  return `${capital(toMove)} to move${check ? ", in check" : ""}`;
}

/** @param {{data: any, team: string}} shown @param {HTMLElement} root */
export function render({ data, team }, root) {
  if (!data.fen) return false; // The agent asked for a few fields.
  if (!board) {
    // Inert, so that the arrow keys step through the replay and not across the squares.
    root.append(make("style", "", squares, STYLE), make("figure", "", Object.assign(make("div", ""), { id: "board", inert: true }), caption));
    board = new Board(() => {});
  }
  // An observation says whose turn it is only in its FEN.
  const view = { check: false, moves: "", ...data, toMove: data.fen.split(" ")[1] === "w" ? "white" : "black" };
  board.show(view, team === "black", []);
  caption.replaceChildren(make("b", "", standing(view)), make("span", "", view.moves.split(/ (?=\d+\.)/).slice(-2).join(" ")));
  return true;
}
