/** @import { Intent, MatchData, Observation } from "../../types" */
/** @typedef {{ people: number, walls: number, tower: boolean, lookAhead: number }} Knobs */
/** @typedef {keyof Observation["buildings"]} Building */

export const knobs = {
  type: "object",
  additionalProperties: false,
  properties: {
    people: { type: "integer", minimum: 12, maximum: 64, default: 36, description: "Build houses for this many." },
    walls: { type: "integer", minimum: 0, maximum: 10, default: 4, description: "Build one every 25 days, up to this many." },
    tower: { type: "boolean", default: false, description: "Build the tower in the second year." },
    lookAhead: { type: "integer", minimum: 1, maximum: 3, default: 2, description: "Projects to keep queued, so that the steward can gather ahead." },
  },
};

/** @param {Knobs} k */
export function createPolicy(k) {
  /** @type {MatchData} */
  let rules;

  /** How many of each building should stand by now, the most urgent first. @param {Observation} obs @returns {[Building, number][]} */
  function wanted(obs) {
    const { focus } = obs.orders;
    const people = Math.min(obs.people + 3, k.people + (focus === "growth" ? 8 : 0));
    const winterFood = obs.winterIn < 35 ? obs.people * rules.seasonDays * 1.1 : 0;
    return [
      ["farm", Math.ceil((obs.people * 0.55) / rules.plotsPerFarm)],
      ["granary", obs.buildings.granary + (winterFood > obs.foodRoom && obs.winterIn > 5 ? 1 : 0)],
      ["house", Math.ceil(people / rules.bedsPerHouse)],
      ["wall", Math.min(k.walls + (focus === "safety" ? 2 : 0), Math.floor(obs.day / 25))],
      ["tower", k.tower && obs.day >= 4 * rules.seasonDays ? 1 : 0],
      ["beacon", Infinity],
    ];
  }

  return {
    /** @param {MatchData} matchData */
    init(matchData) {
      rules = matchData;
    },

    /** @param {Observation} obs @returns {Intent[]} */
    think(obs) {
      const planned = { ...obs.buildings };
      for (const project of obs.queue) planned[project.building]++;
      const next = wanted(obs).find(([building, count]) => planned[building] < Math.min(count, rules.buildings[building].limit));
      if (!next) return [];
      const [building] = next;
      if (building === "beacon") return obs.queue.length < k.lookAhead ? [{ kind: "build", building }] : [];
      // A stage takes weeks, so everything else goes ahead of it.
      return obs.queue.length < 4 ? [{ kind: "build", building, first: obs.queue.some((p) => p.building === "beacon") }] : [];
    },
  };
}
