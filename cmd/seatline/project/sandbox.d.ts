/** Writes one line to the policy's log. The sandbox has no console, timers, files or network. */
declare function log(...values: unknown[]): void;
