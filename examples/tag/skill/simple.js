// A starter with no map. Running, it goes for the gem that looks best as the crow flies; as IT, it chases.
import { canDash } from "./maze.js";

const DASH_WITHIN = 4;

export const knobs = {
  type: "object",
  additionalProperties: false,
  properties: {
    dashWithin: { type: "integer", minimum: 0, maximum: 12, default: DASH_WITHIN, description: "Dash at this distance from the rival; 0 never." },
  },
};

const span = (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);

export function createPolicy({ dashWithin = DASH_WITHIN } = {}) {
  let goal;
  function order({ you, gems }) {
    if (you.it) return you.order === "chase" ? [] : [{ kind: "chase" }];
    const worth = (gem) => gem.value / (span(you, gem) + 2);
    const best = gems.reduce((a, b) => (worth(b) > worth(a) ? b : a));
    if (you.order === "walk" && goal && span(goal, best) === 0) return [];
    goal = best;
    return [{ kind: "move", x: best.x, y: best.y }];
  }
  return {
    think(obs) {
      const near = dashWithin > 0 && obs.rival.visible && obs.rival.frozen === 0 && span(obs.you, obs.rival) <= dashWithin;
      return near && canDash(obs) ? [...order(obs), { kind: "dash" }] : order(obs);
    },
  };
}
