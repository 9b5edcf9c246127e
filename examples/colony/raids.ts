import type { Colony, Raid } from "./colony";
import { draw } from "./random";
import { RULES } from "./rules";

export function defence(c: Colony): number {
  const mannedWalls = Math.min(c.guards, c.buildings.wall);
  // Drill is a sum of tenths, so it can fall a hair short of what the rules promise.
  return Math.floor(c.guards * RULES.guardDefence * (1 + c.drill) + mannedWalls * RULES.wallDefence + 1e-6);
}

export function tribute(raid: Raid): number {
  return 8 * raid.high;
}

/** Draws the raid that follows the colony's current one. */
export function planRaid(c: Colony) {
  const day = Math.floor(c.raid ? c.raid.day + draw(c.raiders, 24, 37) : draw(c.raiders, 35, 46));
  // In an endless colony, raids start small again after each ship.
  const age = c.endless ? day % c.voyageDays : day;
  const strength = Math.round((2 + age / 4) * draw(c.raiders, 0.8, 1.2) * c.hardship * (1 + 0.1 * c.raids.paidOff));
  const spread = Math.ceil(strength * 0.5);
  const low = strength - Math.floor(draw(c.raiders, 0, spread + 1));
  // The cap is the manifest's, and far past any defence.
  c.raid = { day, strength: Math.min(strength, 1000), low: Math.min(low, 1000), high: Math.min(low + spread, 1000), sighted: false };
}

/** Plays the guards' day, and the raid if it is due. */
export function standWatch(c: Colony) {
  c.waste.guardDays += c.guards;
  c.drill = c.guards > 0 ? Math.min(1, c.drill + 1 / RULES.drillDays) : 0;
  const raid = c.raid;
  if (!raid) return planRaid(c);
  if (c.day === raid.day) {
    fight(c, raid);
    planRaid(c);
  } else if (!raid.sighted && raid.day - c.day <= (c.buildings.tower > 0 ? 12 : 6)) {
    raid.sighted = true;
    c.tell({ kind: "raid_sighted" });
  }
}

function fight(c: Colony, { strength }: Raid) {
  const short = strength - defence(c);
  if (short <= 0) {
    c.raids.repelled++;
    c.stone += strength;
    c.tell({ kind: "raid_repelled", strength });
    return;
  }
  c.raids.lost++;
  for (const good of ["food", "wood", "stone"] as const) {
    c[good] /= 2;
    c.waste.goodsStolen += c[good];
  }
  c.tell({ kind: "raid_lost", strength, dead: c.kill(Math.ceil(short / 4), "raids") });
}
