import { HostError } from '../../../core/errors.ts';
import { type Cookie, type NewCookie, readCookies, removeCookie, writeCookie } from '../../platform/cookies.ts';
import type { Approvals } from '../approvals/approvals.ts';
import { ownPage, type ScriptCaller } from '../caller.ts';
import { findPrivateStore } from './private-call.ts';

type Key = Pick<NewCookie, 'name' | 'domain' | 'path' | 'partitionKey'> & { url?: string };

/** Gives the address whose cookies are meant. A script may have those of the hosts that it may send requests to. */
async function approvedUrl(approvals: Approvals, caller: ScriptCaller, { url, domain, path }: Key): Promise<string> {
  const page = new URL(ownPage(caller).url);
  const host = domain?.replace(/^\./, '');
  const isPagesOwn = !host || `.${page.hostname}`.endsWith(`.${host}`);
  const target = URL.parse(url ?? (isPagesOwn ? page.href : `https://${host}/`), page.href);
  if (!target || !/^https?:$/.test(target.protocol))
    throw new HostError('validation', 'Cookies need an http or https address.');
  await approvals.requireHost(caller, { kind: 'cookies', host: target.hostname });
  return path ? `${target.origin}/${path.replace(/^\/+/, '')}` : target.href;
}

async function locate(
  approvals: Approvals,
  caller: ScriptCaller,
  key: Key,
): Promise<{ url: string; storeId?: string }> {
  return { url: await approvedUrl(approvals, caller, key), storeId: await findPrivateStore(caller) };
}

export async function listCookies(approvals: Approvals, caller: ScriptCaller, key: Key): Promise<Cookie[]> {
  return readCookies({ ...key, ...(await locate(approvals, caller, key)) });
}

export async function setCookie(
  approvals: Approvals,
  caller: ScriptCaller,
  cookie: Key & Omit<NewCookie, 'url'>,
): Promise<void> {
  await writeCookie({ ...cookie, ...(await locate(approvals, caller, cookie)) });
}

export async function deleteCookie(
  approvals: Approvals,
  caller: ScriptCaller,
  key: Key & { name: string },
): Promise<void> {
  const { name, partitionKey } = key;
  await removeCookie({ name, partitionKey, ...(await locate(approvals, caller, key)) });
}
