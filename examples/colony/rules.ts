import type { MatchData, Observation } from "./types";

export type Building = keyof Observation["buildings"];
export type Job = keyof Observation["workers"];

/** The numbers that policies are given too. The manifest's `rules` topic repeats them in words. */
export const RULES: MatchData = {
  seasonDays: 20,
  harvest: { spring: 2, summer: 3, autumn: 4, winter: 0.5 },
  plotsPerFarm: 4,
  forage: 0.4,
  woodPerDay: 1.5,
  stonePerDay: 1,
  firewood: 0.25,
  rations: {
    half: { food: 0.5, work: 0.7, settlers: 0 },
    normal: { food: 1, work: 1, settlers: 0.2 },
    feast: { food: 1.5, work: 1.1, settlers: 0.4 },
  },
  buildings: {
    house: { wood: 25, stone: 0, work: 12, limit: 16 },
    farm: { wood: 15, stone: 0, work: 10, limit: 10 },
    granary: { wood: 30, stone: 15, work: 15, limit: 6 },
    wall: { wood: 5, stone: 15, work: 8, limit: 10 },
    tower: { wood: 30, stone: 20, work: 15, limit: 1 },
    beacon: { wood: 180, stone: 240, work: 180, limit: 5 },
  },
  bedsPerHouse: 4,
  granaryFood: 300,
  guardDefence: 1.5,
  drillDays: 10,
  wallDefence: 6,
  scoutFood: 15,
};

export const SEASONS = ["spring", "summer", "autumn", "winter"] as const;
/** What a colony starts with, and an endless one again after it has died out. */
export const SETTLERS = { people: 12, food: 100, wood: 40 };
export const JOBS: readonly Job[] = ["farm", "wood", "stone", "build"];
export const MAX_PEOPLE = RULES.buildings.house.limit * RULES.bedsPerHouse;
export const QUEUE_LENGTH = 4;
