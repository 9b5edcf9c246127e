// Draws the arena. The game moves in whole cells; pieces and fog glide after it.
import { Pen, TURN } from "./pen.js";
import { isOpen, REQUESTS } from "./types.js";

/**
 * @typedef {import("./types.js").Scene} Scene
 * @typedef {import("./types.js").Side} Side
 * @typedef {import("./types.js").Piece} Piece
 * @typedef {import("./types.js").Point} Point
 * @typedef {Point & {trail: Point[]}} Figure
 * @typedef {Point & {points: number, team: string, age: number}} Burst
 */

const BURST_SECONDS = 0.9, BUBBLE_TICKS = 60, TAG_POINTS = 5;
// A piece leans into its next step, so that a key shows at once.
const LEAN = 0.6;

export class Arena {
  /** @type {Scene | null} */
  #scene = null;
  /** By side, and then by piece. @type {Figure[][]} */
  #figures = [];
  /** @type {Burst[]} */
  #bursts = [];
  /** By cell. @type {number[]} */
  #light = [];
  #drawnAt = 0;
  #pen;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#pen = new Pen(canvas);
    requestAnimationFrame((now) => this.#frame(now));
  }

  /** @param {MouseEvent} event */
  cellAt({ offsetX, offsetY }) {
    const size = this.#pen.context.canvas.clientWidth / this.#pen.columns;
    return { x: Math.floor(offsetX / size), y: Math.floor(offsetY / size) };
  }

  /** @param {Scene} scene */
  show(scene) {
    const before = this.#scene;
    this.#scene = scene;
    if (before?.match !== scene.match || before.mode !== scene.mode || scene.tick < before.tick) {
      this.#figures = scene.sides.map((side) => side.pieces.map(({ x, y }) => ({ x, y, trail: [] })));
      return;
    }
    scene.sides.forEach(({ team, pieces }, i) => pieces.forEach(({ x, y, points }, j) => {
      const gained = points - before.sides[i].pieces[j].points;
      if (gained > 0) this.#bursts = [...this.#bursts.slice(-7), { x, y, points: gained, team, age: 0 }];
    }));
  }

