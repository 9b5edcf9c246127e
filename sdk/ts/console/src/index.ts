export type * from '../../connect/src/wire.gen.js';
export { createOwnerApi, OwnerError, type ApiOptions, type CallOptions, type Input, type Method } from './api.js';
export { createPlayerConsole, type ApprovalTarget, type ConsoleOptions, type PlayerConsole } from './client.js';
export type { OwnerApi } from './methods.gen.js';
export { mountConsolePanel, type ConsolePanel, type PanelOptions } from './panel.js';
export type { ObservationCost, SeatTarget, Snapshot } from './snapshot.js';
