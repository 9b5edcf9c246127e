// The module's entry: all that the service calls.

import { Colony } from "./colony";
import { passDay } from "./economy";
import type { CreateGame, Mandate } from "./hosted";
import { apply } from "./intents";
import { observe, report } from "./outputs";
import { standWatch } from "./raids";
import { RULES } from "./rules";
import type { Role } from "./types";

export { createBot } from "./bots";

export const createGame: CreateGame = ({ seed, options }) => {
  const c = new Colony(seed, options);
  const mandates: Partial<Record<Role, Mandate>> = {};
  return {
    step() {
      passDay(c);
      standWatch(c);
    },
    apply: (_seat, intent, context) => apply(c, intent, context.mandate.limits ?? {}),
    observe: (seat) => observe(c, mandates[seat.role]),
    events(_seat, since) {
      let first = c.events.length;
      while (first > 0 && c.events[first - 1].tick > since) first--;
      return c.events.slice(first);
    },
    outcome: () => (c.ending === "unfinished" ? "running" : c.ending === "beacon_lit" ? "win" : "loss"),
    report: () => report(c),
    matchData: () => RULES,
    setSeatInfo(seat, info) {
      mandates[seat.role] = info.mandate;
    },
  };
};
