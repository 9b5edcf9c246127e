// Everything that this game is told or draws goes into its digest, so no difference between two runs stays hidden.
let digest = 0, tick = 0, events = [];

function absorb(...values) {
  for (const c of JSON.stringify([values, Math.random()])) digest = (Math.imul(digest, 31) + c.codePointAt(0)) >>> 0;
  events = [...events.filter((e) => e.tick >= tick - 1), { tick, kind: "changed", digest }];
}

globalThis.createGame = (setup) => {
  const { ticks = 1e8, turns } = setup.options, piles = { west: 0, east: 0 };
  absorb(setup);
  const game = {
    step() {
      tick++;
      absorb();
    },
    apply(seat, intent, context) {
      absorb(seat, intent, context);
      if (intent.n > (context.mandate.limits?.most ?? 900)) return "too_much";
      piles[seat.team] += intent.n;
    },
    setSeatInfo: absorb,
    observe: (seat) => ({ tick, pile: piles[seat.team], digest, noise: Math.random() }),
    events: (seat, since) => events.filter((e) => e.tick > since),
    outcome: (team) => (tick < ticks ? "running" : piles[team] === Math.max(piles.west, piles.east) ? "win" : "loss"),
    report: (team) => ({ pile: piles[team], digest }),
  };
  if (turns) game.awaiting = (seat) => seat.team === setup.teams[tick % 2];
  return game;
};

globalThis.createBot = ({ level }) => ({
  think(observation) {
    absorb(observation); // This would reach the game, if bots shared its instance.
    if (level === "idle") return [];
    return [{ weight: -observation.noise, note: "é\u2028<\n😀", n: Math.floor(Math.random() * 1000), kind: "add" }];
  },
});
