// Runs once, before any policy, so the built-ins that it keeps are the real ones whatever a policy replaces.
// The host still trusts nothing that comes back from here.
(print) => {
  "use strict";
  const { stringify } = JSON, { isArray } = Array, { String, Error, Promise } = globalThis;
  const unbound = (method) => Function.prototype.call.bind(method);
  const slice = unbound(String.prototype.slice);
  const inherits = unbound(Object.prototype.isPrototypeOf);

  // These are numbered as in abi.go.
  const NOT_AN_ARRAY = 1, A_PROMISE = 2, NOT_JSON = 3, TOO_LONG = 4, NO_THINK = 5, BAD_INIT = 6;
  const MAX_TEXT = 4096, MAX_ITEMS = 1 << 19;

  function show(value) {
    try {
      if (typeof value === "object" && !inherits(Error.prototype, value)) return stringify(value) ?? String(value);
    } catch {}
    try {
      return String(value);
    } catch {
      return "[unprintable]";
    }
  }

  globalThis.log = function log(...values) {
    let line = "";
    for (let i = 0; i < values.length && line.length < MAX_TEXT; i++) line += (i ? " " : "") + show(values[i]);
    print(slice(line, 0, MAX_TEXT));
  };

  function toJSON(value) {
    try {
      return stringify(value) ?? NOT_JSON;
    } catch {
      return NOT_JSON;
    }
  }

  const isRecord = (value) => typeof value === "object" && value !== null && !isArray(value);

  // A script may have a variable named modes for its own ends.
  function looksDeclared(value) {
    let any = false;
    if (!isRecord(value)) return false;
    for (const name in value) {
      if (!(any = isRecord(value[name]))) return false;
      for (const key in value[name]) if (key !== "doc" && key !== "params") return false;
    }
    return any;
  }

  let policyThink, policyInit, directive;
  return [
    function bind() {
      if (typeof think !== "function") return NO_THINK;
      policyThink = think;
      if (typeof init === "function") policyInit = init;
      else if (typeof init !== "undefined") return BAD_INIT;
      return typeof detail === "undefined" ? "[]" : toJSON(detail);
    },
    function callInit(matchData) {
      policyInit?.(matchData);
    },
    function callThink(observation) {
      const intents = policyThink(observation, directive);
      if (!isArray(intents)) return inherits(Promise.prototype, intents) ? A_PROMISE : NOT_AN_ARRAY;
      return intents.length > MAX_ITEMS ? TOO_LONG : toJSON(intents);
    },
    function describe(thrown) {
      let stack = "";
      try {
        stack = String(thrown.stack);
      } catch {}
      return stringify({ __proto__: null, message: slice(show(thrown), 0, MAX_TEXT), stack: slice(stack, 0, MAX_TEXT) });
    },
    function declaration() {
      const declared = {
        __proto__: null,
        modes: typeof modes === "undefined" ? undefined : modes,
        defaultDirective: typeof defaultDirective === "undefined" ? undefined : defaultDirective,
      };
      if (declared.defaultDirective !== undefined || looksDeclared(declared.modes)) return toJSON(declared);
    },
    function direct(next) {
      directive = next;
    },
  ];
};
