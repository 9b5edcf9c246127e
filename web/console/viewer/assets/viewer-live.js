// The View tab: one perspective of a match, as it is now.
import { follow } from "./stream.js";
import { count, element, say } from "./viewer-dom.js";
import { page, show } from "./viewer-stage.js";

let newest, before, frozen = false;

function draw() {
  if (!newest || frozen) return;
  show(newest, before);
  say("now", newest.to ? `Delivered to its ${newest.to} at tick ${count(newest.tick)}` : `Tick ${count(newest.tick)}`);
  element("freeze").hidden = false;
}

function take(sight) {
  for (const note of document.querySelectorAll("[data-state]")) note.hidden = note.dataset.state !== sight.state;
  // The seat has changed hands, or the match its worker.
  if (sight.state === "waiting") {
    newest = undefined;
    element("stage").hidden = element("now").hidden = true;
  }
  if (sight.state !== "shown") return;
  [before, newest] = [newest?.source === sight.source ? newest : undefined, sight];
  draw();
}

element("freeze").addEventListener("click", ({ currentTarget: button }) => {
  frozen = !frozen;
  button.textContent = frozen ? "Follow" : "Freeze";
  draw();
});

follow(() => page.url, { sight: take });
