// Shapes on the arena's canvas, in cell units and in the style sheet's colours.

/** @typedef {import("./types.js").Point} Point */

export const TURN = 2 * Math.PI;

export class Pen {
  /** @type {Record<string, string>} */
  #colours = {};

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.columns = 1;
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => (this.#colours = {}));
  }

  /** @param {number} columns @param {number} rows */
  clear(columns, rows) {
    const { context } = this, size = Math.ceil(context.canvas.clientWidth * devicePixelRatio / columns);
    if (context.canvas.width !== size * columns) Object.assign(context.canvas, { width: size * columns, height: size * rows });
    context.setTransform(size, 0, 0, size, size / 2, size / 2);
    context.lineCap = context.lineJoin = "round";
    this.columns = columns;
    this.ink("floor").fillRect(-1, -1, columns + 1, rows + 1);
  }

  /** Starts a path. @param {string} name The name of a CSS variable. */
  ink(name, alpha = 1, lineWidth = 0.07) {
    const colour = (this.#colours[name] ??= getComputedStyle(document.body).getPropertyValue(`--${name}`));
    Object.assign(this.context, { fillStyle: colour, strokeStyle: colour, globalAlpha: alpha, lineWidth }).beginPath();
    return this.context;
  }

  /** @param {string} colour @param {Point} at @param {number} radius */
  disc(colour, { x, y }, radius) {
    this.ink(colour).arc(x, y, radius, 0, TURN);
    this.context.fill();
  }

  /** Strokes the path in dots. */
  dotted() {
    this.context.setLineDash([0.05, 0.18]);
    this.context.stroke();
    this.context.setLineDash([]);
  }

  /** A pill of text above a cell, or below one in the top rows. @param {string} text @param {Point} at @param {string} colour */
  label(text, { x, y }, colour, alpha = 1) {
    // Browsers lay out fonts under a pixel badly, so the text is drawn large and scaled down.
    const context = this.ink(colour, alpha), scale = Math.max(0.032, 0.8 * this.columns / context.canvas.clientWidth);
    Object.assign(context, { font: "bold 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    const half = context.measureText(text).width / 2 + 5, edge = half * scale - 0.45, lift = 0.62 + 9 * scale;
    context.save();
    context.translate(Math.min(Math.max(x, edge), this.columns - 1 - edge), y < lift ? y + lift : y - lift);
    context.scale(scale, scale);
    context.roundRect(-half, -8, 2 * half, 16, 6);
    context.fill();
    this.ink("page", alpha).fillText(text, 0, 1);
    context.restore();
  }
}
