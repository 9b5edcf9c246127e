// A Tag policy in AssemblyScript, with its garbage collector.
import { log } from "./env";

const WIDTH = 25;
const CELLS = WIDTH * 15;
const FAR = 1000;

const walls = new StaticArray<bool>(CELLS);
let wasIt = false;
// The host reads a reply after think has returned, so a global keeps it from the collector.
let reply = new ArrayBuffer(0);

// The collector leaves this memory alone: take frees it.
export function alloc(length: i32): usize {
  return heap.alloc(length);
}

function take(input: usize, length: i32): string {
  const text = String.UTF8.decodeUnsafe(input, length);
  heap.free(input);
  return text;
}

export function init(input: usize, length: i32): void {
  const matchData = take(input, length);
  for (let i = 0, at = 0; i < matchData.length; i++) {
    const c = matchData.charAt(i);
    if (c === "#" || c === ".") walls[at++] = c === "#";
  }
}

export function think(input: usize, length: i32): u64 {
  const obs = take(input, length);
  const you = between(obs, '"you":{', "}");
  const rival = between(obs, '"rival":{', "}");
  const it = you.includes('"it":true');
  if (it !== wasIt) {
    const line = String.UTF8.encode(it ? "chasing" : "running");
    log(line, line.byteLength);
  }
  wasIt = it;

  const mine = stepsFrom(cell(you));
  const gem = it ? -1 : bestGem(between(obs, '"gems":[', "]"), mine, stepsFrom(cell(rival)));
  const intents = [gem < 0 ? '{"kind":"chase"}' : `{"kind":"move","x":${gem % WIDTH},"y":${gem / WIDTH}}`];
  const close = rival.includes('"visible":true') && integer(rival, '"frozen":') === 0 && mine[cell(rival)] <= 4;
  const ready = obs.includes('"mayDash":true') && integer(you, '"dashIn":') === 0 && integer(you, '"frozen":') === 0;
  if (close && ready) intents.push('{"kind":"dash"}');
  reply = String.UTF8.encode(`[${intents.join(",")}]`);
  return (u64(changetype<usize>(reply)) << 32) | u64(reply.byteLength);
}

// The input has passed its schema and has no spaces, so finding a key is enough to read it.
function between(json: string, key: string, end: string): string {
  const start = json.indexOf(key) + key.length;
  return json.slice(start, json.indexOf(end, start));
}

function integer(json: string, key: string): i32 {
  return i32.parse(json.slice(json.indexOf(key) + key.length));
}

function cell(json: string): i32 {
  return integer(json, '"y":') * WIDTH + integer(json, '"x":');
}

// A breadth-first search, which gives the steps from start to every cell.
function stepsFrom(start: i32): Int32Array {
  const steps = new Int32Array(CELLS).fill(FAR);
  const queue = [start];
  steps[start] = 0;
  for (let head = 0; head < queue.length; head++) {
    const here = queue[head];
    if (here % WIDTH > 0) visit(here, here - 1, steps, queue);
    if (here % WIDTH < WIDTH - 1) visit(here, here + 1, steps, queue);
    visit(here, here - WIDTH, steps, queue);
    visit(here, here + WIDTH, steps, queue);
  }
  return steps;
}

function visit(here: i32, next: i32, steps: Int32Array, queue: i32[]): void {
  if (next >= 0 && next < CELLS && !walls[next] && steps[next] === FAR) {
    steps[next] = steps[here] + 1;
    queue.push(next);
  }
}

// The cell of the best-paying gem that we reach before IT, or else of the least dangerous, or -1.
function bestGem(list: string, mine: Int32Array, theirs: Int32Array): i32 {
  const gems = list.split("{");
  let best = -1;
  let bestScore = -Infinity;
  for (let i = 1; i < gems.length; i++) {
    const at = cell(gems[i]);
    const lead = theirs[at] - mine[at];
    const score = lead > 0 ? f64(integer(gems[i], '"value":')) / f64(mine[at] + 2) : f64(lead);
    if (score > bestScore) {
      best = at;
      bestScore = score;
    }
  }
  return best;
}
