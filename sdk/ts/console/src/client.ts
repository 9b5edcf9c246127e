import type { Approval } from '../../connect/src/wire.gen.js';
import { createOwnerApi, OwnerError, type ApiOptions, type CallOptions } from './api.js';
import type { OwnerApi } from './methods.gen.js';
import { failed, live, loading, type SeatTarget, type Snapshot } from './snapshot.js';

export interface ConsoleOptions extends ApiOptions {
  /** A seat that this owner holds now. With none, an owner token gets the roster, and a human token its own seat. */
  target?: () => SeatTarget | undefined;
  /** What a million input tokens cost. */
  pricePerMTok?: number;
  /** Default: 4. */
  bytesPerToken?: number;
  /** The pause between an answer and the next request: 250 to 60,000. Default: 1,000. */
  pollMs?: number;
}

/** Whose approval it is. */
export type ApprovalTarget =
  | { kind: 'commander'; commander: string; seat?: { match: string; team: string; role: string } }
  | { kind: 'seat'; match: string; team: string; role: string };

export interface PlayerConsole {
  readonly api: OwnerApi;
  /** Never that of an earlier credential or target. It is the same object until something changes. */
  snapshot(this: void): Snapshot;
  /** Calls the listener now and at each change. The client polls only while it has one. */
  subscribe(this: void, listener: (snapshot: Snapshot) => void): () => void;
  /** Asks now. A failure is in the snapshot. */
  refresh(this: void): Promise<Snapshot>;
  readApproval(this: void, target: ApprovalTarget, id: string, options?: CallOptions): Promise<Approval>;
  resolveApproval(this: void, target: ApprovalTarget, id: string, approve: boolean): Promise<void>;
}

// Nothing tells the client when `credential` or `target` would answer otherwise, so it asks them this often.
const watchMs = 100;
const pollTimeoutMs = 10_000;
const maxBackoffMs = 15_000;

export function createPlayerConsole(options: ConsoleOptions): PlayerConsole {
  const { bytesPerToken = 4, pricePerMTok, pollMs = 1000 } = options;
  if (!(Number.isFinite(bytesPerToken) && bytesPerToken > 0)) throw new RangeError('bytesPerToken must be a number above 0');
  if (pricePerMTok !== undefined && !(Number.isFinite(pricePerMTok) && pricePerMTok >= 0)) throw new RangeError('pricePerMTok must be 0 or more');
  if (!(pollMs >= 250 && pollMs <= 60_000)) throw new RangeError('pollMs must be from 250 to 60,000');

  const api = createOwnerApi(options);
  const listeners = new Set<(snapshot: Snapshot) => void>();
  let current = loading();
  let asked: string | undefined;
  let failures = 0;
  let flight: AbortController | undefined;
  let next: ReturnType<typeof setTimeout> | undefined;
  let watch: ReturnType<typeof setInterval> | undefined;
  let told: Snapshot | undefined;

  function cancel() {
    flight?.abort();
    clearTimeout(next);
  }

  function schedule(ms: number) {
    if (listeners.size > 0) next = setTimeout(refresh, ms);
  }

  /** It tells no listener, so that it is safe to call while drawing. */
  function snapshot() {
    const given = options.target?.();
    // The service refuses unknown fields, and a game's own object may have some.
    const target = given ? { match: given.match, team: given.team, role: given.role, commander: given.commander } : undefined;
    const question = JSON.stringify([options.credential(), target]);
    if (question !== asked) {
      [asked, current, failures] = [question, loading(target), 0];
      cancel();
      schedule(0);
    }
    return current;
  }

  function tell(listener: (snapshot: Snapshot) => void) {
    try {
      listener(snapshot());
    } catch (error) {
      console.error('a listener of the player console threw', error);
    }
  }

  function announce() {
    if (snapshot() === told) return;
    told = current;
    listeners.forEach(tell);
  }

  async function refresh() {
    const last = snapshot();
    cancel();
    const { signal } = (flight = new AbortController());
    const result = await api.getConsole({ target: last.target }, { signal, timeoutMs: pollTimeoutMs }).then(
      (answer) => live(last.target, answer, bytesPerToken, pricePerMTok),
      (error: OwnerError) => failed(last, error),
    );
    snapshot(); // It aborts this flight if the question has changed meanwhile.
    if (!signal.aborted) {
      current = result;
      failures = result.error ? failures + 1 : 0;
      schedule(Math.max(pollMs, Math.min(pollMs * 2 ** failures, maxBackoffMs)));
    }
    announce();
    return snapshot();
  }

  function subscribe(listener: (snapshot: Snapshot) => void) {
    const own = (value: Snapshot) => listener(value);
    listeners.add(own);
    if (listeners.size === 1) {
      // What came before the pause may be of a seat that the owner has since lost.
      asked = undefined;
      told = snapshot();
      watch = setInterval(announce, watchMs);
    }
    tell(own);
    return () => {
      if (!listeners.delete(own) || listeners.size > 0) return;
      clearInterval(watch);
      cancel();
    };
  }

  return {
    api,
    snapshot,
    subscribe,
    refresh,
    async readApproval(target, id, call) {
      const { approval } = await api.readApproval({ ...address(target), approval: id }, call);
      if (!approval) throw new OwnerError('not_found', 'there is no such approval');
      return approval;
    },
    async resolveApproval(target, id, approve) {
      await api.resolveApproval({ ...address(target), approval: id, approve });
    },
  };
}

function address(to: ApprovalTarget) {
  if (to.kind === 'seat') return { target: { match: to.match, team: to.team, role: to.role } };
  return to.seat ? { target: { ...to.seat, commander: to.commander } } : { commander: to.commander };
}
