import type { Colony } from "./colony";
import type { Mandate, ShownSeat } from "./hosted";
import { defence, tribute } from "./raids";
import { MAX_PEOPLE, RULES } from "./rules";
import type { Observation, Observer, Report, View } from "./types";

/** Every role sees the same colony, and its own owner's orders. A raid stays hidden until it is sighted. */
export function observe(c: Colony, mandate?: Mandate): Observation {
  const { raid } = c;
  return {
    day: c.day,
    daysLeft: c.lastDay - c.day,
    season: c.season,
    winterIn: Math.max(0, 3 * RULES.seasonDays - (c.day % (4 * RULES.seasonDays))),
    weather: c.weather,
    people: c.people,
    beds: c.beds,
    food: Math.floor(c.food),
    foodRoom: c.foodRoom,
    wood: Math.floor(c.wood),
    stone: Math.floor(c.stone),
    ration: c.ration,
    workers: c.workers,
    buildings: { ...c.buildings },
    queue: c.queue.map((project) => ({ ...project, workLeft: Math.ceil(project.workLeft) })),
    guards: c.guards,
    drill: Math.round(c.drill * 100) / 100,
    defence: defence(c),
    ...(raid?.sighted && { raid: { in: raid.day - c.day, low: raid.low, high: raid.high, tribute: tribute(raid) } }),
    orders: {
      focus: mandate?.directive.focus ?? "balanced",
      maxGuards: mandate?.limits?.maxGuards ?? MAX_PEOPLE,
      halfRations: !mandate?.limits?.noHalfRations,
    },
  };
}

/** Spectators see no more than the players do. */
export function view(c: Colony, seats: ShownSeat[]): View {
  const { day, daysLeft, season, people, food, wood, stone, guards, raid } = observe(c);
  return {
    day, daysLeft, season, people, food, wood, stone, guards,
    beacon: c.buildings.beacon,
    shipsHailed: c.shipsHailed,
    ...(raid && { raidIn: raid.in }),
    seats: seats.map(({ role, driver }) => ({ role, driver })),
  };
}

/** The observer knows of the next raid before it is sighted. */
export function observerView(c: Colony, seats: ShownSeat[]): Observer {
  const { raidIn: _, ...shown } = view(c, seats);
  return { ...shown, ...(c.raid && { raidIn: c.raid.day - c.day, raidStrength: c.raid.strength }) };
}

export function report(c: Colony): Report {
  const bonus = c.ending === "beacon_lit" ? 500 + 10 * (c.lastDay - (c.litOn ?? c.day)) : 0;
  return {
    ending: c.ending,
    score: 10 * c.people + 100 * c.buildings.beacon + bonus,
    days: c.day,
    ...(c.endless && { shipsHailed: c.shipsHailed }),
    beacon: c.buildings.beacon,
    people: c.people,
    peakPeople: c.peakPeople,
    deaths: c.deaths,
    raids: c.raids,
    waste: { ...c.waste, foodSpoiled: Math.round(c.waste.foodSpoiled), goodsStolen: Math.round(c.waste.goodsStolen) },
  };
}
