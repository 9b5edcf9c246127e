// Plays one match of Tag with the TypeScript SDK, first by hand and then through the game's own policy.
// It prints the intent that it sent by hand and the news of the end.
import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

type Cell = { x: number; y: number };
type News = { phase: "lobby" } | { phase: "match"; outcome: string };

const { MCP_URL, MCP_TOKEN, MCP_ERA } = process.env;
assert(MCP_URL && MCP_TOKEN, "set MCP_URL and MCP_TOKEN");

const client = new Client({ name: "play-tag", version: "1" }, { versionNegotiation: { mode: MCP_ERA === "modern" ? "auto" : "legacy" } });
await client.connect(
  new StreamableHTTPClientTransport(new URL(MCP_URL), { requestInit: { headers: { Authorization: `Bearer ${MCP_TOKEN}` } } }),
);

async function call<Result>(name: string, args: Record<string, unknown> = {}): Promise<Result> {
  const result = await client.callTool({ name, arguments: args });
  assert(!result.isError, `${name}: ${JSON.stringify(result.content)}`);
  return result.structuredContent as Result;
}

async function waitUntil(done: (news: News) => boolean): Promise<News> {
  for (;;) {
    const news = await call<News>("game_wait", { seconds: 30 });
    if (done(news)) return news;
  }
}

const { tools } = await client.listTools();
assert(tools.some((tool) => tool.name === "game_briefing"));
assert((await call<{ intents: string[] }>("game_briefing")).intents.includes("move"));
const policy = await call<{ text: string }>("game_skill", { name: "tag-strategy", path: "policy.js" });

await call("game_ready");
await waitUntil((news) => news.phase === "match");
const [gem] = (await call<{ observation: { gems: Cell[] } }>("game_observe")).observation.gems;
const intent = { kind: "move", x: gem.x, y: gem.y };
assert.deepEqual(await call("game_act", { intents: [intent] }), { acks: [{ ok: true }] });

assert((await call<{ ok: boolean }>("policy_deploy", { runtime: "js", code: policy.text })).ok);
const end = await waitUntil((news) => news.phase === "match" && news.outcome !== "running");
console.log(JSON.stringify({ intent, end, revision: client.getNegotiatedProtocolVersion() }));
await client.close();
