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
  View?: unknown;
  Observer?: unknown;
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
  /** Who really acts in the seat now. "live" is an agent that is present, "held" is nobody, and "paused" stops the match. */
  driver: "live" | "policy" | "bot" | "held" | "paused" | "none";
  botLevel: T["Opponent"];
  mandate: Mandate<T>;
}

/** What a view may show of a seat. A replay has only the first four. */
export interface ShownSeat<T extends Types> extends Seat<T> {
  controller: SeatInfo<T>["controller"];
  driver: SeatInfo<T>["driver"];
  /** Rises each time that the seat changes hands. */
  tenure: number;
  /** The commander's. It is a player's text, as `harness` and `model` are. */
  name?: string;
  readiness?: string;
  scopes?: string[];
  card?: { kind: "agent" | "policy"; mode: string; harness: string; model: string; harnessVerified: boolean };
  /** Set while this seat makes the match stand still. The times are RFC 3339. */
  pause?: { why: string; since: string; until?: string };
}

export type Outcome = "running" | "win" | "loss" | "draw";

/** One match. Only `step`, `apply`, `setSeatInfo`, `load`, `end` and `forfeit` may change it. */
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

  /** What a side's humans and spectators see. */
  view?(team: T["Team"], seats: ShownSeat<T>[]): T["View"];
  /** The whole game, with nothing hidden. */
  observerView?(seats: ShownSeat<T>[]): T["Observer"];
  /** Any JSON value of 256 KiB at most, for the console's God view. Only the studio's operators see it. */
  debugView?(seats: ShownSeat<T>[]): unknown;
  /** Any JSON value that depends on the whole state, such as the state. The service hashes it, to check replays. */
  digest?(): unknown;
  /** The whole state, as a JSON value. A persistent match needs it, and `load`. */
  save?(): unknown;
  /** Called on a new game, with what `save` returned at that tick. `setSeatInfo` follows for every seat. */
  load?(state: unknown, tick: number): void;
  /** The studio has decided these teams. Their reports are taken next. */
  end?(outcomes: Partial<Record<T["Team"], Outcome>>, ranks: Partial<Record<T["Team"], number>>): void;
  /** The studio has put this team out. Its report is taken next. */
  forfeit?(team: T["Team"]): void;
}

export interface Bot<T extends Types> {
  /** In a game with signals, the observation has the seat's board as `signals`. */
  think(observation: T["Observation"]): T["Intent"][];
}

export type CreateGame<T extends Types> = (setup: {
  seed: number;
  options: T["MatchOptions"];
  /** The teams that play, in the manifest's order. */
  teams: T["Team"][];
  roles: T["Role"][];
  /** Teams that win or lose together. One that is in none stands alone. */
  alliances: T["Team"][][];
  /** The match has no end: `outcome` is never asked, and `report` is at each episode. */
  persistent: boolean;
}) => Game<T>;

export type CreateBot<T extends Types> = (setup: { seat: Seat<T>; level: T["Opponent"]; seed: number }) => Bot<T>;
