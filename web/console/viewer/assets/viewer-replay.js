// The Replay tab: the slider, the keys and playing.
import { clip, count, element, fill, make, say } from "./viewer-dom.js";
import { Reel } from "./viewer-reel.js";
import { page, show } from "./viewer-stage.js";

const LEAP = 10, MAX_ENTRIES = 200, MAX_VALUE = 400;
// Browsers refuse a page that rewrites its address too often.
const ADDRESS_MS = 250;

const slider = element("slider"), field = element("tick"), playButton = element("play");
const load = (from, to) => fetch(`${page.url}&from=${from}&to=${to}`);
const reel = new Reel({ first: Number(slider.min), last: Number(slider.max) }, load, draw);
let tick, drawn, playing, addressing;

function entryRow({ team, role, kind, value, source, refused }) {
  const badges = [make("span", "badge", kind === "intent" ? source : kind)];
  if (refused !== undefined) badges.push(make("span", "badge bad", refused ? `refused: ${refused}` : "refused"));
  const who = make("strong", "", [team, role].filter(Boolean).join("/") || "match");
  return make("li", "", make("div", "cluster", who, ...badges), make("code", "", clip(JSON.stringify(value), MAX_VALUE)));
}

function draw() {
  const ready = reel.has(tick), stuck = !ready && tick >= reel.problem?.from;
  say("problem-text", reel.problem?.text ?? "");
  element("trouble").hidden = !reel.problem;
  element("stage").ariaBusy = String(!ready && !stuck);
  element("loading").hidden = ready || stuck || !element("stage").hidden;
  if (stuck) {
    pause();
    element("stage").hidden = true;
    drawn = undefined;
  }
  if (!ready || drawn === reel.get(tick)) return;
  drawn = reel.get(tick);
  show(drawn, tick > reel.first ? reel.get(tick - 1) : undefined);
  const rows = drawn.entries.slice(0, MAX_ENTRIES).map(entryRow), more = drawn.entries.length - rows.length + (drawn.omitted ?? 0);
  if (more > 0) rows.push(make("li", "muted", `and ${count(more)} more`));
  say("entries-title", `Intents at tick ${count(tick)}`);
  fill("entries", rows.length > 0 ? rows : [make("li", "muted none", "None.")]);
}

function atTick(address) {
  const url = new URL(address);
  url.searchParams.set("tick", tick);
  return url;
}

function go(to) {
  tick = Math.min(Math.max(Math.round(to) || 0, reel.first), reel.last);
  slider.value = tick;
  if (document.activeElement !== field) field.value = tick;
  for (const link of document.querySelectorAll("#viewer a[data-keeps-tick]")) link.href = atTick(link.href);
  addressing ??= setTimeout(() => {
    addressing = undefined;
    history.replaceState(null, "", atTick(location.href));
  }, ADDRESS_MS);
  void reel.want(tick);
  draw();
}

function pause() {
  cancelAnimationFrame(playing);
  playing = undefined;
  playButton.textContent = "Play";
}

function play() {
  if (tick === reel.last) go(reel.first);
  playButton.textContent = "Pause";
  let owed = 0, before;
  playing = requestAnimationFrame(function frame(now) {
    playing = requestAnimationFrame(frame);
    // Time stands still while a tick is on its way, or the tab is hidden.
    if (reel.has(tick)) owed += (Math.min(now - (before ?? now), 250) / 1000) * element("speed").value;
    before = now;
    if (owed >= 1) go(tick + Math.floor(owed));
    owed %= 1;
    if (tick === reel.last) pause();
  });
}

function seek(to) {
  pause();
  go(to);
}

const toggle = () => (playing ? pause() : play());
const moves = { Home: () => reel.first, ArrowLeft: (by) => tick - by, ArrowRight: (by) => tick + by, End: () => reel.last };

for (const button of document.querySelectorAll("[data-key]")) button.addEventListener("click", (event) => seek(moves[button.dataset.key](event.shiftKey ? LEAP : 1)));
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("select, textarea, dialog, input:not(#slider)")) return;
  if (Object.hasOwn(moves, event.key)) seek(moves[event.key](event.shiftKey ? LEAP : 1));
  else if (event.key === " " && !event.target.closest("button, summary")) toggle();
  else return;
  event.preventDefault();
});
playButton.addEventListener("click", toggle);
slider.addEventListener("input", () => seek(slider.valueAsNumber));
field.addEventListener("change", () => {
  seek(field.valueAsNumber);
  field.value = tick;
});
element("retry").addEventListener("click", () => {
  reel.retry();
  go(tick);
});

// The frame keeps an open match's bounds fresh.
addEventListener("updated", () => {
  const first = Number(element("last").dataset.first), last = Number(element("last").dataset.last);
  if (first === reel.first && last === reel.last) return;
  reel.bound({ first, last });
  for (const input of [slider, field]) Object.assign(input, { min: first, max: last });
  go(tick);
});
go(slider.valueAsNumber);
