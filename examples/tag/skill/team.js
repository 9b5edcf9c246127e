// Playing with a mate: answers its signals, asks things of it, and leaves it the gems that it is nearer to.
import { cell, orders, stepsFrom } from "./maze.js";

const ASK_EVERY = 240; // ticks

let errand = null; // {id, kind, target, score}: the request that we are working on
let answered = []; // the board is a moment behind, and still shows these as new
let askedAt = 0;

const update = (id, update) => ({ kind: "signal_update", id, update });
const prize = (obs) => cell(obs.gems.reduce((a, b) => (b.value > a.value ? b : a)));

function end(how) {
  const { id } = errand;
  errand = null;
  return update(id, how);
}

// At most one signal intent. We run one errand at a time, and the newest request wins.
function talk(obs) {
  const open = (obs.signals?.inbox ?? []).filter((s) => s.state === "submitted" || s.state === "working");
  answered = answered.filter((id) => open.some((s) => s.id === id));
  if (errand && !answered.includes(errand.id)) errand = null;

  const fresh = open.find((s) => s.state === "submitted" && !answered.includes(s.id));
  if (fresh) {
    const target = fresh.kind === "meet" ? cell(fresh) : prize(obs);
    const able = fresh.kind === "hunt" ? obs.you.it : stepsFrom(cell(obs.you))[target] >= 0;
    if (able && errand) return end("fail");
    answered.push(fresh.id);
    if (able) errand = { id: fresh.id, kind: fresh.kind, target, score: obs.you.score };
    return update(fresh.id, able ? "ack" : "decline");
  }
  if (!errand) return ask(obs);
  if (errand.kind === "hunt" && !obs.you.it) return end(obs.you.score >= errand.score + 5 ? "done" : "fail");
  if (errand.kind !== "hunt" && cell(obs.you) === errand.target) return end("done");
  if (errand.kind === "prize" && prize(obs) !== errand.target) return end("fail");
}

// Leaves to the mate what the mate is much nearer to.
function ask(obs) {
  if (obs.tick < askedAt + ASK_EVERY || (obs.you.it && !obs.rival.visible)) return;
  const steps = stepsFrom(obs.you.it ? cell(obs.rival) : prize(obs));
  if (steps[cell(obs.mate)] + 4 > steps[cell(obs.you)]) return;
  askedAt = obs.tick;
  return { kind: "signal", signal: { kind: obs.you.it ? "hunt" : "prize", to: "team" } };
}

// The intents for plan(obs), which returns {target, dash}; or for the mate's request, unless IT is close.
export function together(obs, plan) {
  if (!obs.mate) return orders(obs, plan(obs));
  const said = talk(obs), mine = stepsFrom(cell(obs.you)), theirs = stepsFrom(cell(obs.mate));
  const gems = obs.gems.filter((gem) => mine[cell(gem)] <= theirs[cell(gem)]);
  const own = plan(obs.you.it || gems.length === 0 ? obs : { ...obs, gems });
  const cornered = !obs.you.it && obs.rival.visible && obs.rival.frozen === 0 && mine[cell(obs.rival)] <= 3;
  if (errand && !cornered) own.target = errand.kind === "hunt" ? cell(obs.rival) : errand.target;
  const intents = orders(obs, own);
  return said ? [said, ...intents].slice(0, 2) : intents; // a dash can wait a tick
}
