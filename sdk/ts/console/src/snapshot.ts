import type { GetConsoleResponse } from '../../connect/src/wire.gen.js';
import type { OwnerError } from './api.js';

/** One exact seat. With `commander`, the seat must be that commander's. */
export interface SeatTarget {
  match: string;
  team: string;
  role: string;
  commander?: string;
}

/** What it costs to read the last observation once. The tokens are an estimate from its size. */
export interface ObservationCost {
  bytes: number;
  tokens: number;
  /** Only with `pricePerMTok`. */
  cost?: number;
}

/** GetConsole's answer for the present credential and target. */
export interface Snapshot extends GetConsoleResponse {
  /**
   * "loading" and "refused" have no data. "reconnecting" has the last that came, if any,
   * for this same credential and target.
   */
  status: 'loading' | 'live' | 'reconnecting' | 'refused';
  error?: OwnerError;
  /** What was asked for. */
  target?: SeatTarget;
  /** Set once the seat's agent has read an observation. */
  observation?: ObservationCost;
}

export const loading = (target?: SeatTarget): Snapshot => ({ status: 'loading', target, commanders: [], seats: [] });

export function live(target: SeatTarget | undefined, answer: GetConsoleResponse, bytesPerToken: number, pricePerMTok?: number): Snapshot {
  const snapshot: Snapshot = { ...loading(target), ...answer, status: 'live' };
  const bytes = answer.seat?.observationBytes;
  if (bytes) {
    const tokens = Math.ceil(bytes / bytesPerToken);
    snapshot.observation = pricePerMTok === undefined ? { bytes, tokens } : { bytes, tokens, cost: (tokens * pricePerMTok) / 1e6 };
  }
  return snapshot;
}

export const failed = (last: Snapshot, error: OwnerError): Snapshot =>
  error.temporary ? { ...last, status: 'reconnecting', error } : { ...loading(last.target), status: 'refused', error };
