// The ticks of a replay that the page has. It fetches a window at a time: first around the wanted tick, then ahead and behind.

const WINDOW = 200, MAX_KEPT_CHARS = 24 << 20, BUSY_PAUSE_MS = 300;

export class Reel {
  /** Set once something has stopped a window: {text, from}. No tick from there on is asked for again until retry. */
  problem;
  #ticks = new Map();
  #windows = [];
  /** How many ticks a window has turned out to hold. */
  #span = WINDOW;
  #wanted;
  #fetching = false;

  /** load(from, to) gives a Response, and changed() is called after each. */
  constructor({ first, last }, load, changed) {
    Object.assign(this, { first, last, load, changed });
  }

  get(tick) {
    return this.#ticks.get(tick);
  }

  /** Whether the tick can be shown, with the one before it to compare. */
  has(tick) {
    return this.#ticks.has(tick) && (tick === this.first || this.#ticks.has(tick - 1));
  }

  /** An open match grows, and its last tick can gain intents. A persistent one also loses its start. */
  bound({ first, last }) {
    this.#ticks.delete(this.last);
    Object.assign(this, { first, last });
  }

  retry() {
    this.problem = undefined;
  }

  async want(tick) {
    this.#wanted = tick;
    if (this.#fetching) return;
    this.#fetching = true;
    for (let range; (range = this.#next()); this.changed()) await this.#fetch(...range);
    this.#fetching = false;
  }

  /** Returns from, to and the tick that the window is for. */
  #next() {
    const tick = this.#wanted, reach = Math.max(1, this.#span >> 2), end = Math.min(this.last, (this.problem?.from ?? Infinity) - 1);
    const lacks = (at) => at >= this.first && at <= end && !this.#ticks.has(at);
    const from = (start, aim) => [Math.max(start, this.first), Math.min(Math.max(start, this.first) + WINDOW - 1, end), aim];
    if (lacks(tick)) return from(this.#ticks.has(tick - 1) ? tick : tick - reach, tick);
    for (let step = 1; step <= reach && tick <= end; step++) {
      if (lacks(tick - step)) return [Math.max(this.first, tick - step - this.#span + 1), tick - step, tick - step];
      if (lacks(tick + step)) return from(tick + step, tick + step);
    }
  }

  async #fetch(from, to, aim) {
    try {
      const response = await this.load(from, to);
      if (response.status === 429) return await new Promise((resume) => setTimeout(resume, BUSY_PAUSE_MS));
      if (!response.ok) throw new Error(`The console answered ${response.status}. Try again, or reload the page.`);
      const text = await response.text();
      this.#take(JSON.parse(text), text.length, from, to, aim);
    } catch (error) {
      this.problem = { from, text: error instanceof TypeError ? "The console cannot be reached." : error.message };
    }
  }

  #take({ ticks, source, matchData, problem }, chars, from, to, aim) {
    const kept = ticks.map((tick) => ({ ...tick, source, matchData })), next = from + ticks.length;
    for (const tick of kept) this.#ticks.set(tick.tick, tick);
    this.#windows.push({ kept, chars });
    while (this.#windows.reduce((sum, w) => sum + w.chars, 0) > MAX_KEPT_CHARS) {
      for (const old of this.#windows.shift().kept) if (this.#ticks.get(old.tick) === old) this.#ticks.delete(old.tick);
    }
    if (problem) this.problem = { from: next, text: problem };
    else if (!this.#ticks.has(aim) && (ticks.length < 2 || ticks[0].tick !== from)) this.problem = { from, text: "The replay no longer has these ticks." };
    else if (next <= to) this.#span = Math.max(2, ticks.length);
  }
}
