import { fill, pattern, texts } from './texts.js';

/** A harness signs in through the consent page, or is given a commander's token. */
export type Auth = 'oauth' | 'token';

export type HarnessId = 'claude-code' | 'codex' | 'gemini-cli' | 'cursor' | 'vscode' | 'claude-ai' | 'chatgpt' | 'claude-api' | 'other';

/** A program in which a player runs their AI. */
export interface Harness {
  readonly id: HarnessId;
  readonly label: string;
  /** It connects from its maker's servers, and cannot reach a loopback address. `note` says so. */
  readonly hosted: boolean;
  readonly note: string;
}

/** An instruction and, unless `code` is empty, something to copy. Both are plain text. */
export interface Step {
  text: string;
  language: 'sh' | 'json' | 'text' | '';
  code: string;
}

/** What a player does to connect one harness. */
export interface Setup {
  harness: HarnessId;
  auth: Auth;
  channel: boolean;
  steps: Step[];
}

export interface SetupOptions {
  mcpUrl: string;
  /** Any text, such as the game's id or title. See `serverName`. */
  serverName: string;
  /** Default: "token" if there is one, and otherwise "oauth". */
  auth?: Auth;
  /** Default: the placeholder YOUR_TOKEN. */
  token?: string;
  /** Lets the game wake Claude Code, through a local bridge. */
  channel?: boolean;
}

const find = (harness: string, auth: Auth, channel: boolean) =>
  (texts.setups as Setup[]).find((s) => s.harness === harness && s.auth === auth && s.channel === channel);

/** The harnesses that can connect in this way. */
export const harnesses = (auth: Auth): Harness[] => (texts.harnesses as Harness[]).filter((harness) => find(harness.id, auth, false));

/** It throws for a way that the harness lacks, and for a URL or token that would need escaping. */
export function harnessSetup(harness: HarnessId, options: SetupOptions): Setup {
  const setup = find(harness, options.auth || (options.token ? 'token' : 'oauth'), options.channel ?? false);
  const token = options.token || texts.tokenPlaceholder;
  if (!setup) throw new TypeError('there is no set-up for this harness with this auth and channel');
  if (!pattern('url').test(options.mcpUrl)) throw new TypeError('the MCP URL must be http(s), up to 1,000 letters, digits and ._~:/?&=%+[]-');
  if (!pattern('token').test(token)) throw new TypeError('the token must be up to 512 letters, digits and ._~+/=-');
  const values = { name: serverName(options.serverName), url: options.mcpUrl, token };
  return { ...setup, steps: setup.steps.map((step) => ({ ...step, text: fill(step.text, values), code: fill(step.code, values) })) };
}

/** Makes a name that every harness takes: up to 32 lower-case letters, digits and inner hyphens. */
export function serverName(text = ''): string {
  return pattern('name').exec(text.replace(pattern('notInName', 'g'), '-'))?.[0].toLowerCase() ?? texts.defaultServerName;
}
