// Runs before a JavaScript module, and gives it the one entry that a WASM module has: a request
// [method, ...args] in, JSON text out. The host trusts nothing that comes back from here.
(() => {
  "use strict";
  const { parse, stringify } = JSON, { imul, random } = Math, { Error, Promise } = globalThis;
  const REQUIRED = ["step", "observe", "apply", "events", "outcome", "report"];
  const OPTIONAL = [
    "setSeatInfo", "matchData", "awaiting", "rank", "view", "observerView", "debugView", "save", "load", "digest", "end", "forfeit",
  ];
  const DEBUG_VIEW_CHARS = 256 << 10;

  let game, seed, persistent = false, steps = 0;
  const bots = { __proto__: null };

  // A read draws on a stream that is named after it, so that no number of reads moves the game's own.
  // In a persistent match the game's own is named after the tick, since no checkpoint holds it.
  let read, noise, own;
  const stream = (name, subject) => {
    let state = 0;
    for (const c of stringify([seed, steps, name, subject])) state = imul(state, 131) + c.charCodeAt(0) | 0;
    return state;
  };
  Math.random = () => {
    if (!read && !persistent) return random();
    let bits = read
      ? noise = (noise ?? stream(read[0], read[1])) + 0x9e3779b9 | 0
      : own = (own ?? stream("step")) + 0x9e3779b9 | 0;
    bits = imul(bits ^ bits >>> 16, 0x85ebca6b);
    bits = imul(bits ^ bits >>> 13, 0xc2b2ae35);
    return ((bits ^ bits >>> 16) >>> 0) / 2 ** 32;
  };

  // The host takes the name for the error's code.
  function fail(code, message) {
    const error = new Error(message);
    error.name = code;
    throw error;
  }

  function settled(value) {
    if (value instanceof Promise) fail("bad_output", "it returned a promise; it must be synchronous");
    return value;
  }

  function toJSON(value) {
    if (value === undefined) return;
    if (value === "running") return '"running"'; // nearly half of all replies
    settled(value);
    try {
      return stringify(value);
    } catch (error) {
      fail("bad_output", `its result is not JSON: ${error?.message}`);
    }
  }

  function made(value, methods) {
    settled(value);
    const missing = methods.filter((name) => typeof value?.[name] !== "function");
    if (missing.length) fail("missing_export", `the object that it returns needs these methods: ${missing.join(", ")}`);
    return value;
  }

  // An operator's look must not end the match, so a fault is shown in the view's place.
  function debugView(seats) {
    try {
      const text = toJSON(game.debugView(seats));
      if (text?.length > DEBUG_VIEW_CHARS) throw new Error(`it takes ${text.length} bytes or more, and the most is ${DEBUG_VIEW_CHARS}`);
      return text;
    } catch (error) {
      return stringify({ debugViewError: `${error?.message ?? error}`.slice(0, 1000) });
    }
  }

  const undeclared = () => fail("missing_export", "the module must export a function of this name");

  return (request) => {
    const method = request[0], first = request[1];
    read = noise = undefined;
    switch (method) {
      case "step":
        settled(game.step());
        steps++;
        own = undefined;
        return;
      case "apply":
        return toJSON(game.apply(first, request[2], request[3]));
      case "think":
        return toJSON(bots[first.team + "/" + first.role].think(request[2]));
      case "setSeatInfo":
        if (persistent) read = request; // It is repeated after a load.
        return void settled(game.setSeatInfo(first, request[2]));
      case "end":
      case "forfeit":
        return void settled(game[method](first, request[2]));
      case "load":
        settled(game.load(parse(first), request[2]));
        steps = request[2];
        own = undefined;
        return;
      case "debugView":
        read = request;
        return debugView(first);
      case "createGame":
        seed = first.seed;
        game = made(typeof createGame === "function" ? createGame(first) : undeclared(), REQUIRED);
        ({ persistent } = first);
        return stringify(OPTIONAL.filter((name) => typeof game[name] === "function"));
      case "createBot": {
        const name = first.seat.team + "/" + first.seat.role;
        bots[name] = made(typeof createBot === "function" ? createBot(first) : undeclared(), ["think"]);
        return;
      }
    }
    read = request;
    return toJSON(game[method](first, request[2], request[3]));
  };
})();
