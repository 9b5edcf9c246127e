// A persistent colony never ends: the ship comes round again, and each voyage is scored on its own.

import { type Colony, newTally } from "./colony";
import { RULES, SEASONS, SETTLERS } from "./rules";

/** The most wood, and stone, that the ship leaves behind. */
const KEPT_GOODS = 1000;

/** Comes before a day's work, so that a report on the ship's own day still tells of the voyage that ends there. */
export function dawn(c: Colony) {
  // Only today's and yesterday's can still be asked for.
  c.events = c.events.filter((event) => event.tick >= c.day);
  const news = { tick: c.day + 1 };
  if (c.day === c.lastDay) {
    if (c.litOn !== null) {
      c.shipsHailed++;
      c.buildings.beacon = 0;
    }
    c.events.push({ ...news, kind: c.litOn === null ? "ship_passed" : "ship_hailed" });
    Object.assign(c, newTally(c.people), { lastDay: c.day + c.voyageDays });
    c.wood = Math.min(c.wood, KEPT_GOODS);
    c.stone = Math.min(c.stone, KEPT_GOODS);
  }
  if (c.people === 0 && c.day % (SEASONS.length * RULES.seasonDays) === 0) {
    Object.assign(c, SETTLERS, { peakPeople: Math.max(c.peakPeople, SETTLERS.people) });
    c.events.push({ ...news, kind: "landed" });
  }
}
