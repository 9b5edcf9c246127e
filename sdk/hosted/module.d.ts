// The types of a hosted module. Copy this file beside the one that `seatline types` writes; docs/simulators.md
// shows how the two fit together.

/** A game's own types, under the names that `seatline types` gives them. Leave out those that its manifest does. */
export interface Types {
  Team: string;
  Role: string;
  Opponent: string;
  GameErrorCode: string;
  Intent: unknown;
  Observation: unknown;
  GameEvent: unknown;
  Report: unknown;
  Directive: unknown;
  Limits?: unknown;
  MatchData?: unknown;
  MatchOptions?: unknown;
  Section?: string;
}

export interface Seat<T extends Types> {
  team: T["Team"];
  role: T["Role"];
}

export interface Mandate<T extends Types> {
  autonomy: string;
  directive: T["Directive"];
  /** House rules, which `apply` enforces. */
  limits?: T["Limits"];
  whenAbsent: string;
}

export interface Context<T extends Types> {
  /** "fallback" is a built-in bot in an agent's or a policy's seat. */
  source: "agent" | "policy" | "bot" | "fallback";
  /** How many steps the game has made. */
  tick: number;
  mandate: Mandate<T>;
}

export interface SeatInfo<T extends Types> {
  controller: "agent" | "policy" | "bot" | "none";
  /** Who really acts in the seat now. "live" is an agent that is present, and "held" is nobody. */
  driver: "live" | "policy" | "bot" | "held" | "none";
  botLevel: T["Opponent"];
  mandate: Mandate<T>;
}

export type Outcome = "running" | "win" | "loss" | "draw";

/** One match. Only `step`, `apply` and `setSeatInfo` may change it. */
export interface Game<T extends Types> {
  step(): void;
  /** Returns nothing, or why the intent is refused. */
  apply(seat: Seat<T>, intent: T["Intent"], context: Context<T>): T["GameErrorCode"] | void;
  setSeatInfo?(seat: Seat<T>, info: SeatInfo<T>): void;

  /** `since` is the tick after which news is wanted, or -1. `detail` lists the sections to render in full. */
  observe(seat: Seat<T>, since: number, detail: NonNullable<T["Section"]>[]): T["Observation"];
  /** The events whose tick is after `since`, oldest first. Keep at least this tick's and the last's. */
  events(seat: Seat<T>, since: number): T["GameEvent"][];
  outcome(team: T["Team"]): Outcome;
  /** Also asked of a team that is still running, when a practice run is cut off. */
  report(team: T["Team"]): T["Report"];
  /** Needed if the manifest declares `matchData`. */
  matchData?(seat: Seat<T>): T["MatchData"];
  /** For a game with turns: whether it wants a move from this seat now. */
  awaiting?(seat: Seat<T>): boolean;
  /** A team's place as it goes out, from 1. */
  rank?(team: T["Team"]): number;
}

export interface Bot<T extends Types> {
  think(observation: T["Observation"]): T["Intent"][];
}

export type CreateGame<T extends Types> = (setup: {
  seed: number;
  options: T["MatchOptions"];
  teams: T["Team"][];
  roles: T["Role"][];
}) => Game<T>;

export type CreateBot<T extends Types> = (setup: { seat: Seat<T>; level: T["Opponent"]; seed: number }) => Bot<T>;
