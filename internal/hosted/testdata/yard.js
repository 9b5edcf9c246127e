// The pile game with every optional method. A busy lead asks for help once, and a busy wing gives it.
globalThis.createGame = (setup) => {
  let s = { tick: 0, luck: 0, nothing: null, piles: Object.fromEntries(setup.teams.map((team) => [team, 0])), told: [setup.teams, setup.alliances] };
  return {
    step() {
      s.tick++;
      s.luck = (s.luck + Math.random()) % 1;
    },
    apply(seat, intent) {
      if (intent.n > 900) return "too_much";
      s.piles[seat.team] += intent.n;
    },
    setSeatInfo: () => void Math.random(),
    observe: (seat) => ({ tick: s.tick, pile: s.piles[seat.team] }),
    events: () => [],
    outcome: () => (s.tick < (setup.options.ticks ?? 1e8) ? "running" : "draw"),
    report: (team) => ({ pile: s.piles[team], told: JSON.stringify(s.told) }),
    view: (team, seats) => ({ text: JSON.stringify([team, seats]) }),
    observerView: (seats) => ({ text: String(seats.length) }),
    digest: () => s,
    save: () => s,
    load(saved) {
      if (saved.spoilt) throw new Error("spoilt");
      s = saved;
    },
    end: (outcomes, ranks) => void s.told.push(outcomes, ranks),
    forfeit: (team) => void s.told.push(team),
  };
};

globalThis.createBot = ({ seat, level }) => ({
  think({ tick, signals }) {
    if (level === "idle") return [];
    if (seat.role === "lead") return tick === 0 ? [{ kind: "signal", signal: { kind: "help", n: 42, to: "wing" } }] : [];
    const asked = signals.inbox.filter((signal) => signal.state === "submitted");
    return asked.flatMap(({ id, n }) => [{ kind: "add", n }, { kind: "signal_update", id, update: "done" }]);
  },
});
