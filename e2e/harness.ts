// A harness on the TypeScript SDK that is given only an MCP URL. It prints where the player must go, and once
// connected its own address, at which a test has it call tools and reads what it asked the authorization server.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import {
  Client,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";

const mcpUrl = new URL(process.argv[2]);
const state = randomUUID();
const requests: string[] = [];
const kept: { client?: StoredOAuthClientInformation; tokens?: StoredOAuthTokens; verifier?: string; discovery?: OAuthDiscoveryState } = {};

const server = createServer((request, response) => {
  answer(request).then(
    (body) => response.end(JSON.stringify(body)),
    (error) => response.writeHead(500).end(String(error)),
  );
});
await once(server.listen(0, "127.0.0.1"), "listening");
const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

const authProvider: OAuthClientProvider = {
  redirectUrl: `${address}/callback`,
  clientMetadata: { client_name: "TypeScript harness", redirect_uris: [`${address}/callback`] },
  state: () => state,
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier ?? "",
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
  invalidateCredentials: (what) => void (what === "all" || delete kept[what]),
  redirectToAuthorization: (url) => console.log(JSON.stringify({ authorize: url })),
};

async function noted(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  const path = new URL(url).pathname;
  if (path !== mcpUrl.pathname) {
    const grant = path === "/token" && new URLSearchParams(String(init?.body)).get("grant_type");
    const refusal = !response.ok && (await response.clone().text()).includes('"invalid_grant"') && "invalid_grant";
    requests.push([init?.method ?? "GET", path, grant, response.status, refusal].filter(Boolean).join(" "));
  }
  return response;
}

const newTransport = () => new StreamableHTTPClientTransport(mcpUrl, { authProvider, fetch: noted });
const newClient = () => new Client({ name: "harness", version: "1" });
const [first, client] = [newTransport(), newClient()];

async function answer(request: IncomingMessage): Promise<unknown> {
  const { pathname, searchParams } = new URL(request.url ?? "", address);
  if (pathname === "/callback") {
    assert.equal(searchParams.get("state"), state);
    await first.finishAuth(searchParams);
    await client.connect(newTransport());
    console.log(JSON.stringify({ connected: address }));
    return "Signed in.";
  }
  if (pathname === "/call") return (await client.callTool((await json(request)) as { name: string })).structuredContent;
  return pathname === "/requests" ? requests : null;
}

await assert.rejects(newClient().connect(first), UnauthorizedError);
