// A board is 64 letters, from a8 to h1, with "." for an empty square. Capitals are White.

export const WORTH = { p: 100, n: 310, b: 320, r: 500, q: 900, k: 10000, ".": 0 };

export const worth = (piece) => WORTH[piece.toLowerCase()];
export const isWhite = (piece) => piece >= "A" && piece <= "Z";
export const square = (name) => (8 - Number(name[1])) * 8 + name.charCodeAt(0) - 97;
export const read = (fen) => [...fen.split(" ")[0].replace(/\d/g, (n) => ".".repeat(n)).replaceAll("/", "")];

// The board after one of the observation's options.
export function after(board, { move, from, to, promotion }) {
  const next = board.slice(), start = square(from), end = square(to), piece = board[start];
  if (move.includes("x") && board[end] === ".") next[start - (start % 8) + (end % 8)] = "."; // en passant
  if (move.startsWith("O")) {
    const corner = end > start ? start + 3 : start - 4;
    next[(start + end) / 2] = board[corner];
    next[corner] = ".";
  }
  next[start] = ".";
  next[end] = !promotion ? piece : isWhite(piece) ? promotion.toUpperCase() : promotion;
  return next;
}

const LINES = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];
const JUMPS = [[1, 2], [2, 1], [-1, 2], [-2, 1], [1, -2], [2, -1], [-1, -2], [-2, -1]];

// The worth of each piece of one colour that attacks a square, cheapest first. Pins are not seen.
export function attackers(board, target, white) {
  const found = [], file = target % 8, row = target >> 3;
  const at = (x, y) => (x < 0 || x > 7 || y < 0 || y > 7 ? undefined : board[y * 8 + x]);
  for (const [dx, dy] of JUMPS) if (at(file + dx, row + dy) === (white ? "N" : "n")) found.push(WORTH.n);
  for (const [dx, dy] of LINES) {
    let steps = 1;
    while (at(file + dx * steps, row + dy * steps) === ".") steps++;
    const piece = at(file + dx * steps, row + dy * steps);
    if (!piece || isWhite(piece) !== white) continue;
    const kind = piece.toLowerCase(), near = kind === "k" || (kind === "p" && dx !== 0 && dy === (white ? 1 : -1));
    if (kind === "q" || kind === (dx && dy ? "b" : "r") || (steps === 1 && near)) found.push(WORTH[kind]);
  }
  return found.sort((a, b) => a - b);
}
