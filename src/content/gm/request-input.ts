import type { RequestInput } from '../../core/api/request-apis.ts';
import { each, forEachField, isA, keys, paramsToText, push, put, toText } from '../runtime/natives.ts';
import { promise, type Resolve } from '../runtime/promise.ts';

/** The details of `GM_xmlhttpRequest` and `GM_download`, as a script gives them. */
export type Details = Record<string, unknown>;

export interface Abortable {
  abort(): void;
}

export function toRequestInput(details: Details): RequestInput {
  const { data, user, cookie, redirect, overrideMimeType } = details;
  const given = (details.headers ?? {}) as Record<string, unknown>;
  const headers: [string, string][] = [];
  each(keys(given), (name) => given[name] === undefined || push(headers, [name, toText(given[name])]));

  return {
    url: toText(details.url),
    method: toText(details.method || 'GET'),
    headers,
    body: data === undefined || data === null ? undefined : toBody(data),
    isBinary: !!details.binary,
    isAnonymous: !!details.anonymous,
    extraCookie: cookie ? toText(cookie) : undefined,
    credentials: user ? { user: toText(user), password: toText(details.password ?? '') } : undefined,
    redirect: redirect === 'manual' || redirect === 'error' ? redirect : 'follow',
    timeoutMs: +(details.timeout as number) || 0,
    mimeType: overrideMimeType ? toText(overrideMimeType) : undefined,
  };
}

/** The two kinds of form cannot be copied between worlds. */
function toBody(data: unknown): RequestInput['body'] {
  if (isA(data, 'URLSearchParams')) return { query: paramsToText<string>(data) };
  if (isA(data, 'FormData')) {
    const form: [string, string | Blob][] = [];
    forEachField(data, (value: string | Blob, name: string) => push(form, [name, value]));
    return { form };
  }
  return typeof data !== 'object' || isA(data, 'Object') || isA(data, 'Array') ? toText(data) : (data as Blob);
}

/** The `GM.x` form of a request: a promise that can also be aborted. */
export function abortablePromise(start: (resolve: Resolve, reject: Resolve) => Abortable): Promise<unknown> {
  let handle: Abortable | undefined;
  const result = promise((resolve, reject) => {
    handle = start(resolve, reject);
  });
  put(result, 'abort', () => handle?.abort());
  return result;
}
