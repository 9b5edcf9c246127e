import { wordFor, WORDS } from '../../connect/src/words.js';
import type { Approval, SourceFile } from '../../connect/src/wire.gen.js';
import type { ApprovalTarget, PlayerConsole } from './client.js';
import { h, type Child } from './dom.js';
import { clock, code, heading, note, plural, section } from './parts.js';
import type { Snapshot } from './snapshot.js';

export type Resolve = (target: ApprovalTarget, id: string, approve: boolean) => unknown;

interface Waiting {
  approval: Approval;
  target: ApprovalTarget;
  name: string;
}

/** What the panel knows of an approval besides the snapshot. */
interface Review {
  reading: AbortController;
  files?: SourceFile[];
  unreadable?: string;
  refused?: string;
  armed?: boolean;
  answered?: boolean;
}

// A click that was meant for the last approval must not land on one that has just taken its place.
const armAfterMs = 500;

/** A seat's approval may also be listed under its commander. It is shown once. */
export function waiting({ seat, commanders, target: asked }: Snapshot): Waiting[] {
  const all: Waiting[] = [];
  if (seat?.target) {
    const { match, team, role } = seat.target;
    const target: ApprovalTarget = asked?.commander
      ? { kind: 'commander', commander: asked.commander, seat: { match, team, role } }
      : { kind: 'seat', match, team, role };
    all.push(...seat.approvals.map((approval) => ({ approval, target, name: seat.state?.commanderName ?? '' })));
  }
  for (const { commander: c, approvals } of commanders) {
    if (c) all.push(...approvals.map((approval) => ({ approval, target: { kind: 'commander', commander: c.id } as const, name: c.name })));
  }
  return all.filter(({ approval }, i) => approval.status === 'pending' && all.findIndex((w) => w.approval.id === approval.id) === i);
}

/** Draws approvals, and reads the code of each once. Nothing can be approved until its code is on show. */
export function createApprovals(client: PlayerConsole, resolve: Resolve | undefined, redraw: () => void) {
  const reviews = new Map<string, Review>();

  function open({ approval, target }: Waiting): Review {
    const review: Review = { reading: new AbortController() };
    reviews.set(approval.id, review);
    const read = approval.files.length > 0 ? Promise.resolve(approval) : client.readApproval(target, approval.id, { signal: review.reading.signal });
    read.then(({ files }) => show(review, files), (error: unknown) => (review.unreadable = reason(error))).finally(redraw);
    return review;
  }

  function show(review: Review, files: SourceFile[]) {
    review.files = files;
    setTimeout(() => {
      review.armed = true;
      redraw();
    }, armAfterMs);
  }

  async function answer({ approval, target }: Waiting, review: Review, approve: boolean) {
    Object.assign(review, { answered: true, refused: undefined });
    redraw();
    try {
      await resolve?.(target, approval.id, approve);
      // A panel that has closed meanwhile sends nothing more.
      if (!review.reading.signal.aborted) await client.refresh();
    } catch (error) {
      Object.assign(review, { answered: false, refused: reason(error) });
      redraw();
    }
  }

  function card(item: Waiting): Child {
    const { id, kind, version, role, expiresAt } = item.approval;
    const review = reviews.get(id) ?? open(item);
    const word = wordFor(WORDS.approvals, kind);
    return h('div.card.approval', { key: id, attributes: { role: 'group', 'aria-label': `${word.label}, ${role}` } },
      heading(4, word.label),
      note([item.name, role, version > 0 && `version ${version}`, expiresAt && `until ${clock(expiresAt)}`].filter(Boolean).join(' · ')),
      h('div', {}, word.detail),
      review.files?.map(({ name, text }) => [h('div.note', { key: `name ${name}` }, `${name} · ${plural(text.trimEnd().split('\n').length, 'line')}`), code(`Code of ${name}`, text)]),
      review.files?.length === 0 && note('Its code is not available to read.'),
      !review.files && !review.unreadable && note('Reading the code…'),
      review.unreadable && problem(`The code could not be read: ${review.unreadable}`),
      review.refused && problem(`That did not go through: ${review.refused}`),
      h('div.buttons', { key: 'buttons' },
        review.unreadable && button('Read again', true, () => {
          open(item);
          redraw();
        }),
        resolve && button('Decline', !review.answered, () => answer(item, review, false)),
        resolve && button('Approve', !review.answered && review.armed === true, () => answer(item, review, true), '.primary'),
      ),
    );
  }

  /** Forgets all but these, and stops reading the others. */
  function keep(items: Waiting[]) {
    for (const [id, review] of reviews) {
      if (items.some(({ approval }) => approval.id === id)) continue;
      review.reading.abort();
      reviews.delete(id);
    }
  }

  return { keep, view: (items: Waiting[]): Child => items.length > 0 && section('Waiting for you', items.map(card)) };
}

const reason = (error: unknown) => (error instanceof Error ? error.message : String(error));

const problem = (text: string) => h('div.banner.bad', { key: text, attributes: { role: 'alert' } }, text);

// A button with the `disabled` attribute would drop the keyboard's focus.
const button = (label: string, enabled: boolean, action: () => void, style = '') =>
  h(`button.button${style}`, { key: label, onClick: enabled ? action : undefined, attributes: { type: 'button', 'aria-disabled': String(!enabled) } }, label);
