/** @import { Intent, MatchData, Observation } from "../../types" */
/** @typedef {{ margin: number, musterDays: number, standing: number, scout: boolean }} Knobs */

export const knobs = {
  type: "object",
  additionalProperties: false,
  properties: {
    margin: { type: "number", minimum: 0.5, maximum: 2, default: 1.1, description: "Defence to aim for, as a multiple of the raid's highest possible strength." },
    musterDays: { type: "integer", minimum: 1, maximum: 12, default: 6, description: "Muster this many days before a sighted raid. Longer drill needs fewer guards, but keeps them from work." },
    standing: { type: "integer", minimum: 0, maximum: 20, default: 0, description: "Guards to keep between raids." },
    scout: { type: "boolean", default: true, description: "Pay to learn each raid's exact strength." },
  },
};

/** @param {Knobs} k */
export function createPolicy(k) {
  /** @type {MatchData} */
  let rules;

  /** The defence that this many guards would give after some more days of drill. @param {Observation} obs @param {number} guards @param {number} days */
  function defence(obs, guards, days) {
    const drill = Math.min(1, obs.drill * Math.min(1, obs.guards / guards) + days / rules.drillDays);
    return guards * rules.guardDefence * (1 + drill) + Math.min(guards, obs.buildings.wall) * rules.wallDefence;
  }

  return {
    /** @param {MatchData} matchData */
    init(matchData) {
      rules = matchData;
    },

    /** @param {Observation} obs @returns {Intent[]} */
    think(obs) {
      const { raid } = obs;
      const most = Math.min(obs.people, obs.orders.maxGuards);
      let guards = Math.min(most, k.standing);
      if (raid && k.scout && raid.low < raid.high && obs.food >= rules.scoutFood + obs.people) return [{ kind: "scout" }];
      if (raid && raid.in <= k.musterDays) {
        const aim = raid.high * (k.margin + (obs.orders.focus === "safety" ? 0.2 : 0));
        while (guards < most && (guards === 0 || defence(obs, guards, raid.in) < aim)) guards++;
        const hopeless = guards === 0 || defence(obs, guards, raid.in) < raid.low;
        if (hopeless && obs.food >= raid.tribute) return [{ kind: "tribute" }];
      }
      return guards === obs.guards ? [] : [{ kind: "muster", guards }];
    },
  };
}
