// Plays whole matches outside the sandbox, for the Go tests: [{seed, options, players}] in, their outputs out.

import { readFileSync } from "node:fs";
import { createBot, createGame } from "../game";
import * as builder from "../skills/colony-strategy/builder.js";
import * as steward from "../skills/colony-strategy/steward.js";
import * as warden from "../skills/colony-strategy/warden.js";

const starters = { steward, builder, warden };

/** A player is a bot's level, a starter's knobs, or a list of intents to send in turn, one a day. */
function seatPlayer(game, seat, player) {
  if (typeof player === "string") return createBot({ seat, level: player });
  if (Array.isArray(player)) return { think: (obs) => (player.length > 0 ? [player[obs.day % player.length]] : []) };
  const { knobs, createPolicy } = starters[seat.role];
  const defaults = Object.entries(knobs.properties).map(([name, knob]) => [name, knob.default]);
  const policy = createPolicy({ ...Object.fromEntries(defaults), ...player });
  policy.init(game.matchData());
  return policy;
}

/** With `days`, the match is persistent. With `reload` too, a new game is loaded from the last one's save every day. */
function play({ seed, options, players, mandate, trace, days, reload }) {
  const setup = { seed, options, persistent: days > 0 };
  let game = createGame(setup);
  const seats = Object.keys(starters).map((role, i) => {
    const seat = { team: "colony", role };
    game.setSeatInfo(seat, { mandate });
    return { seat, player: seatPlayer(game, seat, players[i]) };
  });
  const observations = [], refusals = {}, events = [], episodes = [], views = [], observed = [];
  for (let day = 1; days ? day <= days : game.outcome() === "running"; day++) {
    for (const { seat, player } of seats) {
      for (const intent of player.think(game.observe(seat))) {
        const code = game.apply(seat, intent, { mandate });
        if (code) refusals[code] = (refusals[code] ?? 0) + 1;
      }
    }
    game.step();
    if (reload) {
      const saved = JSON.stringify(game.save());
      game = createGame(setup);
      game.load(JSON.parse(saved), day);
      for (const { seat } of seats) game.setSeatInfo(seat, { mandate });
    }
    if (days && day % (options.days ?? 240) === 0) episodes.push(structuredClone(game.report()));
    if (!trace) continue;
    observations.push(game.observe(seats[0].seat));
    events.push(...game.events(seats[0].seat, day - 1));
    views.push(game.view("colony", []));
    observed.push(game.observerView([]));
  }
  return { outcome: game.outcome(), report: game.report(), refusals, observations, events, episodes, views, observed, saved: game.save() };
}

process.stdout.write(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(play)));
