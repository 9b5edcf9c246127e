import type { Commander, CommanderConsole, Connection } from './wire.gen.js';

export type {
  Approval, Card, Commander, CommanderMetadata, Connection, Mandate, Pause, Reservation, RoleDoc, Seat, SeatState, Settings,
} from './wire.gen.js';

export type Scope = 'act' | 'policy' | 'practice' | 'publish' | 'say';
export type Autonomy = 'autonomous' | 'supervised' | 'per_move';
export type WhenAbsent = 'policy' | 'bot' | 'hold' | 'pause';
export type Readiness = 'ready' | 'online' | 'waiting' | 'absent' | 'stale_policy' | 'policy_failed' | 'consent_required';
export type Driver = 'live' | 'policy' | 'bot' | 'held' | 'paused' | 'human' | 'none';
export type ApprovalKind = 'deploy' | 'rollback' | 'publish' | 'move' | 'sequence';

/** A commander as a player chooses it when they consent. `settings` has its scopes and mandate. */
export type ConsentCommander = Pick<Commander, 'id' | 'name' | 'kind' | 'roles' | 'isolation' | 'metadata' | 'settings'>;

/** Who asks. `clientName` is the client's own word; show "unverified" when `verifiedDomain` is empty. */
export type ConsentClient = Pick<Connection, 'clientName' | 'verifiedDomain'>;

/** How a commander is connected, and what waits for it. */
export type CommanderStatus = Pick<CommanderConsole, 'hasToken' | 'active' | 'connections' | 'reservations'>;
