// Draws the arena. The game moves in whole cells; players and fog glide after it. All drawing is in cell units.

/**
 * @typedef {import("./watch.js").Scene} Scene
 * @typedef {import("./watch.js").Side} Side
 * @typedef {import("./watch.js").Point} Point
 * @typedef {Point & {trail: Point[], light: number[]}} Figure
 * @typedef {Point & {text: string, colour: string, age: number}} Burst
 */

const COLOURS = { red: "#ff6b6b", blue: "#5aa9ff", gem: "#7be8b4", prize: "#ffd166", floor: "#0e1422", wall: "#7482ab" };
const BURST_SECONDS = 0.9;

export class Arena {
  /** Whose fog to show: "red", "blue" or "both". */
  viewer = "both";
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Figure[]} */
  #figures = [];
  /** @type {Burst[]} */
  #bursts = [];
  #drawnAt = 0;
  #pen;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    requestAnimationFrame((now) => this.#frame(now));
  }

  /** @param {Scene} scene */
  show(scene) {
    const before = this.#scene;
    this.#scene = scene;
    if (!before || scene.tick < before.tick || scene.tick === 0) {
      this.#figures = scene.sides.map(({ x, y, sight }) => ({ x, y, trail: [], light: [...sight.join("")].map((c) => +(c === "o")) }));
      return;
    }
    scene.sides.forEach((side, i) => {
      const points = side.score - before.sides[i].score;
      const text = side.tags > before.sides[i].tags ? `TAG +${points}` : `+${points}`;
      if (points > 0) this.#bursts = [...this.#bursts.slice(-7), { x: side.x, y: side.y, text, colour: COLOURS[side.team], age: 0 }];
    });
  }

  /** @param {number} now */
  #frame(now) {
    requestAnimationFrame((next) => this.#frame(next));
    const seconds = (now - this.#drawnAt) / 1000, scene = this.#scene, pen = this.#pen;
    this.#drawnAt = now;
    if (!scene) return;

    const columns = scene.walls[0].length, rows = scene.walls.length;
    const size = Math.ceil(pen.canvas.clientWidth * devicePixelRatio / columns);
    if (pen.canvas.width !== size * columns) Object.assign(pen.canvas, { width: size * columns, height: size * rows });
    pen.setTransform(size, 0, 0, size, size / 2, size / 2);
    pen.lineCap = pen.lineJoin = "round";
    this.#ink(COLOURS.floor).fillRect(-1, -1, columns + 1, rows + 1);

    const ease = 1 - Math.exp(-11 * seconds);
    const viewer = scene.sides.find((side) => side.team === this.viewer);
    scene.sides.forEach((side, i) => this.#light(side, this.#figures[i], ease, !viewer || viewer === side));
    this.#walls(scene.walls);
    for (const gem of scene.gems) this.#gem(gem, now);
    scene.sides.forEach((side, i) => {
      const figure = this.#figures[i];
      figure.x += (side.x - figure.x) * ease;
      figure.y += (side.y - figure.y) * ease;
      figure.trail = [...figure.trail.slice(-24), { x: figure.x, y: figure.y }];
      if (!viewer || viewer === side) this.#goal(side, figure);
      if (!viewer || viewer.sight[side.y][side.x] === "o") this.#player(side, figure, now);
    });
    this.#bursts = this.#bursts.filter((burst) => (burst.age += seconds / BURST_SECONDS) < 1);
    for (const burst of this.#bursts) this.#burst(burst, columns);
  }

  /** Starts a path in a colour. @param {string} colour */
  #ink(colour, alpha = 1, lineWidth = 0.07) {
    Object.assign(this.#pen, { fillStyle: colour, strokeStyle: colour, globalAlpha: alpha, lineWidth }).beginPath();
    return this.#pen;
  }

  /** @param {Side} side @param {Figure} figure @param {number} ease @param {boolean} shown */
  #light(side, figure, ease, shown) {
    const columns = side.sight[0].length;
    figure.light = figure.light.map((was, i) => {
      const x = i % columns, y = Math.floor(i / columns);
      const light = was + (+(shown && side.sight[y][x] === "o") - was) * ease;
      const glow = Math.max(0.1, 0.3 - 0.03 * Math.hypot(x - figure.x, y - figure.y));
      this.#ink(COLOURS[side.team], 0.018 + light * glow).fillRect(x - 0.47, y - 0.47, 0.94, 0.94);
      return light;
    });
  }

  /** @param {string[]} walls */
  #walls(walls) {
    const pen = this.#ink(COLOURS.wall);
    walls.forEach((row, y) => [...row].forEach((c, x) => {
      if (c === "#") pen.roundRect(x - 0.47, y - 0.47, row[x + 1] === "#" ? 1.94 : 0.94, walls[y + 1]?.[x] === "#" ? 1.94 : 0.94, 0.2);
    }));
    pen.fill();
  }

  /** @param {import("./watch.js").Gem} gem @param {number} now */
  #gem({ x, y, value }, now) {
    const radius = (value > 1 ? 0.4 : 0.25) * (1 + 0.07 * Math.sin(now / 260 + x));
    for (const [scale, alpha] of [[1.55, 0.16], [1, 1]]) {
      const pen = this.#ink(value > 1 ? COLOURS.prize : COLOURS.gem, alpha), r = radius * scale;
      for (const [dx, dy] of [[0, -r], [0.78 * r, 0], [0, r], [-0.78 * r, 0]]) pen.lineTo(x + dx, y + dy);
      pen.fill();
    }
  }

  /** @param {Side} side @param {Figure} figure */
  #goal({ goal, team }, figure) {
    if (!goal) return;
    const pen = this.#ink(COLOURS[team], 0.5, 0.05);
    pen.setLineDash([0.05, 0.2]);
    pen.moveTo(goal.x, goal.y);
    pen.lineTo(figure.x, figure.y);
    pen.stroke();
    pen.setLineDash([]);
  }

  /** @param {Side} side @param {Figure} figure @param {number} now */
  #player(side, { x, y, trail }, now) {
    const pen = this.#ink(side.dashing ? "#fff" : COLOURS[side.team], side.dashing ? 0.5 : 0.3, 0.34);
    for (const point of trail) pen.lineTo(point.x, point.y);
    pen.stroke();
    if (side.it) {
      this.#ink(side.frozen ? "#bfe9ff" : "#fff", side.frozen ? 0.5 : 0.95);
      for (let i = 0; i < 20; i++) {
        const angle = i * Math.PI / 10 + (side.frozen ? 0 : now / 400), r = i % 2 ? 0.45 : 0.64;
        pen.lineTo(x + r * Math.cos(angle), y + r * Math.sin(angle));
      }
      pen.fill();
    }
    this.#ink(COLOURS[side.team]).arc(x, y, 0.38, 0, 2 * Math.PI);
    pen.fill();
    const gaze = side.goal ? Math.atan2(side.goal.y - y, side.goal.x - x) : Math.PI / 2;
    for (const turn of [-0.75, 0.75]) {
      this.#ink(COLOURS.floor).arc(x + 0.19 * Math.cos(gaze + turn), y + 0.19 * Math.sin(gaze + turn), 0.07, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  /** @param {Burst} burst @param {number} columns */
  #burst({ x, y, text, colour, age }, columns) {
    const pen = this.#ink(colour, 1 - age);
    pen.arc(x, y, 0.4 + age * (text.length > 3 ? 3 : 0.9), 0, 2 * Math.PI);
    pen.stroke();
    // Browsers lay out fonts under a pixel badly, so the text is drawn large and scaled down.
    pen.save();
    pen.translate(Math.min(Math.max(x, 1), columns - 2), Math.max(y - 0.7 - age, 0.3));
    pen.scale(0.04, 0.04);
    Object.assign(pen, { font: "bold 18px system-ui, sans-serif", textAlign: "center", fillStyle: "#fff" }).fillText(text, 0, 0);
    pen.restore();
  }
}
