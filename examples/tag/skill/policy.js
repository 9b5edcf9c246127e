// Made from maze.js and tactics.js: a policy as one plain script.

// The map, distances round its walls, and turning a plan into intents. A cell is the number y * width + x.

let width = 0;
let fields = []; // by cell: the steps from it to every other
let sent = -1; // the cell of the last move order

// By cell: the open cells next to it. Empty until init.
const neighbours = [];

function init(map) {
  if (!map) return; // `seatline policy try` without --match-data
  width = map.width;
  fields = [];
  const open = (x, y) => y >= 0 && y < map.height && map.rows[y][x] === ".";
  for (let y = 0; y < map.height; y++) {
    for (let x = 0; x < width; x++) {
      const around = [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]];
      neighbours[y * width + x] = around.filter(([a, b]) => open(a, b)).map(([a, b]) => b * width + a);
    }
  }
}

const cell = (p) => p.y * width + p.x;

// The steps from start to each cell, and -1 for a wall.
function stepsFrom(start) {
  if (fields[start]) return fields[start];
  const steps = new Int16Array(neighbours.length).fill(-1);
  const queue = [start];
  steps[start] = 0;
  for (let i = 0; i < queue.length; i++) {
    const here = queue[i], around = neighbours[here];
    for (let j = 0; j < around.length; j++) {
      if (steps[around[j]] < 0) {
        steps[around[j]] = steps[here] + 1;
        queue.push(around[j]);
      }
    }
  }
  return (fields[start] = steps);
}

const canDash = (obs) => obs.mayDash && obs.you.dashIn === 0 && obs.you.frozen === 0;

// The intents for a plan {target, dash}. An order lasts, so a move is sent only when it is new.
function orders(obs, { target, dash }) {
  const intents = [];
  if (target !== cell(obs.you) && (target !== sent || obs.you.order !== "walk")) {
    sent = target;
    intents.push({ kind: "move", x: target % width, y: Math.floor(target / width) });
  }
  if (dash && canDash(obs)) intents.push({ kind: "dash" });
  return intents;
}

// Plans for each side of the chase. Each returns {target, dash}, for orders in maze.js.

// How many steps of lead over IT a gem must leave, by the owner's directive.
const MARGIN = { greedy: 1, balanced: 3, cautious: 5 };
const TICKS_PER_STEP = 4;

// The gem that starts the best-paying pair, among those allowed.
function bestGem(from, gems, allowed) {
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
function run(obs, margin = MARGIN[obs.style]) {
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
function flee(obs) {
  return { ...run(obs), target: escape(cell(obs.you), stepsFrom(cell(obs.rival))) };
}

// IT: cuts the runner off.
function hunt(obs) {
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
function guard(obs, reach) {
  if (obs.rival.visible && stepsFrom(cell(obs.rival))[cell(obs.you)] <= reach) return hunt(obs);
  return { target: cell(obs.gems.reduce((a, b) => (b.value > a.value ? b : a))), dash: false };
}

function think(obs) {
  // With no map there is nothing to plan on, but the game still finds the way to a gem.
  if (!width) return [obs.you.it ? { kind: "chase" } : { kind: "move", x: obs.gems[0].x, y: obs.gems[0].y }];
  return orders(obs, obs.you.it ? hunt(obs) : run(obs));
}
