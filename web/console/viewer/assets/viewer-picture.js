// The studio's renderer, which is trusted with the data and nothing else. Of what it says, only a height and an error's text are used.
import { clip, element, say } from "./viewer-dom.js";

const LOAD_SECONDS = 30, DRAW_SECONDS = 10, MAX_HEIGHT = 1200;

// One scene is on its way at a time, and only the newest waits.
let frame, busy = true, waiting, watchdog, loads = 0;

function stop(why) {
  clearTimeout(watchdog);
  frame?.remove();
  frame = undefined;
  element("picture").hidden = true;
  say("renderer-error", `The renderer ${why}`);
}

function expectAnswer(seconds) {
  busy = true;
  watchdog = setTimeout(stop, seconds * 1000, `did not answer for ${seconds} s, and was stopped.`);
}

export function showPicture(scene) {
  waiting = scene;
  if (!frame || busy || !scene) return;
  waiting = undefined;
  expectAnswer(DRAW_SECONDS);
  // An opaque origin has no name to send to.
  frame.contentWindow.postMessage(scene, "*");
}

function hear({ source, data }) {
  if (!frame || source !== frame.contentWindow) return;
  if (typeof data?.error === "string") return stop(`failed: ${clip(data.error, 500)}`);
  if (Number.isFinite(data?.height)) frame.height = Math.min(Math.max(0, Math.ceil(data.height)), MAX_HEIGHT);
  if (typeof data?.drawn !== "boolean") return;
  element("picture").classList.toggle("blank", !data.drawn);
  clearTimeout(watchdog);
  busy = false;
  showPicture(waiting);
}

// The frame is made here, so that nothing it says comes before there is a listener.
if (element("picture")) {
  addEventListener("message", hear);
  frame = element("picture").querySelector("template").content.firstElementChild;
  frame.addEventListener("load", () => ++loads > 1 && stop("tried to leave its frame, and was stopped."));
  element("picture").prepend(frame);
  expectAnswer(LOAD_SECONDS);
}
