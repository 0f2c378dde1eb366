import type { RequestInput } from '../../../core/api/request-apis.ts';
import { HostError, messageOf } from '../../../core/errors.ts';
import { excerpt } from '../../../core/lines.ts';
import { type Header, type HttpRequest, headerOf } from '../../platform/http/fetch-hops.ts';

/** Turns what a script asked for into a request whose body can be sent again after a redirect. */
export async function toHttpRequest(input: RequestInput, signal: AbortSignal): Promise<HttpRequest> {
  const url = new URL(input.url);
  const method = input.method.toUpperCase();
  // A header cannot hold such characters, which turn up in addresses as people read them.
  const headers = input.headers.map(
    ([name, value]): Header => [name, value.toWellFormed().replace(/[\u0100-\uFFFF]+/g, encodeURIComponent)],
  );
  const addDefault = (name: string, value: string | null): void => {
    if (value && headerOf({ headers }, name) === undefined) headers.push([name, value]);
  };

  // `fetch` refuses an address with credentials in it.
  const { user, password } = input.credentials ?? {
    user: decodeURIComponent(url.username),
    password: decodeURIComponent(url.password),
  };
  if (user) addDefault('authorization', `Basic ${new TextEncoder().encode(`${user}:${password}`).toBase64()}`);
  url.username = url.password = '';

  let body: Blob | undefined;
  if (input.body !== undefined && method !== 'GET' && method !== 'HEAD') {
    const encoded = new Response(toBodyInit(input.body, input.isBinary));
    // The type of a Blob is in lower case, which would break a form's boundary.
    addDefault('content-type', encoded.headers.get('content-type'));
    body = await encoded.blob();
  }
  return {
    url,
    method,
    headers,
    body,
    signal,
    sendsCookies: !input.isAnonymous,
    extraCookie: input.extraCookie,
    redirect: input.redirect,
  };
}

function toBodyInit(body: NonNullable<RequestInput['body']>, isBinary: boolean): BodyInit {
  if (typeof body === 'string') return isBinary ? Uint8Array.from(body, (character) => character.charCodeAt(0)) : body;
  if (body instanceof Blob) return body;
  if ('json' in body) return new Blob([body.json], { type: 'application/json' });
  if ('query' in body) return new URLSearchParams(body.query);
  const form = new FormData();
  for (const [name, value] of body.form) form.append(name, value);
  return form;
}

export function explainFailure(url: string, error: unknown): HostError {
  if (error instanceof HostError) return error;
  // A query may hold a secret, which could not be masked once it is cut in half.
  const place = excerpt(url.replace(/[?#].*/s, ''), 200);
  return new HostError('network', `The request to ${place} failed: ${messageOf(error).replace(/\.$/, '')}.`);
}
