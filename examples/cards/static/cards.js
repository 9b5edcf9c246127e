// The page: one side's view of the table.
import { capital, element, follow, make, plate } from "../../table/static/table.js";

/**
 * @typedef {{team: string, hull: number, ally?: boolean, last?: number, hit?: number, best?: number}} Ship
 * @typedef {{round: number, you: string, wave: number, nextWave: number, hand: {id: string, value: number}[], laid?: string, ships: Ship[]}} View
 * @typedef {import("../../table/static/table.js").Scene<View>} Scene
 * @typedef {import("../../table/static/table.js").Side} Side
 */

const HAND_SIZE = 5;
const PLACES = ["", "1st", "2nd", "3rd", "4th", "5th"];

/** @param {number} count @param {string} className */
const marks = (count, className = "") => Array.from({ length: count }, () => make("i", className));
/** @param {string} caption @param {Node} content */
const figure = (caption, content) => make("figure", "", make("figcaption", "", caption), content);

/** @param {View} view @param {Ship} ship */
function hand(view, ship) {
  if (ship.hull === 0) return make("figure", "", make("figcaption", "", "Sunk"));
  if (ship.team === view.you) {
    return figure("Its hand", make("div", "hand", ...view.hand.map((card) => make("span", card.id === view.laid ? "card laid" : "card", String(card.value)))));
  }
  const cards = marks(ship.best ? HAND_SIZE - 1 : HAND_SIZE, "card back");
  if (ship.best) cards.push(make("span", "card", String(ship.best)));
  return figure(ship.best ? "Best card" : "Hidden", make("div", "hand", ...cards));
}

/** @param {Scene} scene @param {Ship} ship @param {Side} side */
function panel({ view, begun }, ship, side) {
  const head = make("div", "head", plate(side, begun));
  const tag = [ship.ally && "Ally", PLACES[side.rank]].filter(Boolean).join(", ");
  if (tag) head.append(make("span", "tag", tag));
  const hull = make("div", "hull", make("b", "", `Hull ${ship.hull}`), ...marks(ship.hull), ...marks(ship.hit ?? 0, "lost"));
  const cards = make("div", "cards", hand(view, ship));
  if (ship.last) cards.append(figure(ship.hit ? `Hit for ${ship.hit}` : "Played", make("span", ship.hit ? "card hit" : "card", String(ship.last))));
  return make("article", `panel ship ${ship.team} ${ship.hull === 0 ? "sunk" : ""}`, head, hull, cards);
}

/** @param {string} className @param {string} caption @param {number} strength */
const wave = (className, caption, strength) =>
  make("div", className, make("span", "", caption), make("b", "", String(strength)), make("div", "swell", ...marks(strength)));

/** @param {Scene} scene @returns {[string, string]} */
function draw(scene) {
  const { view, sides } = scene;
  const panels = view.ships.map((ship, i) => panel(scene, ship, sides[i])), own = view.ships.findIndex((ship) => ship.team === view.you);
  element("own").replaceChildren(...panels.splice(own, 1));
  element("others").replaceChildren(...panels);

  const over = sides.every((side) => side.outcome !== "running");
  element("sea").replaceChildren(...(over ? [] : [wave("wave", "This wave", view.wave), wave("wave next", "The next", view.nextWave)]));
  const winners = sides.filter((side) => side.outcome === "win").map((side) => capital(side.team));
  if (over) return [winners.length > 0 ? `${winners.join(" and ")} won in ${view.round - 1} rounds` : "Nobody won", ""];
  const hit = view.ships.find((ship) => ship.hit);
  const news = hit ? `${capital(hit.team)} played ${hit.last}, and ${hit.hull > 0 ? `lost ${hit.hit} hull` : "sank"}.` : "Every card was matched, and nobody was hit.";
  return [`Round ${view.round}`, view.round > 1 ? news : "The cards are dealt."];
}

follow(draw);
