// Plans for each side of the chase. Each returns {target, dash}, for orders in maze.js.
import { cell, neighbours, stepsFrom } from "./maze.js";

// How many steps of lead over IT a gem must leave, by the owner's directive.
const MARGIN = { greedy: 1, balanced: 3, cautious: 5 };
const TICKS_PER_STEP = 4;

// The gem that starts the best-paying pair, among those allowed.
export function bestGem(from, gems, allowed) {
  let best = -1, bestRate = 0;
  for (const first of gems) {
    const steps = stepsFrom(cell(first));
    if (!allowed(cell(first), steps[from])) continue;
    for (const second of gems) {
      const rate = second === first
        ? first.value / (steps[from] + 4)
        : (first.value + second.value) / (1.3 * steps[from] + steps[cell(second)] + 4);
      if (rate > bestRate) [best, bestRate] = [cell(first), rate];
    }
  }
  return best;
}

// The cell that keeps us out of IT's reach for longest.
function escape(me, threat) {
  const mine = stepsFrom(me);
  let best = me, bestScore = -Infinity;
  for (let c = 0; c < mine.length; c++) {
    if (mine[c] < 1 || threat[c] - mine[c] < Math.min(threat[me], 3)) continue;
    const score = Math.min(threat[c], 14) - 0.2 * mine[c] + neighbours[c].length;
    if (score > bestScore) [best, bestScore] = [c, score];
  }
  return best;
}

// Running: takes the best gem that leaves margin steps of lead over IT, and otherwise flees.
export function run(obs, margin = MARGIN[obs.style]) {
  const me = cell(obs.you), threat = stepsFrom(cell(obs.rival));
  const headStart = obs.rival.frozen / TICKS_PER_STEP;
  const gap = threat[me] + headStart;
  const stale = obs.tick - obs.rival.seenAt > 30 + 2 * obs.rival.frozen;
  const safe = (c, steps) =>
    stale || threat[c] + headStart - steps > margin || obs.swapIn < TICKS_PER_STEP * (gap - 1) / 2;
  const gem = bestGem(me, obs.gems, safe);
  return { target: gem >= 0 ? gem : escape(me, threat), dash: obs.rival.visible && gap <= 3 };
}

// Running: takes no gem, and keeps away from IT.
export function flee(obs) {
  return { ...run(obs), target: escape(cell(obs.you), stepsFrom(cell(obs.rival))) };
}

// IT: cuts the runner off.
export function hunt(obs) {
  const me = cell(obs.you), rival = cell(obs.rival);
  const gap = stepsFrom(rival)[me];
  if (obs.rival.visible && gap <= 5) return { target: rival, dash: gap <= 4 };

  // Follow the runner's likely tour of the gems to the first one that we can reach in time.
  let at = rival, lead = -(obs.tick - obs.rival.seenAt + obs.you.frozen) / TICKS_PER_STEP, gems = obs.gems;
  for (let leg = 0; leg < 3; leg++) {
    const next = bestGem(at, gems, () => true);
    const steps = stepsFrom(next);
    lead += steps[at];
    if (steps[me] <= lead + 2) return { target: obs.rival.visible && steps[me] < 2 ? rival : next, dash: false };
    at = next;
    gems = gems.filter((gem) => cell(gem) !== next);
  }
  return { target: me === rival ? at : rival, dash: false };
}

// IT: stands on the richest gem, and goes for a runner that comes within reach steps.
export function guard(obs, reach) {
  if (obs.rival.visible && stepsFrom(cell(obs.rival))[cell(obs.you)] <= reach) return hunt(obs);
  return { target: cell(obs.gems.reduce((a, b) => (b.value > a.value ? b : a))), dash: false };
}
