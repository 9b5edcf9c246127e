import { bind, type OwnerApi } from './methods.gen.js';

/** In a request, any field may be left out. */
export type Input<T> = T extends (infer Item)[] ? readonly Input<Item>[] : T extends object ? { [K in keyof T]?: Input<T[K]> } : T;

export type Method<Request, Response> = (request?: Input<Request>, options?: CallOptions) => Promise<Response>;

export interface CallOptions {
  signal?: AbortSignal;
  /** Default: 60,000, as some methods run a policy before they answer. */
  timeoutMs?: number;
}

export interface ApiOptions {
  /** The service's address, such as https://play.example. */
  url: string;
  /** An owner token or a human token. It is asked for at each call. */
  credential: () => string | undefined;
  fetch?: typeof fetch;
}

const passing = ['unavailable', 'deadline_exceeded', 'resource_exhausted', 'internal', 'aborted', 'unknown'];

/** How every call fails. Branch on `code`, which is Connect's, such as "not_found"; `message` is for people. */
export class OwnerError extends Error {
  override readonly name = 'OwnerError';

  constructor(readonly code: string, message: string, options?: ErrorOptions) {
    super(message, options);
  }

  /** The same call may work later. */
  get temporary(): boolean {
    return passing.includes(this.code);
  }
}

/** Every method of seatline.v1.OwnerService. Nothing is retried. */
export function createOwnerApi({ url, credential, fetch: send = (...args) => fetch(...args) }: ApiOptions): OwnerApi {
  if (!/^https?:\/\/[^\s?#]+$/.test(url)) throw new TypeError('url must be the http(s) address of the service');
  const base = `${url.replace(/\/+$/, '')}/seatline.v1.OwnerService/`;

  return bind((name) => async (request, { signal, timeoutMs = 60_000 } = {}) => {
    const token = credential();
    // fetch would refuse any other, with an error that quotes it.
    if (!token || !/^[!-~]+$/.test(token)) throw new OwnerError('unauthenticated', 'there is no owner token or human token');
    const body = JSON.stringify(request ?? {});
    const deadline = AbortSignal.timeout(timeoutMs);
    let response: Response, text: string;
    try {
      response = await send(base + name, {
        method: 'POST',
        headers: { 'Content-Type': 'application/json', Authorization: `Bearer ${token}` },
        body,
        credentials: 'omit',
        redirect: 'error',
        signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
      });
      text = await response.text();
    } catch (cause) {
      if (signal?.aborted) throw new OwnerError('canceled', 'the call was cancelled', { cause });
      if (deadline.aborted) throw new OwnerError('deadline_exceeded', 'the service did not answer in time', { cause });
      throw new OwnerError('unavailable', 'the service cannot be reached', { cause });
    }
    const answer = parse(text);
    if (response.ok && answer) return answer;
    if (typeof answer?.code === 'string') throw new OwnerError(answer.code, String(answer.message ?? answer.code));
    throw new OwnerError(response.status >= 500 ? 'unavailable' : 'unknown', `the answer was not Seatline's (HTTP ${response.status})`);
  });
}

/** A proxy in between may answer with a page. */
function parse(text: string) {
  try {
    const value = JSON.parse(text);
    return typeof value === 'object' ? value : undefined;
  } catch {
    return undefined;
  }
}
