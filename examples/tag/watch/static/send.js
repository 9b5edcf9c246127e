// Commands go one at a time, so that a key's release never overtakes its press.
import { write } from "./dom.js";

let queue = Promise.resolve(), fading = 0;

/** @param {string} text */
function toast(text) {
  write("toast", text.charAt(0).toUpperCase() + text.slice(1).trim());
  clearTimeout(fading);
  fading = setTimeout(() => write("toast", ""), 4000);
}

/** @param {object} command @param {boolean} [quiet] Say nothing if the game refuses it, as it does a step into a wall. */
export function send(command, quiet) {
  queue = queue.then(async () => {
    const answer = await fetch("do", { method: "POST", body: JSON.stringify(command) });
    if (!answer.ok && !(quiet && answer.status === 422)) toast(await answer.text());
  }).catch(() => toast("The game is not answering"));
}

/** @param {object} intent */
export const play = (intent) => send({ do: "play", intent }, true);
