import { texts } from './texts.js';
import type { ApprovalKind, Autonomy, Driver, Readiness, Scope, WhenAbsent } from './types.js';

/** How a player is told of one value of the protocol. */
export interface Word<Id extends string = string> {
  readonly id: Id;
  readonly label: string;
  /** A sentence or two. */
  readonly detail: string;
}

/** Each list is in the order in which a form should offer it. */
export const WORDS = texts.words as {
  readonly scopes: readonly Word<Scope>[];
  readonly autonomy: readonly Word<Autonomy>[];
  readonly whenAbsent: readonly Word<WhenAbsent>[];
  readonly readiness: readonly Word<Readiness>[];
  readonly drivers: readonly Word<Driver>[];
  readonly approvals: readonly Word<ApprovalKind>[];
  readonly connection: readonly Word<'active' | 'signed_in'>[];
};

/** A value that the kit does not know is labelled with itself. */
export const wordFor = (words: readonly Word[], id: string): Word => words.find((word) => word.id === id) ?? { id, label: id, detail: '' };

/** "Active now" or "Signed in". */
export const connectionWord = (active: boolean): Word => wordFor(WORDS.connection, active ? 'active' : 'signed_in');
