// The module's entry: all that the service calls.

import { Colony } from "./colony";
import { passDay } from "./economy";
import { dawn } from "./endless";
import type { CreateGame, Mandate } from "./hosted";
import { apply } from "./intents";
import { observe, observerView, report, view } from "./outputs";
import { standWatch } from "./raids";
import { RULES } from "./rules";
import type { Role } from "./types";

export { createBot } from "./bots";

export const createGame: CreateGame = ({ seed, options, persistent }) => {
  const c = new Colony(seed, options, persistent);
  const mandates: Partial<Record<Role, Mandate>> = {};
  return {
    step() {
      if (c.endless) dawn(c);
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
    view: (_team, seats) => view(c, seats),
    observerView: (seats) => observerView(c, seats),
    // The mandates are left out: setSeatInfo brings them again after a load.
    save: () => c,
    load: (saved) => void Object.assign(c, saved),
    digest: () => ({ ...c, events: c.events.length }),
    setSeatInfo(seat, info) {
      mandates[seat.role] = info.mandate;
    },
  };
};