  /** @param {number} now */
  #frame(now) {
    requestAnimationFrame((next) => this.#frame(next));
    const seconds = (now - this.#drawnAt) / 1000, scene = this.#scene, ease = 1 - Math.exp(-16 * seconds);
    this.#drawnAt = now;
    if (!scene) return;

    this.#pen.clear(scene.walls[0].length, scene.walls.length);
    this.#floor(scene, ease);
    for (const gem of scene.gems) this.#gem(gem, now);
    const all = scene.sides.flatMap((side, i) => side.pieces.map((piece, j) => ({ side, piece, figure: this.#figures[i][j] })));
    for (const { side, piece, figure } of all) {
      // One that the fog has hidden turns up, and does not fly in.
      if (Math.hypot(piece.x - figure.x, piece.y - figure.y) > 3) Object.assign(figure, { x: piece.x, y: piece.y, trail: [] });
      const lean = piece.frozen ? 0 : LEAN * piece.stride;
      figure.x += (piece.x + (piece.next.x - piece.x) * lean - figure.x) * ease;
      figure.y += (piece.y + (piece.next.y - piece.y) * lean - figure.y) * ease;
      figure.trail = piece.ghost ? [] : [...figure.trail.slice(-16), { x: figure.x, y: figure.y }];
      this.#piece(side, piece, figure, now);
    }
    for (const { side, piece, figure } of all) this.#caption(side, piece, figure, scene);
    this.#bursts = this.#bursts.filter((burst) => (burst.age += seconds / BURST_SECONDS) < 1);
    for (const burst of this.#bursts) this.#burst(burst);
  }

  /** @param {Scene} scene @param {number} ease */
  #floor({ walls, sides }, ease) {
    const pen = this.#pen;
    walls.forEach((row, y) => [...row].forEach((_, x) => {
      const i = y * row.length + x, was = this.#light[i] ?? 0;
      this.#light[i] = was + (+sides.some((side) => side.sight[y]?.[x] === "o") - was) * ease;
      pen.ink("light", 0.14 + 0.86 * this.#light[i]).fillRect(x - 0.47, y - 0.47, 0.94, 0.94);
    }));
    const path = pen.ink("wall");
    walls.forEach((row, y) => [...row].forEach((c, x) => {
      if (c === "#") path.roundRect(x - 0.47, y - 0.47, row[x + 1] === "#" ? 1.94 : 0.94, walls[y + 1]?.[x] === "#" ? 1.94 : 0.94, 0.2);
    }));
    path.fill();
  }

  /** @param {import("./types.js").Gem} gem @param {number} now */
  #gem({ x, y, value }, now) {
    const radius = (value > 1 ? 0.42 : 0.28) * (1 + 0.07 * Math.sin(now / 260 + x));
    for (const [scale, alpha] of [[1.55, 0.16], [1, 1]]) {
      const path = this.#pen.ink(value > 1 ? "prize" : "gem", alpha), r = radius * scale;
      for (const [dx, dy] of [[0, -r], [0.78 * r, 0], [0, r], [-0.78 * r, 0]]) path.lineTo(x + dx, y + dy);
      path.fill();
    }
  }

  /** @param {Side} side @param {Piece} piece @param {Figure} figure @param {number} now */
  #piece({ team, it }, piece, figure, now) {
    const pen = this.#pen, path = pen.context, { x, y } = figure;
    if (piece.ghost) {
      pen.ink(team, 0.9, 0.1).arc(x, y, 0.36, 0, TURN);
      return pen.dotted();
    }
    if (piece.goal) {
      pen.ink(team, 0.6).moveTo(piece.goal.x, piece.goal.y);
      path.lineTo(x, y);
      pen.dotted();
    }
    pen.ink(piece.dashing ? "prize" : team, piece.dashing ? 0.7 : 0.3, 0.34);
    for (const point of figure.trail) path.lineTo(point.x, point.y);
    path.stroke();
    if (it) {
      pen.ink("text", piece.frozen ? 0.35 : 0.95);
      for (let i = 0; i < 20; i++) {
        const angle = i * TURN / 20 + (piece.frozen ? 0 : now / 400), r = i % 2 ? 0.45 : 0.64;
        path.lineTo(x + r * Math.cos(angle), y + r * Math.sin(angle));
      }
      path.fill();
    }
    if (piece.controller === "human") {
      pen.ink("prize", piece.charge < 1 ? 0.45 : 1, 0.09).arc(x, y, it ? 0.72 : 0.52, -TURN / 4, TURN * (piece.charge - 0.25));
      path.stroke();
    }
    pen.disc(team, figure, 0.38);
    const dx = piece.next.x - piece.x, dy = piece.next.y - piece.y, gaze = dx || dy ? Math.atan2(dy, dx) : TURN / 4;
    for (const turn of [-0.75, 0.75]) pen.disc("page", { x: x + 0.19 * Math.cos(gaze + turn), y: y + 0.19 * Math.sin(gaze + turn) }, 0.08);
  }

  /** Says who a piece is, and what it has just asked for. @param {Side} side @param {Piece} piece @param {Figure} figure @param {Scene} scene */
  #caption(side, piece, figure, { tick, gems }) {
    const asked = side.signals.filter((signal) => signal.from === piece.role && isOpen(signal)).at(-1);
    const spot = asked?.kind === "prize" ? gems.find((gem) => gem.value > 1) : asked?.kind === "meet" && asked;
    if (spot) {
      this.#pen.ink(side.team, 0.8).arc(spot.x, spot.y, 0.7 + 0.1 * Math.sin(tick / 2), 0, TURN);
      this.#pen.context.stroke();
    }
    const who = piece.controller === "human" ? "You" : piece.card ? "AI" : "Bot";
    if (asked && tick < asked.tick + BUBBLE_TICKS) this.#pen.label(`${who}: ${REQUESTS[asked.kind]}!`, figure, "text");
    else if (who !== "Bot" && !piece.ghost) this.#pen.label(who, figure, piece.card ? "ai" : side.team);
  }

  /** @param {Burst} burst */
  #burst({ x, y, points, team, age }) {
    const tag = points >= TAG_POINTS;
    this.#pen.ink(team, 1 - age, tag ? 0.16 : 0.07).arc(x, y, 0.4 + age * (tag ? 3.5 : 0.9), 0, TURN);
    this.#pen.context.stroke();
    this.#pen.label(`${tag ? "TAG " : ""}+${points}`, { x, y: y - 0.6 - age }, team, Math.min(1, 2 - 2 * age));
  }
}
