/** One of a seed's independent streams, as plain data that a checkpoint can hold. */
export interface Stream {
  state: number;
}

/**
 * Weather and raids each have their own stream, so that no choice of the players changes what is coming,
 * and two runs of one seed can be compared.
 */
export function stream(seed: number, name: number): Stream {
  // A seed has up to 53 bits, and integer operators see only 32.
  return { state: scramble(scramble(seed >>> 0) ^ Math.floor(seed / 2 ** 32)) ^ scramble(name) };
}

/** Returns a number from low up to high. */
export function draw(from: Stream, low: number, high: number): number {
  from.state = (from.state + 0x9e3779b9) | 0;
  return low + ((high - low) * scramble(from.state)) / 2 ** 32;
}

function scramble(n: number): number {
  n = Math.imul(n ^ (n >>> 16), 0x85ebca6b);
  n = Math.imul(n ^ (n >>> 13), 0xc2b2ae35);
  return (n ^ (n >>> 16)) >>> 0;
}
