import { type Stream, stream } from "./random";
import { type Building, type Job, JOBS, RULES, SEASONS, SETTLERS } from "./rules";
import type { GameEvent, MatchOptions, Observation, Report } from "./types";

export interface Project {
  building: Building;
  paid: boolean;
  workLeft: number;
}

export interface Raid {
  day: number;
  strength: number;
  /** What the colony knows of the strength. */
  low: number;
  high: number;
  sighted: boolean;
}

/** What a report counts, from one ship to the next. */
export function newTally(people: number): Pick<Colony, "peakPeople" | "litOn" | "deaths" | "raids" | "waste"> {
  return {
    peakPeople: people,
    litOn: null,
    deaths: { hunger: 0, cold: 0, raids: 0 },
    raids: { repelled: 0, lost: 0, paidOff: 0 },
    waste: {
      foodSpoiled: 0, goodsStolen: 0, plotlessDays: 0, idleBuilderDays: 0,
      guardDays: 0, emptyQueueDays: 0, unpaidDays: 0, fullHouseDays: 0,
    },
  };
}

/** All of a match's state, as plain data. Goods are fractional here, and whole in what players see. */
export class Colony {
  day = 0;
  people = SETTLERS.people;
  food = SETTLERS.food;
  wood = SETTLERS.wood;
  stone = 0;
  weather = 1;
  ration: Observation["ration"] = "normal";
  shares: Record<Job, number> = { farm: 2, wood: 1, stone: 0, build: 1 };
  buildings: Record<Building, number> = { house: 3, farm: 1, granary: 0, wall: 0, tower: 0, beacon: 0 };
  queue: Project[] = [];
  guards = 0;
  drill = 0;
  raid: Raid | null = null;
  /** Progress towards the next arrival, and towards the next death of each kind. */
  pending = { settler: 0, hunger: 0, cold: 0 };

  events: GameEvent[] = [];
  shipsHailed = 0;

  peakPeople!: number;
  /** The day on which the beacon was finished. */
  litOn!: number | null;
  deaths!: Report["deaths"];
  raids!: Report["raids"];
  waste!: Report["waste"];

  /** When the next ship passes. */
  lastDay: number;
  readonly voyageDays: number;
  readonly endless: boolean;
  readonly hardship: number;
  readonly skies: Stream;
  readonly raiders: Stream;

  constructor(seed: number, options: MatchOptions, endless: boolean) {
    Object.assign(this, newTally(this.people));
    this.lastDay = this.voyageDays = options.days ?? 240;
    this.endless = endless;
    this.hardship = options.hardship ?? 1;
    this.skies = stream(seed, 1);
    this.raiders = stream(seed, 2);
  }

  get season() {
    return SEASONS[Math.floor(this.day / RULES.seasonDays) % SEASONS.length];
  }

  get beds() {
    return this.buildings.house * RULES.bedsPerHouse;
  }

  get foodRoom() {
    return 200 + this.buildings.granary * RULES.granaryFood;
  }

  get ending(): Report["ending"] {
    if (this.people === 0) return "died_out";
    if (this.litOn !== null) return "beacon_lit";
    return this.day >= this.lastDay ? "ship_passed" : "unfinished";
  }

  /** Splits the workers by the steward's shares. Rounding the running total leaves nobody out. */
  get workers(): Record<Job, number> {
    const { farm, wood, stone, build } = this.shares;
    const perShare = (this.people - this.guards) / (farm + wood + stone + build);
    const counts = { farm: 0, wood: 0, stone: 0, build: 0 };
    let shares = 0;
    let placed = 0;
    for (const job of JOBS) {
      shares += this.shares[job];
      counts[job] = Math.round(shares * perShare) - placed;
      placed += counts[job];
    }
    return counts;
  }

  tell(event: Omit<GameEvent, "tick">) {
    this.events.push({ tick: this.day, ...event });
  }

  /** Returns how many really died. */
  kill(count: number, cause: keyof Report["deaths"]): number {
    const dead = Math.min(count, this.people);
    this.people -= dead;
    this.deaths[cause] += dead;
    this.guards = Math.min(this.guards, this.people);
    return dead;
  }
}
