// The board: 64 buttons that outlive each position, so that the keyboard's focus stays where it is.
import { element, make } from "../../table/static/table.js";

/**
 * @typedef {{move: string, from: string, to: string, promotion?: string}} Option
 * @typedef {{fen: string, moves: string, toMove: string, check: boolean, last?: {from: string, to: string}, options: Option[],
 *   drawOfferedBy?: string, ending?: string, winner?: string}} View
 */

/** @type {Record<string, [string, string]>} */
export const PIECES = { k: ["king", "♚"], q: ["queen", "♛"], r: ["rook", "♜"], b: ["bishop", "♝"], n: ["knight", "♞"], p: ["pawn", "♟"] };
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// Without this, phones draw the pawn as an emoji.
const AS_TEXT = "\uFE0E";

export class Board {
  /** @type {{view: View, flipped: boolean, options: Option[]} | undefined} */
  #shown;
  #picked = "";
  #squares = Array.from({ length: 64 }, () => make("button", "square"));

  /** @param {(options: Option[]) => void} choose gets the moves between two squares: one, or four promotions */
  constructor(choose) {
    element("board").append(...this.#squares);
    this.#squares.forEach((square, i) => {
      square.tabIndex = i === 52 ? 0 : -1;
      square.onfocus = () => this.#squares.forEach((other) => (other.tabIndex = other === square ? 0 : -1));
      square.onclick = () => {
        const name = square.dataset.square ?? "", options = this.#shown?.options ?? [];
        choose(options.filter((o) => o.from === this.#picked && o.to === name));
        this.#picked = name !== this.#picked && options.some((o) => o.from === name) ? name : "";
        this.#draw();
      };
      square.onkeydown = (event) => {
        if (!(event.key in ARROWS)) return;
        event.preventDefault();
        const [dx, dy] = ARROWS[event.key], file = (i % 8) + dx;
        if (file >= 0 && file < 8) this.#squares[i + dx + 8 * dy]?.focus();
      };
    });
  }

  /** @param {View} view @param {boolean} flipped @param {Option[]} options those that the visitor may make */
  show(view, flipped, options) {
    if (view.fen !== this.#shown?.view.fen || options.length === 0) this.#picked = "";
    this.#shown = { view, flipped, options };
    this.#draw();
  }

  #draw() {
    if (!this.#shown) return;
    const { view, flipped, options } = this.#shown;
    const letters = view.fen.split(" ")[0].replace(/\d/g, (n) => ".".repeat(Number(n))).replaceAll("/", "");
    this.#squares.forEach((square, i) => {
      const at = flipped ? 63 - i : i, name = "abcdefgh"[at % 8] + (8 - (at >> 3)), letter = letters[at];
      const piece = PIECES[letter.toLowerCase()], colour = letter < "a" ? "white" : "black";
      const marks = {
        square: true, dark: (at + (at >> 3)) % 2 === 1, [colour]: Boolean(piece), picked: name === this.#picked,
        last: name === view.last?.from || name === view.last?.to,
        check: view.check && piece === PIECES.k && colour === view.toMove,
        movable: options.some((o) => o.from === name), target: options.some((o) => o.from === this.#picked && o.to === name),
      };
      square.className = Object.entries(marks).flatMap(([mark, on]) => (on ? [mark] : [])).join(" ");
      square.textContent = piece ? piece[1] + AS_TEXT : "";
      square.ariaLabel = [name, piece && `${colour} ${piece[0]}`, marks.picked && "picked", marks.target && "move here"].filter(Boolean).join(", ");
      Object.assign(square.dataset, { square: name, rank: i % 8 === 0 ? name[1] : "", file: i >= 56 ? name[0] : "" });
    });
  }
}
