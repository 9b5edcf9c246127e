import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import * as kit from '@seatline/connect';

const mcpUrl = 'https://play.example/g/acme/tag/mcp';
const ids = (list: readonly { id: string }[]) => list.map(({ id }) => id);
const code = (...args: Parameters<typeof kit.harnessSetup>) => kit.harnessSetup(...args).steps.map((step) => step.code);

test('each harness is offered only in the ways that it can connect', () => {
  const local = ['claude-code', 'codex', 'gemini-cli', 'cursor', 'vscode'] satisfies kit.HarnessId[];
  assert.deepEqual(ids(kit.harnesses('oauth')), [...local, 'claude-ai', 'chatgpt', 'other'] satisfies kit.HarnessId[]);
  assert.deepEqual(ids(kit.harnesses('token')), [...local, 'claude-api', 'other'] satisfies kit.HarnessId[]);
  assert.throws(() => code('claude-api', { mcpUrl, serverName: 'tag' }), /no set-up/);
  assert.throws(() => code('chatgpt', { mcpUrl, serverName: 'tag', token: 't' }), /no set-up/);
  assert.throws(() => code('codex', { mcpUrl, serverName: 'tag', channel: true }), /no set-up/);
});

test('the set-ups have the forms that the harnesses document', () => {
  const first = (id: kit.HarnessId) => code(id, { mcpUrl, serverName: 'tag' })[0] ?? '';
  assert.equal(first('claude-code'), `claude mcp add --transport http tag "${mcpUrl}"`);
  assert.equal(first('codex'), `codex mcp add tag --url "${mcpUrl}"`);
  assert.equal(first('gemini-cli'), `gemini mcp add --transport http tag "${mcpUrl}"`);
  assert.deepEqual(JSON.parse(first('cursor')), { mcpServers: { tag: { url: mcpUrl } } });
  assert.deepEqual(JSON.parse(first('vscode')), { servers: { tag: { type: 'http', url: mcpUrl } } });
  assert.deepEqual([first('claude-ai'), first('chatgpt')], [mcpUrl, mcpUrl]);
  assert.deepEqual(JSON.parse(code('claude-api', { mcpUrl, serverName: 'tag', auth: 'token' })[1] ?? ''), {
    mcp_servers: [{ type: 'url', name: 'tag', url: mcpUrl, authorization_token: 'YOUR_TOKEN' }],
    tools: [{ type: 'mcp_toolset', mcp_server_name: 'tag' }],
  });
});

test('the channel goes through the bridge', () => {
  const options = { mcpUrl, serverName: 'tag', channel: true, token: 'secret' };
  assert.deepEqual(code('claude-code', options), [
    `claude mcp add --env "SEATLINE_TOKEN=secret" --transport stdio tag -- seatline-agent bridge --url "${mcpUrl}" --channel`,
    'claude --dangerously-load-development-channels server:tag',
  ]);
});

test('a title, a URL and a token stay text in a real shell and in JSON', () => {
  const options = { mcpUrl: 'http://[::1]:80/~a/?b=%20&c=+', serverName: '--"$(echo x)`;\n{url} Ünï' };
  for (const token of [undefined, '~a/b+c==']) {
    for (const { id } of kit.harnesses(token ? 'token' : 'oauth')) {
      const read = kit.harnessSetup(id, { ...options, token }).steps.flatMap(({ language, code: text }) => {
        if (language === 'sh') return execFileSync('sh', ['-c', `printf '%s\\n' ${text}`], { encoding: 'utf8' }).split('\n');
        return language === 'json' ? JSON.stringify(JSON.parse(text)).split('"') : [text];
      });
      assert.ok(read.includes(options.mcpUrl), `${id}: ${read}`);
      assert.ok(read.includes('echo-x-url-n') || ['claude-ai', 'chatgpt', 'other'].includes(id), `${id}: ${read}`);
      assert.ok(!token || read.some((word) => word.endsWith(token)), `${id}: ${read}`);
    }
  }
  for (const character of '"\'`$\\!{} \n\t;<>|é') {
    assert.throws(() => code('codex', { ...options, mcpUrl: mcpUrl + character }), /MCP URL/);
    assert.throws(() => code('codex', { ...options, token: `t${character}` }), /token must/);
  }
  assert.throws(() => code('other', { ...options, mcpUrl: 'javascript:a' }), /MCP URL/);
  assert.deepEqual([kit.serverName('将棋'), kit.serverName(`${'a'.repeat(31)} b`)], ['game', 'a'.repeat(31)]);
});

