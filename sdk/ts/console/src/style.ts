// Defaults are var()'s fallbacks, so that a game can set a variable on any ancestor of the panel.
const defaults = {
  background: 'rgb(16 19 27 / 0.94)',
  surface: 'rgb(255 255 255 / 0.05)',
  'code-background': 'rgb(0 0 0 / 0.35)',
  border: 'rgb(255 255 255 / 0.13)',
  text: '#e8ebf2',
  muted: '#a3acbf',
  accent: '#8ab4ff',
  'accent-text': '#0c1424',
  good: '#6fdca0',
  warn: '#f5c56b',
  bad: '#ff9a91',
  font: 'system-ui, sans-serif',
  'mono-font': 'ui-monospace, Menlo, Consolas, monospace',
  'font-size': '13px',
  radius: '12px',
  width: '400px',
  inset: '12px',
  'z-index': '1000',
};

const v = (name: keyof typeof defaults) => `var(--seatline-console-${name}, ${defaults[name]})`;
const line = `1px solid ${v('border')}`;
const small = `calc(${v('radius')} / 2)`;

/** Each key follows ".seatline-console" inside :where(), so no rule has any specificity. */
const rules = {
  '': `position: fixed; top: ${v('inset')}; right: ${v('inset')}; z-index: ${v('z-index')}; box-sizing: border-box;
    width: min(${v('width')}, 100vw - 2 * ${v('inset')}); max-height: calc(100dvh - 2 * ${v('inset')});
    display: flex; flex-direction: column; overflow: hidden; pointer-events: auto; user-select: text; outline: none;
    color: ${v('text')}; background: ${v('background')}; backdrop-filter: blur(10px); border: ${line}; border-radius: ${v('radius')};
    box-shadow: 0 12px 40px rgb(0 0 0 / 0.4); font: ${v('font-size')} / 1.45 ${v('font')}; font-variant-numeric: tabular-nums;
    text-align: start; overflow-wrap: anywhere; scrollbar-color: ${v('border')} transparent`,
  ' :focus-visible': `outline: 2px solid ${v('accent')}; outline-offset: -2px`,
  '-header': `display: flex; align-items: center; gap: 0.8em; padding: 0.5em 0.5em 0.5em 1.1em; border-bottom: ${line}`,
  '-title': 'flex: 1; font-size: 1.1em; font-weight: 650',
  '-body': 'overflow-y: auto; overscroll-behavior: contain; scrollbar-width: thin',
  '-old': 'opacity: 0.7',
  '-section': 'display: grid; grid-template-columns: minmax(0, 1fr); gap: 0.5em; padding: 0.9em 1.1em',
  '-section:not(:first-child)': `border-top: ${line}`,
  '-heading': `color: ${v('muted')}; font-size: 0.85em; font-weight: 650; letter-spacing: 0.07em; text-transform: uppercase`,
  '-name': 'font-size: 1.15em; font-weight: 650',
  '-row': 'display: flex; align-items: baseline; justify-content: space-between; gap: 0.8em',
  '-row > .seatline-console-chip': 'flex: none',
  '-note': `color: ${v('muted')}`,
  '-card': `display: grid; grid-template-columns: minmax(0, 1fr); gap: 0.4em; padding: 0.8em; background: ${v('surface')}; border-radius: ${small}`,
  '-approval': `box-shadow: inset 3px 0 ${v('warn')}; padding-left: 1em`,
  '-facts': 'display: grid; grid-template-columns: 7.2em minmax(0, 1fr); align-items: baseline; gap: 0.3em 0.6em; margin: 0',
  '-facts:empty': 'display: none',
  '-label': `color: ${v('muted')}`,
  '-value': 'margin: 0',
  '-value > div + div:not(.seatline-console-note)': 'margin-top: 0.3em',
  '-chips': 'display: flex; flex-wrap: wrap; gap: 0.3em',
  '-chip': `display: inline-block; padding: 0.05em 0.65em; border-radius: 1em; font: 600 0.9em / 1.5 ${v('font')};
    background: color-mix(in srgb, currentcolor 14%, transparent)`,
  '-banner': `padding: 0.55em 0.8em; border-radius: ${small}; background: color-mix(in srgb, currentcolor 12%, transparent)`,
  '-trouble': 'padding: 0.9em 1.1em; border-radius: 0',
  '-mono': `font: 0.92em / 1.5 ${v('mono-font')}`,
  '-code': `padding: 0.55em 0.7em; overflow-y: auto; scrollbar-width: thin; border-radius: ${small}; background: ${v('code-background')};
    font: 0.92em / 1.5 ${v('mono-font')}; white-space: pre-wrap; tab-size: 2`,
  '-source': 'max-height: 15em',
  '-tail': 'max-height: 8.6em; display: flex; flex-direction: column-reverse',
  '-move': 'display: grid; grid-template-columns: minmax(5ch, auto) minmax(0, 1fr) auto; align-items: baseline; gap: 0.8em; padding: 0.1em 0',
  '-buttons': 'display: flex; justify-content: flex-end; gap: 0.6em; margin-top: 0.2em',
  '-buttons:empty': 'display: none',
  '-button': `min-height: 2.5em; padding: 0 1.1em; border: ${line}; border-radius: ${small}; color: inherit; background: ${v('surface')};
    font: inherit; font-weight: 600; cursor: pointer`,
  '-button:hover': 'filter: brightness(1.15)',
  '-button:focus-visible': 'outline-offset: 2px',
  '-button[aria-disabled=true]': 'opacity: 0.5; cursor: default',
  '-primary': `color: ${v('accent-text')}; background: ${v('accent')}`,
  '-close': 'min-height: 0; width: 1.8em; height: 1.8em; padding: 0; border: 0; background: none; font-size: 1.4em; font-weight: 400',
  '-plain': `color: ${v('muted')}`,
  '-good': `color: ${v('good')}`,
  '-warn': `color: ${v('warn')}`,
  '-bad': `color: ${v('bad')}`,
};

let sheet: CSSStyleSheet | undefined;

/** A constructed sheet works in a shadow root, and under a content security policy that forbids inline styles. */
export function adoptStyle(element: Element): void {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(Object.entries(rules).map(([rest, body]) => `:where(.seatline-console${rest}) { ${body} }`).join('\n'));
  }
  const root = element.getRootNode();
  const holder = root instanceof ShadowRoot ? root : element.ownerDocument;
  if (!holder.adoptedStyleSheets.includes(sheet)) holder.adoptedStyleSheets = [...holder.adoptedStyleSheets, sheet];
}
