// A starter that plays the card with the least cost: the damage that it risks, and the worth of no longer holding it.

const THRIFT = 12;

export const knobs = {
  type: "object",
  additionalProperties: false,
  properties: {
    thrift: { type: "integer", minimum: 0, maximum: 100, default: THRIFT, description: "The hundredths of hull that one more point on a card is worth." },
  },
};

const STYLE = { careful: 0.5, balanced: 1, bold: 2 };

// The chance that every other ship plays above this value. They tend to play higher the stronger the wave is.
export function chanceLowest(obs, value) {
  let chance = 1;
  for (const ship of obs.ships) {
    if (ship.team === obs.you || ship.hull === 0) continue;
    chance *= ship.best <= value ? 0 : 1 / (1 + Math.exp((value - 1.5 - 2.2 * obs.wave) / 1.5));
  }
  return chance;
}

export function createPolicy({ thrift = THRIFT } = {}) {
  return (obs) => {
    if (obs.hand.length === 0) return [];
    const wouldSink = obs.ships.find((ship) => ship.team === obs.you).hull <= obs.wave;
    const cost = ({ value }) => chanceLowest(obs, value) * obs.wave * (wouldSink ? 4 : 1) + (thrift / 100) * STYLE[obs.style] * value;
    return [{ kind: "play", card: obs.hand.reduce((a, b) => (cost(b) < cost(a) ? b : a)).id }];
  };
}