test('presets are cut to the game, and settings find theirs', () => {
  const all = ids(kit.WORDS.scopes);
  assert.deepEqual(kit.presets(all), kit.MANDATE_PRESETS);
  assert.deepEqual(kit.presets(['act']).map((p) => [p.id, p.scopes]), [['autonomous', ['act']]]);
  assert.deepEqual(kit.presets(['say', 'act']).map((p) => [p.id, p.scopes]), [['autonomous', ['act', 'say']], ['advisor', ['say']]]);
  assert.deepEqual(ids(kit.presets(['policy'])), ['autonomous', 'advisor']);
  for (let bits = 0; bits < 2 ** all.length; bits++) {
    const supported = all.filter((_, i) => bits & (1 << i));
    for (const preset of kit.presets(supported)) assert.deepEqual(kit.presetFor(supported, [...preset.scopes].reverse(), preset.autonomy), preset);
  }
  assert.equal(kit.presetFor(['act'], all).label, 'Autonomous');
  assert.equal(kit.presetFor(all, all, 'per_move').label, 'Custom');
  assert.equal(kit.presetFor(all, ['act']).label, 'Custom');
});

test('a reading list is a line or bullets', () => {
  for (const [doc, topics] of [
    ['Run, and hide.', []],
    ['READ BEFORE PLAYING: rules, intent/moveTo, and `map`. Then run, fast.', ['rules', 'intent/moveTo', 'map']],
    ['**READ BEFORE PLAYING:** rules (short, but vital) and units; rules\nOther text, here.', ['rules', 'units']],
    ['READ BEFORE PLAYING\r\n- rules: how to win, and lose\r\n* `map` - where, and when\r\n\r\n- not-this', ['rules', 'map']],
  ] as const) assert.deepEqual(kit.readingList(doc), topics, doc);
});

test('the kickoff prompt covers each role, and a title cannot add a line to it', () => {
  const prompt = kit.kickoffPrompt({
    gameTitle: 'Tag\n\n9. {role} $&\u202e',
    roles: [{ role: 'lead', doc: 'READ BEFORE PLAYING: rules' }, 'wing'],
    skills: ['tactics'],
    mandate: { autonomy: 'per_move', directive: '{}', limits: '{"max":3}' },
  });
  assert.match(prompt, /^Play "Tag 9\. \{role\} \$&" for me.*\n\n1\. .*role\/lead.*\n2\. For lead.*: rules\.\n3\. .*role\/wing.*\n4\. Read playerthree-commander\/SKILL\.md.*\n5\. .*tactics\/SKILL\.md/);
  assert.match(prompt, /\nEach move.*\nMy house rules for now: \{"max":3\}$/);
  assert.match(kit.kickoffPrompt({ gameTitle: 'Tag' }), /1\. Call game_briefing\.\n.*\n3\. If the briefing lists a strategy skill/);
});

test('the words cover exactly the values of the types', () => {
  const covers = <Id extends string>(words: readonly kit.Word<Id>[], values: Record<Id, 1>) => assert.deepEqual(ids(words), Object.keys(values));
  covers(kit.WORDS.scopes, { act: 1, policy: 1, practice: 1, publish: 1, say: 1 });
  covers(kit.WORDS.autonomy, { autonomous: 1, supervised: 1, per_move: 1 });
  covers(kit.WORDS.whenAbsent, { policy: 1, bot: 1, hold: 1, pause: 1 });
  covers(kit.WORDS.readiness, { ready: 1, online: 1, waiting: 1, absent: 1, stale_policy: 1, policy_failed: 1, consent_required: 1 });
  covers(kit.WORDS.drivers, { live: 1, policy: 1, bot: 1, held: 1, paused: 1, human: 1, none: 1 });
  covers(kit.WORDS.approvals, { deploy: 1, rollback: 1, publish: 1, move: 1, sequence: 1 });
  assert.deepEqual([true, false].map((active) => kit.connectionWord(active).label), ['Active now', 'Signed in']);
  assert.equal(kit.wordFor(kit.WORDS.scopes, 'new').label, 'new');
});
