// Follows the game's stream, and wires up the page.
import { Arena } from "./arena.js";
import { element } from "./dom.js";
import { control } from "./input.js";
import { notice, showMatch, showResults } from "./panels.js";
import { play, send } from "./send.js";
import { showSignals } from "./signals.js";
import { youIn } from "./types.js";

const arena = new Arena(/** @type {HTMLCanvasElement} */ (element("arena")));
/** @type {import("./types.js").State} */
let state = { scene: null, results: [], lifted: false, seenAll: false };

element("start").onclick = () => send({ do: "start" });
element("take").onclick = () => send({ do: "take" });
element("hand-back").onclick = () => send({ do: "hand_back" });
element("fog").onclick = () => send({ do: "fog", lifted: !state.lifted });
for (const button of element("modes").children) button.addEventListener("click", () => send({ do: "mode", mode: button.getAttribute("data-mode") }));
element("arena").onclick = (event) => {
  if (state.scene && youIn(state.scene)) play({ kind: "move", ...arena.cellAt(event) });
};

function show() {
  const { scene } = state, you = scene ? youIn(scene) : undefined;
  showResults(state.results);
  showSignals(you);
  control(scene?.tick && !scene.sides.some((side) => side.pieces.some((piece) => piece.pause)) ? you : undefined, scene?.tick ?? 0);
  if (!scene) return notice("Waiting for a match");
  showMatch(state, scene, you);
  arena.show(scene);
}

function follow() {
  const stream = new EventSource("events");
  stream.onmessage = (event) => {
    state = JSON.parse(event.data);
    show();
  };
  stream.onerror = () => {
    notice("The game is not answering", "This page will carry on when it is back.");
    // A browser gives up for good on an error status, such as a proxy's while the game restarts.
    if (stream.readyState === EventSource.CLOSED) setTimeout(follow, 2000);
  };
}
follow();
