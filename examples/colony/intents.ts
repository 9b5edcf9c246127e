import type { Colony } from "./colony";
import { planRaid, tribute } from "./raids";
import { QUEUE_LENGTH, RULES } from "./rules";
import type { BuildIntent, GameErrorCode, Intent, Limits } from "./types";

/** The service has checked the intent's schema and role. What is left is what only the game can know. */
export function apply(c: Colony, intent: Intent, limits: Limits): GameErrorCode | undefined {
  switch (intent.kind) {
    case "assign": {
      const { farm, wood, stone, build } = intent;
      if (farm + wood + stone + build === 0) return "no_work";
      c.shares = { farm, wood, stone, build };
      return;
    }
    case "ration":
      if (intent.level === "half" && limits.noHalfRations) return "house_rule";
      c.ration = intent.level;
      return;
    case "build":
      return enqueue(c, intent);
    case "cancel":
      return c.queue.splice(intent.position, 1).length === 0 ? "no_such_project" : undefined;
    case "muster":
      if (intent.guards > (limits.maxGuards ?? Infinity)) return "house_rule";
      if (intent.guards > c.people) return "too_few_people";
      if (intent.guards > c.guards) c.drill *= c.guards / intent.guards;
      c.guards = intent.guards;
      return;
    case "scout":
      if (!c.raid?.sighted) return "no_raid";
      if (c.raid.low === c.raid.high) return "already_scouted";
      if (c.food < RULES.scoutFood) return "too_poor";
      c.food -= RULES.scoutFood;
      c.raid.low = c.raid.high = c.raid.strength;
      return;
    case "tribute":
      if (!c.raid?.sighted) return "no_raid";
      if (c.food < tribute(c.raid)) return "too_poor";
      c.food -= tribute(c.raid);
      c.raids.paidOff++;
      planRaid(c);
      return;
  }
}

function enqueue(c: Colony, { building, first }: BuildIntent): GameErrorCode | undefined {
  const { work, limit } = RULES.buildings[building];
  if (c.queue.length === QUEUE_LENGTH) return "queue_full";
  if (c.buildings[building] + c.queue.filter((p) => p.building === building).length >= limit) return "at_limit";
  c.queue.splice(first ? 0 : c.queue.length, 0, { building, paid: false, workLeft: work });
}
