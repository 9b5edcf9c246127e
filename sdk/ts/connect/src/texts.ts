// The Go package beside texts.json has the same functions for the service's own pages. A test compares the two.
import texts from '../texts.json' with { type: 'json' };

export { texts };

export const pattern = (name: keyof typeof texts.patterns, flags = ''): RegExp => new RegExp(texts.patterns[name], `u${flags}`);

/** It makes one pass, so a value is never read as a template. */
export const fill = (template: string, values: Record<string, string>): string =>
  template.replace(/\{(\w+)\}/g, (whole, name: string) => values[name] ?? whole);
