import assert from 'node:assert/strict';
import { test, type TestContext } from 'node:test';
import { createPlayerConsole, type ConsoleOptions, type SeatTarget, type Snapshot } from '@seatline/console';

const red = { match: 'm', team: 'red', role: 'lead' };
const blue = { ...red, team: 'blue' };
const seat = (target: SeatTarget) => ({ commanders: [], seats: [], seat: { target, observationBytes: 4001 } });
const settle = () => new Promise(setImmediate);

/** A client whose clock the test turns, and whose requests it answers. An aborted request can still be answered. */
function setUp(t: TestContext, options: Partial<ConsoleOptions> = {}) {
  t.mock.timers.enable({ apis: ['setTimeout', 'setInterval'] });
  const game: { token: string; target?: SeatTarget } = { token: 'one', target: red };
  const requests: { body: unknown; signal: AbortSignal; respond: (response: Response) => void }[] = [];
  const client = createPlayerConsole({
    url: 'https://play.example',
    credential: () => game.token,
    target: () => game.target,
    fetch: (_, init) => new Promise((respond) => requests.push({ body: JSON.parse(String(init?.body)), signal: init!.signal!, respond })),
    ...options,
  });
  const heard: Snapshot[] = [];
  const pass = (ms: number) => t.mock.timers.tick(ms);
  const listen = () => {
    const stop = client.subscribe((snapshot) => heard.push(snapshot));
    pass(1);
    return stop;
  };
  const answer = async (body: object, status = 200, request = requests.at(-1)) => {
    request?.respond({ ok: status === 200, status, text: async () => JSON.stringify(body) } as Response);
    await settle();
  };
  return { client, game, requests, heard, pass, listen, answer };
}

test('it polls only while it has a listener, one request at a time', async (t) => {
  const { requests, heard, pass, listen, answer } = setUp(t);
  pass(5000);
  assert.equal(requests.length, 0);
  const [first, second] = [listen(), listen()];
  pass(5000);
  assert.equal(requests.length, 1);
  await answer(seat(red));
  first();
  first();
  pass(1000);
  assert.equal(requests.length, 2);
  second();
  assert.ok(requests[1]?.signal.aborted);
  await answer(seat(red));
  pass(60_000);
  assert.equal(requests.length, 2);
  listen();
  assert.deepEqual(heard.map((s) => s.status), ['loading', 'loading', 'live', 'live', 'loading']);
});

test('it sends no target for the roster, and only the known fields of one', (t) => {
  const { client, game, requests } = setUp(t);
  for (game.target of [undefined, { ...red, commander: 'c', colour: 'red' } as SeatTarget]) void client.refresh();
  assert.deepEqual(requests.map((r) => r.body), [{}, { target: { ...red, commander: 'c' } }]);
});

for (const [what, change] of Object.entries({ target: { target: blue }, credential: { token: 'two' } })) {
  test(`nothing of the last ${what} is shown after it changes`, async (t) => {
    const { client, game, requests, heard, pass, listen, answer } = setUp(t);
    listen();
    await answer(seat(red));
    Object.assign(game, change);
    pass(100);
    assert.deepEqual([heard.at(-1)?.status, heard.at(-1)?.seat], ['loading', undefined]);

    pass(1);
    await answer(seat(blue));
    assert.deepEqual(client.snapshot().seat?.target, blue);
    pass(1000);
    heard.length = 0;
    Object.assign(game, { token: 'one', target: red });
    await answer(seat(blue), 200, requests.at(-1));
    assert.deepEqual(heard.map((s) => [s.status, s.seat]), [['loading', undefined]], 'an answer that was on its way is dropped');
  });
}

test('a refusal clears the data; an outage keeps it, says so, and slows the polling', async (t) => {
  const { client, requests, pass, listen, answer } = setUp(t);
  const state = () => [client.snapshot().status, client.snapshot().error?.code, client.snapshot().seat?.target];
  listen();
  await answer(seat(red));
  pass(1000);
  await answer({ code: 'unavailable' }, 503);
  assert.deepEqual(state(), ['reconnecting', 'unavailable', red]);
  pass(1999);
  assert.equal(requests.length, 2);
  pass(1);
  await answer({ code: 'not_found' }, 404);
  assert.deepEqual([...state(), client.snapshot().observation], ['refused', 'not_found', undefined, undefined]);
  pass(4000);
  await answer(seat(red));
  assert.deepEqual(state(), ['live', undefined, red]);
});

for (const [options, observation] of [
  [{}, { bytes: 4001, tokens: 1001 }],
  [{ bytesPerToken: 2.5, pricePerMTok: 3 }, { bytes: 4001, tokens: 1601, cost: 0.004803 }],
  [{ pricePerMTok: 0 }, { bytes: 4001, tokens: 1001, cost: 0 }],
] as const) {
  test(`an observation is priced with ${JSON.stringify(options)}`, async (t) => {
    const { client, answer } = setUp(t, options);
    const [snapshot] = await Promise.all([client.refresh(), answer(seat(red))]);
    assert.deepEqual(snapshot.observation, observation);
  });
}

test('a listener that throws stops neither the others nor the polling', async (t) => {
  const { client, requests, heard, pass, listen, answer } = setUp(t);
  const logged = t.mock.method(console, 'error', () => {});
  client.subscribe(() => assert.fail());
  listen();
  await answer(seat(red));
  pass(1000);
  assert.deepEqual([heard.at(-1)?.status, requests.length, logged.mock.callCount()], ['live', 2, 2]);
});

test('an approval is addressed to its commander or to its exact seat', (t) => {
  const { client, requests } = setUp(t);
  void client.resolveApproval({ kind: 'commander', commander: 'c' }, 'a', true);
  void client.resolveApproval({ kind: 'commander', commander: 'c', seat: red }, 'a', false);
  void client.readApproval({ kind: 'seat', ...red }, 'a');
  assert.deepEqual(requests.map((r) => r.body), [
    { commander: 'c', approval: 'a', approve: true },
    { target: { ...red, commander: 'c' }, approval: 'a', approve: false },
    { target: red, approval: 'a' },
  ]);
});

test('a bad option is named', () => {
  for (const bad of [{ bytesPerToken: 0 }, { pricePerMTok: NaN }, { pricePerMTok: -1 }, { pollMs: 10 }, { url: '/player' }]) {
    assert.throws(() => createPlayerConsole({ url: 'https://play.example', credential: () => 't', ...bad }), new RegExp(`${Object.keys(bad)} must`));
  }
});
