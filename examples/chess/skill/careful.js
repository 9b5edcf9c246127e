// A starter that scores each move by what it takes, less the most that the reply could take.
import { after, attackers, isWhite, read, square, worth } from "./board.js";

export const detail = ["squares"];

export const knobs = {
  type: "object",
  additionalProperties: false,
  properties: {
    boldness: { type: "integer", minimum: 0, maximum: 10, description: "How much it likes checks, and pieces near the other king; by obs.style if left out." },
  },
};

const BOLDNESS = { solid: 1, balanced: 3, attacking: 6 };

const apart = (a, b) => Math.abs((a % 8) - (b % 8)) + Math.abs((a >> 3) - (b >> 3));

// The most that one side stands to lose to a single capture.
function atRisk(board, white) {
  let most = 0;
  board.forEach((piece, at) => {
    if (piece === "." || piece.toLowerCase() === "k" || isWhite(piece) !== white || worth(piece) <= most) return;
    const [cheapest] = attackers(board, at, !white);
    if (cheapest) most = Math.max(most, worth(piece) - (attackers(board, at, white).length > 0 ? cheapest : 0));
  });
  return most;
}

// Whether the other king has a square to go to. A lone king that has none, and is not in check, is stalemated.
function canFlee(board, king, white) {
  const lifted = board.with(king, ".");
  return board.some((_, at) => at !== king && Math.abs((at % 8) - (king % 8)) < 2 && Math.abs((at >> 3) - (king >> 3)) < 2 &&
    attackers(lifted, at, white).length === 0);
}

export function createPolicy({ boldness } = {}) {
  const made = new Set(); // the boards that its moves have made, since a third time is a draw
  return (obs) => {
    if (!obs.options) return [];
    const white = obs.you === "white", board = read(obs.fen), king = board.indexOf(white ? "k" : "K");
    const bold = boldness ?? BOLDNESS[obs.style];
    const theirs = board.filter((piece) => piece !== "." && isWhite(piece) !== white).length;
    let best;
    for (const option of obs.options) {
      const { move, promotion } = option, from = square(option.from), to = square(option.to);
      if (move.endsWith("#")) return [{ kind: "move", move }];
      const next = after(board, option), kind = board[from].toLowerCase(), check = move.endsWith("+");
      let score = worth(board[to]) + (promotion ? worth(promotion) : 0) - atRisk(next, white) + 8 * Math.random();
      if (kind === "k" && theirs > 6) score += move.startsWith("O") ? 40 : -40;
      else score += bold * (apart(from, king) - apart(to, king) + (check ? 2 : 0));
      if (kind === "p" && theirs <= 6) score += 30;
      if (made.has(next.join(""))) score -= 80;
      if (theirs <= 3 && !check && !canFlee(next, king, white)) score -= 2000;
      if (!best || score > best.score) best = { score, move, next };
    }
    made.add(best.next.join(""));
    return [{ kind: "move", move: best.move }];
  };
}
