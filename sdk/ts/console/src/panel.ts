import { createApprovals, waiting, type Resolve } from './approvals.js';
import type { PlayerConsole } from './client.js';
import { draw, h, type Child } from './dom.js';
import { isToggle, shield } from './keys.js';
import { note, plural } from './parts.js';
import { roster } from './roster-view.js';
import { seatActivity, seatSummary } from './seat-view.js';
import type { Snapshot } from './snapshot.js';
import { adoptStyle } from './style.js';

export interface PanelOptions {
  console: PlayerConsole;
  /** Default: the page's body. */
  mount?: Element | ShadowRoot;
  /** A KeyboardEvent's `code` or `key`, or null for none. Default: "Backslash". */
  toggleKey?: string | null;
  /** It goes before the price of an observation. Default: "$". */
  currency?: string;
  /** Default: "Your AI". */
  title?: string;
  /** Without `resolveApproval`, approvals are read-only. The client's own will do. */
  actions?: { resolveApproval?: Resolve };
}

export interface ConsolePanel {
  readonly element: HTMLElement;
  readonly isOpen: boolean;
  /** Opens or closes it; by default, whichever it is not. */
  toggle(this: void, open?: boolean): void;
  /** Removes it for good. */
  destroy(this: void): void;
}

/** The panel starts closed, and sends nothing while it is. */
export function mountConsolePanel(options: PanelOptions): ConsolePanel {
  const { console: client, mount = document.body, toggleKey = 'Backslash', currency = '$', title = 'Your AI' } = options;
  const page = mount.ownerDocument;
  const element = page.createElement('div');
  Object.assign(element, { className: 'seatline-console', role: 'dialog', ariaLabel: title, tabIndex: -1, lang: 'en' });
  element.style.display = 'none';
  mount.append(element);

  const approvals = createApprovals(client, options.actions?.resolveApproval, redraw);
  const alive = new AbortController();
  let isOpen = false;
  let unsubscribe: (() => void) | undefined;
  let opener: Element | null = null;

  function redraw() {
    if (!isOpen) return;
    const snapshot = client.snapshot();
    const { seat, observation } = snapshot;
    const asks = waiting(snapshot);
    const focused = element.matches(':focus-within');
    approvals.keep(asks);
    draw(element, [
      h('div.header', {},
        h('div.title', { attributes: { role: 'heading', 'aria-level': '2' } }, title),
        h('span.warn', { attributes: { role: 'status' } }, asks.length > 0 && `${plural(asks.length, 'approval')} waiting`),
        h('button.button.close', { onClick: () => toggle(false), attributes: { type: 'button', 'aria-label': 'Close' } }, '×'),
      ),
      h('div', { attributes: { role: 'alert' } }, trouble(snapshot)),
      h(snapshot.status === 'reconnecting' ? 'div.body.old' : 'div.body', { attributes: { tabindex: '0', role: 'group', 'aria-label': 'Details' } },
        snapshot.status === 'loading' && h('div.section', {}, note('Loading…')),
        approvals.view(asks),
        seat && [seatSummary(seat), seatActivity(seat, observation, currency)],
        roster(snapshot),
      ),
    ]);
    // The control in focus may have gone with its approval.
    if (focused && !element.matches(':focus-within')) element.focus({ preventScroll: true });
  }

  function toggle(open?: boolean) {
    // As a button's listener, it is given an event.
    const wanted = typeof open === 'boolean' ? open : !isOpen;
    if (wanted === isOpen || alive.signal.aborted) return;
    isOpen = wanted;
    if (isOpen) {
      opener = page.activeElement;
      adoptStyle(element);
      element.style.display = '';
      unsubscribe = client.subscribe(redraw);
      element.focus({ preventScroll: true });
      return;
    }
    unsubscribe?.();
    approvals.keep([]);
    if (element.matches(':focus-within') && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    element.style.display = 'none';
    draw(element, []);
  }

  shield(element, () => toggle(false));
  if (toggleKey !== null) {
    page.addEventListener('keydown', (event) => {
      if (!isToggle(event, toggleKey)) return;
      event.preventDefault();
      toggle();
    }, { signal: alive.signal, capture: true });
  }

  return {
    element,
    get isOpen() {
      return isOpen;
    },
    toggle,
    destroy() {
      toggle(false);
      alive.abort();
      element.remove();
    },
  };
}

const refusals: Record<string, string> = {
  unauthenticated: 'You are not signed in, or your sign-in has run out.',
  not_found: 'You do not hold this seat now.',
  permission_denied: 'You may not see this now.',
};

function trouble({ status, error }: Snapshot): Child {
  if (!error) return undefined;
  const lead = status === 'reconnecting' ? 'Reconnecting. Anything below may be out of date.' : (refusals[error.code] ?? 'The service refused the request.');
  return h(status === 'reconnecting' ? 'div.banner.trouble.warn' : 'div.banner.trouble.bad', {}, lead, note(error.message));
}
