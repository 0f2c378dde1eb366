import type { RequestInput } from '../../core/api/request-apis.ts';
import { toJson } from '../runtime/json.ts';
import {
  each,
  forEachField,
  forEachHeader,
  isA,
  isArray,
  keys,
  ownCopy,
  paramsToText,
  push,
  put,
  toText,
} from '../runtime/natives.ts';
import { promise, type Resolve } from '../runtime/promise.ts';

/** The details of `GM_xmlhttpRequest` and `GM_download`, as a script gives them. */
export type Details = Record<string, unknown>;

export interface Abortable {
  abort(): void;
}

export const isBlob = (value: unknown): value is Blob => isA(value, 'Blob') || isA(value, 'File');

export function toRequestInput(details: Details): RequestInput {
  const { url, data, user, cookie, cookiePartition, redirect, overrideMimeType } = details;
  const given = (details.headers ?? {}) as Record<string, unknown>;
  const headers: [string, string][] = [];
  if (isA(given, 'Headers')) forEachHeader(given, (value: string, name: string) => push(headers, [name, value]));
  else each(keys(given), (name) => given[name] === undefined || push(headers, [name, toText(given[name])]));
  const { topLevelSite } = ownCopy(cookiePartition as Details);

  return {
    // The relay reads a Blob, and says what is missing.
    url: (url === undefined || url === null || isBlob(url) ? url : toText(url)) as string,
    method: toText(details.method || 'GET'),
    headers,
    body: data === undefined || data === null ? undefined : toBody(data),
    isBinary: !!details.binary,
    isAnonymous: !!details.anonymous,
    extraCookie: cookie ? toText(cookie) : undefined,
    topLevelSite: topLevelSite ? toText(topLevelSite) : undefined,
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
  if (typeof data === 'object' && !isA(data, 'Object') && !isA(data, 'Array')) return data as Blob;
  const isPlain = isArray(data) || (typeof data === 'object' && (data as object).toString === {}.toString);
  return isPlain ? { json: toJson(data) ?? '' } : toText(data);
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
