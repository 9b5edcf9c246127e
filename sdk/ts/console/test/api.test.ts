import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { test, type TestContext } from 'node:test';
import { createOwnerApi } from '@seatline/console';

async function serve(t: TestContext, listener: RequestListener, token = 'owner-token') {
  const server = createServer(listener).listen(0, '127.0.0.1');
  t.after(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return createOwnerApi({ url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, credential: () => token });
}

test('a method is a POST of JSON with the token', async (t) => {
  const seen: unknown[] = [];
  const api = await serve(t, async (request, response) => {
    seen.push(request.method, request.url, request.headers.authorization, request.headers['content-type'], await text(request));
    response.end('{"run":"r_1"}');
  });
  assert.equal((await api.startPractice({ commander: 'c', ticks: '600' })).run, 'r_1');
  assert.deepEqual(seen, ['POST', '/seatline.v1.OwnerService/StartPractice', 'Bearer owner-token', 'application/json', '{"commander":"c","ticks":"600"}']);
});

test('every failure is an OwnerError with a code', async (t) => {
  const answers: [RequestListener, object][] = [
    [(_, r) => r.writeHead(404).end('{"code":"not_found","message":"no such seat"}'), { code: 'not_found', message: 'no such seat', temporary: false }],
    [(_, r) => r.writeHead(502).end('<h1>Bad gateway</h1>'), { code: 'unavailable', temporary: true }],
    [(_, r) => r.end('<h1>Sign in to the Wi-Fi</h1>'), { code: 'unknown', temporary: true }],
    [(_, r) => r.end('null'), { code: 'unknown' }],
    [(_, r) => r.writeHead(307, { Location: '/elsewhere' }).end(), { code: 'unavailable' }],
    [(_, r) => r.destroy(), { code: 'unavailable' }],
  ];
  for (const [listener, error] of answers) await assert.rejects((await serve(t, listener)).describeGame(), { name: 'OwnerError', ...error });

  const silent = await serve(t, () => {});
  await assert.rejects(silent.describeGame({}, { timeoutMs: 20 }), { code: 'deadline_exceeded' });
  await assert.rejects(silent.describeGame({}, { signal: AbortSignal.abort() }), { code: 'canceled' });
});

test('nothing is sent without a usable token', async (t) => {
  for (const token of ['', 'a\nb']) {
    await assert.rejects((await serve(t, (_, r) => r.end('{}'), token)).describeGame(), { code: 'unauthenticated' });
  }
});
