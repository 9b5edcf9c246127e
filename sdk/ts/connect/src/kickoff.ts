import { fill, pattern, texts } from './texts.js';
import type { Mandate, RoleDoc } from './types.js';

export interface Kickoff {
  gameTitle: string;
  /** Those that the commander plays. A bare name has no doc, and so no reading list. */
  roles?: readonly (RoleDoc | string)[];
  /** The names of the studio's own skills. */
  skills?: readonly string[];
  mandate?: Partial<Mandate>;
}

/** The first message, which the player pastes into their harness: signing in starts no model. */
export function kickoffPrompt({ gameTitle, roles = [], skills = [], mandate = {} }: Kickoff): string {
  const t = texts.kickoff;
  const steps = roles.length > 0 ? [] : [t.briefing];
  for (const given of roles) {
    const { role, doc } = typeof given === 'string' ? { role: given, doc: '' } : given;
    const values = { role: oneLine(role), topics: readingList(doc).join(', ') };
    steps.push(fill(t.role, values));
    if (values.topics) steps.push(fill(t.topics, values));
  }
  steps.push(t.commanderSkill, ...(skills.length > 0 ? skills.map((skill) => fill(t.skill, { skill: oneLine(skill) })) : [t.anySkill]), t.play);

  const lines = [fill(t.opening, { title: oneLine(gameTitle) }), '', ...steps.map((step, i) => `${i + 1}. ${step}`), '', t.mandate];
  const approvals = Object.entries(t.autonomy).find(([level]) => level === mandate.autonomy);
  if (approvals) lines.push(approvals[1]);
  for (const part of ['directive', 'limits'] as const) {
    const json = oneLine(mandate[part] ?? '');
    if (json && json !== '{}') lines.push(fill(t[part], { json }));
  }
  return lines.join('\n');
}

/** The topics that a role's doc names after READ BEFORE PLAYING, on one line or as bullets. */
export function readingList(doc: string): string[] {
  const all = (text: string, name: 'readingList' | 'topic') => [...text.matchAll(pattern(name, 'g'))].map((found) => found[1] ?? '');
  return [...new Set(all(doc, 'readingList').flatMap((list) => all(list.replace(pattern('aside', 'g'), ''), 'topic')))];
}

/** Keeps a value from adding a line of its own, or hiding text from the player who pastes it. */
const oneLine = (text: string) => text.replace(pattern('invisible', 'g'), ' ').trim();
