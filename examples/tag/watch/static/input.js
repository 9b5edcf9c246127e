// Turns keys, and the buttons that stand for them, into intents.
import { answer, ask } from "./signals.js";
import { play } from "./send.js";

/** @type {Record<string, number[]>} */
const DIRECTIONS = {
  ArrowUp: [0, -1], KeyW: [0, -1], ArrowDown: [0, 1], KeyS: [0, 1], ArrowLeft: [-1, 0], KeyA: [-1, 0], ArrowRight: [1, 0], KeyD: [1, 0],
};
/** @type {Record<string, (you: import("./types.js").You) => void>} */
const ACTIONS = {
  Space: () => play({ kind: "dash" }),
  Digit1: (you) => ask(you, { kind: "meet", x: you.piece.x, y: you.piece.y }),
  Digit2: (you) => ask(you, { kind: "prize" }),
  Digit3: (you) => ask(you, { kind: "hunt" }),
  KeyY: (you) => answer(you, true),
  KeyN: (you) => answer(you, false),
};
// A step takes up to this long, and a tap is shorter.
const STEP_TICKS = 6;

/** @type {import("./types.js").You | undefined} */
let you;
/** The last key that was pressed, and where the piece stood then. */
let pressed = { x: -1, y: -1, tick: 0 };
let tick = 0, heading = "0,0";
/** @type {Set<string>} */
const held = new Set();

function steer(always = false) {
  if (!you) return;
  const [dx, dy] = [0, 1].map((axis) => [...held].reduce((last, key) => DIRECTIONS[key][axis] || last, 0));
  const stepping = held.size === 0 && you.piece.x === pressed.x && you.piece.y === pressed.y && tick < pressed.tick + STEP_TICKS;
  if (stepping || (heading === `${dx},${dy}` && !always)) return;
  heading = `${dx},${dy}`;
  play({ kind: "steer", dx, dy });
}

/** Returns whether the key is the game's. @param {string} key */
function press(key, repeated = false) {
  if (!you || !(key in DIRECTIONS || key in ACTIONS)) return false;
  if (repeated) return true;
  if (key in ACTIONS) ACTIONS[key](you);
  else {
    held.add(key);
    pressed = { x: you.piece.x, y: you.piece.y, tick };
    steer(true);
  }
  return true;
}

/** @param {string[]} keys */
function release(...keys) {
  for (const key of keys) held.delete(key);
  steer();
}

/** Follows the human's piece while it can move. A key that is down when it first can, counts. @param {typeof you} now @param {number} at */
export function control(now, at) {
  if (now?.piece.role !== you?.piece.role || at < tick) [heading, pressed] = ["0,0", { x: -1, y: -1, tick: 0 }];
  [you, tick] = [now, at];
  steer();
}

/** @param {Event} event */
const buttonOf = (event) => /** @type {HTMLElement} */ (event.target).closest("button");

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || (event.code === "Space" && buttonOf(event))) return;
  if (press(event.code, event.repeat)) event.preventDefault();
  else if (event.code in DIRECTIONS) held.add(event.code);
});
addEventListener("keyup", (event) => release(event.code));
addEventListener("blur", () => release(...held));
addEventListener("pointerdown", (event) => {
  const button = buttonOf(event), key = button?.dataset.key;
  if (!key || !press(key)) return;
  button.setPointerCapture(event.pointerId);
  button.addEventListener("lostpointercapture", () => release(key), { once: true });
});
addEventListener("click", (event) => {
  const button = buttonOf(event), key = button?.dataset.key;
  if (event.detail > 0) button?.blur(); // or Space would press it again
  else if (key && press(key)) release(key);
});
