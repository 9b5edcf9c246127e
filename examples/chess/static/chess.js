// The page: the players, the moves, and the visitor's controls.
import { capital, element, follow, make, nameOf, plate, write } from "../../table/static/table.js";
import { Board, PIECES } from "./board.js";

/** @typedef {import("../../table/static/table.js").Scene<import("./board.js").View>} Scene */

/** @type {Record<string, string>} */
const WORDS = {
  illegal_move: "That is not a legal move.", not_your_turn: "It is not your turn.", no_offer: "No draw is on offer.",
  stalling: "default", fifty_moves: "the fifty-move rule", dead_position: "lack of material", ruling: "a ruling",
};
/** @param {string} id */
const input = (id) => /** @type {HTMLInputElement} */ (element(id));

/** @param {string} path @param {object} [intent] */
async function post(path, intent) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(intent) }).catch(() => null);
  const cause = response ? (await response.text()).trim() : "The game is not answering.";
  write("refusal", WORDS[cause] ?? capital(cause));
  return response?.ok;
}

/** @param {string} move */
async function play(move) {
  element("promotions").replaceChildren();
  if (!(await post("act", { kind: "move", move, offerDraw: input("offer").checked || undefined }))) return;
  input("move").value = "";
  input("offer").checked = false;
}

const board = new Board((options) => {
  if (options.length === 1) return void play(options[0].move);
  const choices = options.map(({ move, promotion = "q" }) => {
    const choice = make("button", "", capital(PIECES[promotion][0]));
    choice.onclick = () => play(move);
    return choice;
  });
  element("promotions").replaceChildren(...choices);
  choices[options.findIndex((option) => option.promotion === "q")]?.focus();
});

element("sit").onclick = () => post("sit");
element("leave").onclick = () => post("leave");
element("accept").onclick = () => post("act", { kind: "accept_draw" });
element("resign").onclick = () => confirm("Resign this game?") && post("act", { kind: "resign" });
element("typed").onsubmit = (event) => {
  event.preventDefault();
  void play(input("move").value.trim());
};

let listed = "";

/** @param {string} moves */
function list(moves) {
  if (moves === listed) return;
  listed = moves;
  const pairs = moves.split(/ ?\d+\. /).slice(1);
  element("moves").replaceChildren(...pairs.map((pair) => make("li", "", ...pair.split(" ").map((move) => make("span", "", move)))));
  element("moves").scrollTop = element("moves").scrollHeight;
}

/** @param {Scene} scene @param {Scene} live @returns {[string, string]} */
function draw({ view, sides, begun }, live) {
  const seated = live.sides[1].controller === "human", playing = seated && live.begun && !live.view.ending;
  const yourMove = playing && view.toMove === "black";
  board.show(view, seated, yourMove ? view.options : []);
  for (const side of sides) {
    const row = element((side.team === "black") === seated ? "near" : "far");
    row.className = `player ${side.team} ${begun && !view.ending && side.team === view.toMove ? "to-move" : ""}`;
    row.replaceChildren(plate(side, begun));
  }
  list(view.moves);
  element("watching").hidden = seated;
  element("playing").hidden = !seated;
  element("accept").hidden = !yourMove || !view.drawOfferedBy;
  input("send").disabled = !yourMove;
  input("resign").disabled = !playing;

  if (view.ending) return [`${view.winner ? `${capital(view.winner)} wins` : "Drawn"} by ${WORDS[view.ending] ?? view.ending}`, ""];
  const last = view.moves ? `The last move was ${view.moves.split(" ").at(-1)}.` : "";
  const offer = view.drawOfferedBy ? ` ${capital(view.drawOfferedBy)} offers a draw.` : "";
  const mover = nameOf(sides[view.toMove === "white" ? 0 : 1]);
  return [(yourMove ? "Your move" : `${mover} to move`) + (view.check ? ", in check" : ""), last + offer];
}

follow(draw);
