import { parse } from 'content-disposition';
import { safeFileName } from '../../../core/file-name.ts';
import { type HttpResponse, headerOf } from '../../platform/http/fetch-hops.ts';

/** What the server calls a file, or else its address. Unlike a script, neither may choose a folder. */
export function suggestedName(response: Pick<HttpResponse, 'url' | 'headers'>, preferred = ''): string {
  const { filename } = parse(headerOf(response, 'content-disposition') ?? '').parameters;
  const inAddress = response.url.startsWith('data:') ? '' : new URL(response.url).pathname.split('/').at(-1);
  const name = decodeLoosely(filename || preferred || inAddress || '');
  return name && safeFileName(name);
}

/** Servers also send UTF-8 as it is or with percent signs, and browsers read both. */
function decodeLoosely(name: string): string {
  try {
    return decodeURIComponent(name.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`));
  } catch {
    return name;
  }
}
