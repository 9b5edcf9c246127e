/** @import { Intent, MatchData, Observation } from "../../types" */
/** @typedef {{ winterStores: number, feast: boolean }} Knobs */

export const knobs = {
  type: "object",
  additionalProperties: false,
  properties: {
    winterStores: { type: "number", minimum: 0, maximum: 3, default: 1.2, description: "Food to store, as a multiple of what a winter takes." },
    feast: { type: "boolean", default: true, description: "Feast while there are empty beds, so that settlers come twice as fast." },
  },
};

/** @param {Knobs} k */
export function createPolicy(k) {
  /** @type {MatchData} */
  let rules;

  /** Person-days of the coming winter to provide for, or of the rest of this one. @param {Observation} obs */
  function winterNeed(obs) {
    const days = obs.season === "winter" ? rules.seasonDays - (obs.day % rules.seasonDays) : rules.seasonDays;
    const margin = k.winterStores + (obs.orders.focus === "safety" ? 0.2 : 0);
    return obs.people * Math.max(0, Math.min(days, obs.daysLeft - obs.winterIn)) * margin;
  }

  /** @param {Observation} obs @returns {Observation["ration"]} */
  function ration(obs) {
    const hungry = obs.food < (obs.season === "winter" ? winterNeed(obs) * 0.6 : obs.people);
    if (hungry && obs.orders.halfRations) return "half";
    return k.feast && obs.season !== "winter" && obs.people < obs.beds && obs.food > 4 * obs.people ? "feast" : "normal";
  }

  /** @param {Observation} obs @param {number} eaten Food a day. */
  function farmers(obs, eaten) {
    if (obs.season === "winter") return 0;
    // Spring's harvest is poor, so it only keeps the settlers coming.
    const spring = obs.season === "spring";
    const target = Math.min(obs.foodRoom, Math.max(6 * obs.people, spring ? 0 : winterNeed(obs)));
    const days = obs.food < 4 * obs.people || spring ? 6 : Math.max(1, obs.winterIn - 2);
    const wanted = (eaten + (target - obs.food) / days) / (rules.harvest[obs.season] * obs.weather);
    const plots = obs.buildings.farm * rules.plotsPerFarm;
    const forage = obs.food < 4 * obs.people || obs.season === "autumn" ? Math.max(0, wanted - plots) / rules.forage : 0;
    return Math.max(0, Math.ceil(Math.min(wanted, plots) + forage));
  }

  /** Splits those who do not farm: firewood first, then the first project, then goods for the next. @param {Observation} obs @param {number} free */
  function split(obs, free) {
    const firewood = obs.winterIn < 3 ? Math.min(winterNeed(obs), 4 * obs.people) * rules.firewood : 0;
    if (obs.wood < firewood) return { wood: free, stone: 0, build: 0 };
    const [first, second] = obs.queue;
    const cost = rules.buildings[(first?.paid ? second : first)?.building ?? "beacon"];
    const woodDays = Math.max(0, cost.wood + firewood - obs.wood) / rules.woodPerDay;
    const stoneDays = Math.max(0, cost.stone - obs.stone) / rules.stonePerDay;
    const days = woodDays + stoneDays;
    const build = first && (first.paid || days === 0) ? Math.min(free, first.workLeft) : 0;
    const wood = Math.ceil((free - build) * (days > 0 ? woodDays / days : 0.4));
    return { wood, stone: free - build - wood, build };
  }

  return {
    /** @param {MatchData} matchData */
    init(matchData) {
      rules = matchData;
    },

    /** @param {Observation} obs @returns {Intent[]} */
    think(obs) {
      const level = ration(obs);
      /** @type {Intent[]} */
      const intents = level === obs.ration ? [] : [{ kind: "ration", level }];
      const workers = obs.people - obs.guards;
      const farm = Math.min(workers, farmers(obs, obs.people * rules.rations[level].food));
      const { wood, stone, build } = split(obs, workers - farm);
      const now = obs.workers;
      if (farm !== now.farm || wood !== now.wood || stone !== now.stone) intents.push({ kind: "assign", farm, wood, stone, build });
      return intents;
    },
  };
}
