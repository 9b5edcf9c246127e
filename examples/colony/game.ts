// The module's entry: all that the service calls.

import { Colony } from "./colony";
import { passDay } from "./economy";
import { apply } from "./intents";
import { type Mandate, observe, report } from "./outputs";
import { standWatch } from "./raids";
import { RULES } from "./rules";
import type { Intent, MatchOptions, Role, Team } from "./types";

export { createBot } from "./bots";

interface Seat {
  team: Team;
  role: Role;
}

export function createGame({ seed, options }: { seed: number; options: MatchOptions }) {
  const c = new Colony(seed, options);
  const mandates: Partial<Record<Role, Mandate>> = {};
  return {
    step() {
      passDay(c);
      standWatch(c);
    },
    apply: (_seat: Seat, intent: Intent, context: { mandate: Mandate }) => apply(c, intent, context.mandate.limits ?? {}),
    observe: (seat: Seat) => observe(c, mandates[seat.role]),
    events(_seat: Seat, since: number) {
      let first = c.events.length;
      while (first > 0 && c.events[first - 1].tick > since) first--;
      return c.events.slice(first);
    },
    outcome: () => (c.ending === "unfinished" ? "running" : c.ending === "beacon_lit" ? "win" : "loss"),
    report: () => report(c),
    matchData: () => RULES,
    setSeatInfo(seat: Seat, info: { mandate?: Mandate }) {
      mandates[seat.role] = info.mandate;
    },
  };
}
