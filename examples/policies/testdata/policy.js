// The examples' strategy in JavaScript. The suite holds each of them to its intents, and measures them against it.
const WIDTH = 25, CELLS = WIDTH * 15, FAR = 1000;
const walls = new Uint8Array(CELLS);
let wasIt = false;

function init(matchData) {
  matchData?.rows.forEach((row, y) => [...row].forEach((c, x) => (walls[y * WIDTH + x] = c === "#")));
}

const cell = ({ x, y }) => y * WIDTH + x;

function stepsFrom(start) {
  const steps = new Int16Array(CELLS).fill(FAR), queue = [start];
  steps[start] = 0;
  for (let head = 0; head < queue.length; head++) {
    const here = queue[head], x = here % WIDTH;
    for (const next of [x > 0 ? here - 1 : -1, x < WIDTH - 1 ? here + 1 : -1, here - WIDTH, here + WIDTH]) {
      if (next >= 0 && next < CELLS && !walls[next] && steps[next] === FAR) {
        steps[next] = steps[here] + 1;
        queue.push(next);
      }
    }
  }
  return steps;
}

function bestGem(gems, mine, theirs) {
  let best, bestScore = -Infinity;
  for (const gem of gems) {
    const at = cell(gem), lead = theirs[at] - mine[at];
    const score = lead > 0 ? gem.value / (mine[at] + 2) : lead;
    if (score > bestScore) [best, bestScore] = [gem, score];
  }
  return best;
}

function think({ you, rival, gems, mayDash }) {
  if (you.it !== wasIt) log(you.it ? "chasing" : "running");
  wasIt = you.it;
  const mine = stepsFrom(cell(you));
  const gem = you.it ? undefined : bestGem(gems, mine, stepsFrom(cell(rival)));
  const intents = [gem ? { kind: "move", x: gem.x, y: gem.y } : { kind: "chase" }];
  const close = rival.visible && rival.frozen === 0 && mine[cell(rival)] <= 4;
  if (close && mayDash && you.dashIn === 0 && you.frozen === 0) intents.push({ kind: "dash" });
  return intents;
}
