// The map, distances round its walls, and turning a plan into intents. A cell is the number y * width + x.

let width = 0;
let fields = []; // by cell: the steps from it to every other
let sent = -1; // the cell of the last move order

// By cell: the open cells next to it. Empty until init.
export const neighbours = [];

export function init(map) {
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

export const cell = (p) => p.y * width + p.x;

// The steps from start to each cell, and -1 for a wall.
export function stepsFrom(start) {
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

export const canDash = (obs) => obs.mayDash && obs.you.dashIn === 0 && obs.you.frozen === 0;

// The intents for a plan {target, dash}. An order lasts, so a move is sent only when it is new.
export function orders(obs, { target, dash }) {
  const intents = [];
  if (target !== cell(obs.you) && (target !== sent || obs.you.order !== "walk")) {
    sent = target;
    intents.push({ kind: "move", x: target % width, y: Math.floor(target / width) });
  }
  if (dash && canDash(obs)) intents.push({ kind: "dash" });
  return intents;
}
