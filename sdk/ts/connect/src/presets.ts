import { texts } from './texts.js';
import type { Autonomy, Scope } from './types.js';
import type { Word } from './words.js';

/** A shortcut for scopes and an autonomy level. */
export interface Preset extends Word<'autonomous' | 'policy-author' | 'advisor' | 'custom'> {
  readonly scopes: Scope[];
  readonly autonomy: Autonomy | '';
  /** The scope, if any, without which the preset makes no sense. */
  readonly needs: Scope | '';
}

/** The presets of a game that has every mode. Offer a player those of `presets`. */
export const MANDATE_PRESETS = texts.presets as readonly Preset[];

/** It stands for settings that match no preset, and has no scopes or autonomy to apply. */
export const CUSTOM_PRESET = texts.custom as Preset;

/**
 * The presets, cut to the scopes that a game supports (DescribeGame's `scopes`).
 * One that would lack its point, grant nothing or repeat an earlier one is left out.
 */
export function presets(supported: readonly string[]): Preset[] {
  const offered: Preset[] = [];
  for (const preset of MANDATE_PRESETS) {
    const scopes = within(preset.scopes, supported);
    const useful = scopes.length > 0 && (!preset.needs || supported.includes(preset.needs));
    if (useful && !match(offered, scopes, preset.autonomy)) offered.push({ ...preset, scopes });
  }
  return offered;
}

/** The game's preset with these scopes and this autonomy, or else Custom. Scopes that the game lacks are ignored. */
export function presetFor(supported: readonly string[], scopes: readonly string[], autonomy?: string): Preset {
  return match(presets(supported), within(scopes, supported), autonomy || 'autonomous') ?? CUSTOM_PRESET;
}

const match = (offered: Preset[], scopes: readonly string[], autonomy: string) =>
  offered.find((p) => p.autonomy === autonomy && p.scopes.length === new Set(scopes).size && p.scopes.every((scope) => scopes.includes(scope)));

const within = <T extends string>(scopes: readonly T[], allowed: readonly string[]) => scopes.filter((scope) => allowed.includes(scope));
