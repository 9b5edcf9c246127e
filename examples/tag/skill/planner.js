// A starter that plans on the map, works with a mate, and that policy_direct steers in mid-match.
import { init } from "./maze.js";
import { flee, guard, hunt, run } from "./tactics.js";
import { together } from "./team.js";

export const knobs = {
  type: "object",
  additionalProperties: false,
  properties: {
    margin: { type: "integer", minimum: 0, maximum: 10, description: "Steps of lead over IT that a gem must leave; by obs.style if left out." },
  },
};

const steps = (doc) => ({ t: "opt", item: { t: "int", min: 0, max: 10, doc } });

const modes = {
  play: { doc: "Take the safe gems; as IT, cut the runner off.", params: { margin: steps("As the knob.") } },
  evade: { doc: "Take no gems, and keep away from IT: for a lead near the end." },
  guard: { doc: "As IT, stand on the 3-point gem.", params: { reach: steps("Go for a runner this near; 5 by default.") } },
};

export function createPolicy({ margin } = {}) {
  function plan(obs, { mode, params }) {
    if (obs.you.it) return mode === "guard" ? guard(obs, params.reach ?? 5) : hunt(obs);
    return mode === "evade" ? flee(obs) : run(obs, params.margin ?? margin);
  }
  return {
    init,
    modes,
    defaultDirective: { mode: "play" },
    think: (obs, directive = { mode: "play", params: {} }) => together(obs, (seen) => plan(seen, directive)),
  };
}
