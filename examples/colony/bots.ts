// The bots are the starters, with other knobs and less attention.

import type { CreateBot } from "./hosted";
import { RULES } from "./rules";
import * as builder from "./skills/colony-strategy/builder.js";
import * as steward from "./skills/colony-strategy/steward.js";
import * as warden from "./skills/colony-strategy/warden.js";
import type { Opponent } from "./types";

interface Tier {
  /** The bot gives orders once in this many days. */
  every: number;
  steward: steward.Knobs;
  builder: builder.Knobs;
  warden: warden.Knobs;
}

const TIERS: Record<Opponent, Tier> = {
  easy: {
    every: 5,
    steward: { winterStores: 0.9, feast: false },
    builder: { people: 28, walls: 2, tower: false, lookAhead: 1 },
    warden: { margin: 1.2, musterDays: 12, standing: 1, scout: false },
  },
  medium: {
    every: 2,
    steward: { winterStores: 1.2, feast: false },
    builder: { people: 32, walls: 4, tower: false, lookAhead: 2 },
    warden: { margin: 1.1, musterDays: 12, standing: 1, scout: false },
  },
  hard: {
    every: 1,
    steward: { winterStores: 1.1, feast: true },
    builder: { people: 40, walls: 4, tower: false, lookAhead: 2 },
    warden: { margin: 1, musterDays: 6, standing: 0, scout: true },
  },
};

export const createBot: CreateBot = ({ seat, level }) => {
  const tier = TIERS[level];
  const policy =
    seat.role === "steward" ? steward.createPolicy(tier.steward)
    : seat.role === "builder" ? builder.createPolicy(tier.builder)
    : warden.createPolicy(tier.warden);
  policy.init(RULES);
  return { think: (obs) => (obs.day % tier.every === 0 ? policy.think(obs) : []) };
};
