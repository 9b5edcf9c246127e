import { wordFor, WORDS } from '../../connect/src/words.js';
import type { Settings } from '../../connect/src/wire.gen.js';
import { h, type Child, type View } from './dom.js';

export type Tone = 'good' | 'warn' | 'bad' | 'plain';

export const chip = (text: string, tone: Tone = 'plain'): View => h(`span.chip.${tone}`, {}, text);

export const note = (...text: Child[]): View => h('div.note', {}, text);

export const heading = (level: number, ...text: Child[]): View =>
  h(level === 3 ? 'div.heading' : 'div.name', { attributes: { role: 'heading', 'aria-level': String(level) } }, text);

export const section = (title: string, ...content: Child[]): View => h('div.section', { key: title }, heading(3, title), content);

/** A row with no value is left out. */
export const facts = (rows: Record<string, Child>): View =>
  h('dl.facts', {}, Object.entries(rows).map(([label, value]) => value && [h('dt.label', {}, label), h('dd.value', {}, value)]));

/** A box that scrolls, and that the keyboard can reach. A `tail` stays at its last line. */
export const code = (label: string, text: Child, kind: 'source' | 'tail' = 'source'): View =>
  h(`div.code.${kind}`, { key: label, attributes: { tabindex: '0', role: 'group', 'aria-label': label } }, h('div', {}, text));

export const count = (value: number | string): string => Number(value).toLocaleString('en');

export const plural = (n: number, noun: string): string => `${count(n)} ${noun}${n === 1 ? '' : 's'}`;

export const money = (currency: string, amount: number): string =>
  currency + amount.toLocaleString('en', amount >= 0.1 ? { minimumFractionDigits: 2, maximumFractionDigits: 2 } : { maximumSignificantDigits: 2 });

export const clock = (timestamp: string): string => new Date(timestamp).toLocaleTimeString();

export function tally(counts: Record<string, number>): Child {
  const sorted = Object.entries(counts).sort(([a], [b]) => a.localeCompare(b));
  return sorted.length > 0 && h('div.chips', {}, sorted.map(([name, n]) => chip(`${name} × ${count(n)}`, 'warn')));
}

const readinessTones: Record<string, Tone> = { ready: 'good', online: 'good', stale_policy: 'bad', policy_failed: 'bad' };

export function readiness(id: string): Child {
  if (!id) return undefined;
  const word = wordFor(WORDS.readiness, id);
  const tone = readinessTones[id] ?? 'warn';
  return [chip(word.label, tone), tone !== 'good' && note(word.detail)];
}

/** `{"stance":"evade"}` reads as "stance: evade", and `{"kind":"add","n":1}` as "add, n: 1". */
export function plain(json = ''): string {
  try {
    const value: unknown = JSON.parse(json);
    const text = (part: unknown) => (typeof part === 'string' ? part : JSON.stringify(part));
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return text(value);
    return Object.entries(value).map(([name, part]) => (name === 'kind' ? text(part) : `${name}: ${text(part)}`)).join(', ');
  } catch {
    return json;
  }
}

export function orders({ scopes, mandate }: Settings = {}): Record<string, Child> {
  return {
    May: scopes && (scopes.granted.map((scope) => wordFor(WORDS.scopes, scope).label).join(', ') || 'Only watch'),
    Autonomy: mandate && wordFor(WORDS.autonomy, mandate.autonomy).label,
    Objective: plain(mandate?.directive),
    'House rules': plain(mandate?.limits),
    'When away': mandate && wordFor(WORDS.whenAbsent, mandate.whenAbsent).label,
  };
}
