import { connectionWord } from '../../connect/src/words.js';
import type { CommanderConsole, Connection, HeldSeat, PracticeRun } from '../../connect/src/wire.gen.js';
import { h, type Child } from './dom.js';
import { chip, count, facts, heading, note, orders, readiness, section } from './parts.js';
import type { Snapshot } from './snapshot.js';

export function roster({ commanders, seats, seat, status }: Snapshot): Child {
  const others = seats.filter(({ target }) => JSON.stringify(place(target)) !== JSON.stringify(place(seat?.target)));
  return [
    commanders.length > 0 && section('Commanders', commanders.map((c) => commander(c, c.commander?.id === seat?.state?.commander))),
    others.length > 0 && section(seat ? 'Your other seats' : 'Your seats', others.map((held) => heldSeat(held, commanders))),
    status === 'live' && !seat && commanders.length === 0 && section('Commanders', note('You have none yet. Connect your AI to make one.')),
  ];
}

const place = (target: HeldSeat['target']) => [target?.match, target?.team, target?.role];

function commander(entry: CommanderConsole, shownAbove: boolean): Child {
  const { commander: c, active, connections, hasToken, reservations, practiceRuns, closed } = entry;
  if (!c) return undefined;
  const status = c.kind === 'policy' ? 'Policy only' : active || connections.length > 0 ? connectionWord(active).label : hasToken ? 'Has a token' : 'Not connected';
  return h('div.card', { key: c.id },
    h('div.row', {}, heading(4, c.name), chip(status, active ? 'good' : 'plain')),
    note(`${c.roles.join(', ')} · ${c.match ? 'in a match' : 'in the lobby'}`),
    closed && h('div.banner.warn', {}, 'You have seen more of this match than its seat has, so the rest is hidden until it ends.'),
    facts({
      Harnesses: connections.length > 0 && connections.map(connection),
      Reserved: reservations.length > 0 && reservations.map((r) => h('div', {}, `${r.seat?.team} ${r.seat?.role} `, readiness(r.readiness))),
      ...(shownAbove ? {} : orders(c.settings)),
      Practice: practiceRuns.length > 0 && practiceRuns.map(practice),
    }),
  );
}

// The domain has a line of its own, so that a client's name cannot pass for it.
const connection = ({ clientName, active, verifiedDomain }: Connection) => [
  h('div.row', {}, h('span', {}, clientName), chip(connectionWord(active).label, active ? 'good' : 'plain')),
  note(verifiedDomain ? `verified as ${verifiedDomain}` : 'unverified'),
];

function practice({ role, state, outcome, ticks, error }: PracticeRun): Child {
  const result = state === 'ended' ? chip(outcome, outcome === 'win' ? 'good' : 'plain') : chip(state, state === 'failed' ? 'bad' : 'plain');
  return h('div', {}, result, ` ${role}, ${count(ticks)} ticks`, error && note(error));
}

function heldSeat({ target, controller, state, closed }: HeldSeat, commanders: CommanderConsole[]): Child {
  const name = commanders.find((c) => c.commander?.id === target?.commander)?.commander?.name;
  const holder = controller === 'human' ? 'you' : controller === 'bot' ? "the game's bot" : (name ?? 'your commander');
  return h('div.row', {}, h('span', {}, `${target?.team} ${target?.role} · ${holder}`), chip(closed ? 'no coaching' : state));
}
