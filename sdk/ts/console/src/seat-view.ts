import { wordFor, WORDS } from '../../connect/src/words.js';
import type { PausedSeat, PolicyConsole, RecentIntent, SeatConsole, Usage } from '../../connect/src/wire.gen.js';
import { h, type Child } from './dom.js';
import { chip, clock, code, count, facts, heading, money, note, orders, plain, plural, readiness, section, tally, type Tone } from './parts.js';
import type { ObservationCost } from './snapshot.js';

const driverTones: Record<string, Tone> = { live: 'good', policy: 'good', human: 'good', bot: 'warn', held: 'warn', paused: 'warn' };

export function seatSummary({ state, target, phase, tick, outcome, present, paused }: SeatConsole): Child {
  const driver = state?.driver ?? 'none';
  const progress = phase === 'lobby' ? 'in the lobby' : `tick ${count(tick)}`;
  return h('div.section', { key: 'seat' },
    h('div.row', {}, heading(4, state?.commanderName || 'Your seat'), chip(wordFor(WORDS.drivers, driver).label, driverTones[driver])),
    note([target?.team, target?.role, progress, outcome !== 'running' && outcome].filter(Boolean).join(' · ')),
    paused.map(pause),
    facts({
      'Your AI': state?.controller === 'agent' && (present ? 'Here now' : 'Not here'),
      Readiness: readiness(state?.readiness ?? ''),
      ...(state?.commander ? orders(state.settings) : {}),
    }),
  );
}

function pause({ seat, pause: why }: PausedSeat): Child {
  const since = why?.since ? ` since ${clock(why.since)}` : '';
  const until = why?.until ? ` It plays on at ${clock(why.until)}.` : '';
  return h('div.banner.warn', {}, `The match has waited for the AI of ${seat?.team} ${seat?.role}${since}.${until}`);
}

export function seatActivity(seat: SeatConsole, observation: ObservationCost | undefined, currency: string): Child {
  return [
    seat.policy && policy(seat.policy),
    (seat.intents.length > 0 || tally(seat.rejections)) && section('Recent moves', intents(seat.intents), facts({ Refused: tally(seat.rejections) })),
    (observation || Boolean(seat.usage?.reports)) && section('Cost', facts({
      Observation: observation && `${count(observation.bytes)} bytes, about ${plural(observation.tokens, 'token')}`,
      'Each read': observation?.cost !== undefined && `about ${money(currency, observation.cost)}`,
      'Self-reported': seat.usage?.reports ? usage(seat.usage) : undefined,
    })),
  ];
}

function policy(p: PolicyConsole): Child {
  return section('Policy',
    p.gaveUp && h('div.banner.bad', {}, 'It was stopped too often, and rests until the next deploy.'),
    facts({
      Version: `${p.version}${p.imported ? ', imported: its log and errors are withheld' : ''}`,
      Calls: `${count(p.calls)} · ${plural(p.errors, 'error')} · ${plural(p.timeouts, 'timeout')}`,
      Time: `${p.meanMs.toFixed(2)} ms mean · ${p.maxMs.toFixed(2)} ms at most`,
      Moves: `${count(p.intentsEmitted)} sent · ${count(p.intentsRejected)} refused`,
      Refused: tally(p.rejections),
      'Last error': p.lastError && h('span.mono.bad', {}, p.lastError),
    }),
    p.logs.length > 0 && [note('Log'), code('Policy log', p.logs.join('\n'), 'tail')],
  );
}

function intents(recent: RecentIntent[]): Child {
  const rows = recent.map(({ tick, intent, code: ack }) =>
    h('div.move', {}, h('span.label', {}, count(tick)), h('span', {}, plain(intent) || 'did not fit the schema'), chip(ack, ack === 'ok' ? 'good' : 'warn')));
  return rows.length > 0 && code('Recent moves', rows, 'tail');
}

/** A figure that the agent never gave is left out: it is not zero. Its cost is in dollars, whatever the panel's currency. */
function usage({ inputTokens, outputTokens, costUsd, latencyMs }: Usage): string {
  return [
    inputTokens !== undefined && `${count(inputTokens)} tokens in`,
    outputTokens !== undefined && `${count(outputTokens)} tokens out`,
    costUsd !== undefined && money('US$', costUsd),
    latencyMs !== undefined && `${(latencyMs / 1000).toFixed(1)} s of thinking`,
  ].filter(Boolean).join(' · ');
}
