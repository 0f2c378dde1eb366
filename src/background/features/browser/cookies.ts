import browser from 'webextension-polyfill';
import { HostError, messageOf } from '../../../core/errors.ts';
import type { Approvals } from '../approvals/approvals.ts';
import { ownPage, type ScriptCaller } from '../caller.ts';

type Key = Pick<chrome.cookies.SetDetails, 'name' | 'domain' | 'path' | 'partitionKey'> & { url?: string };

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

export async function listCookies(
  approvals: Approvals,
  caller: ScriptCaller,
  key: Key,
): Promise<chrome.cookies.Cookie[]> {
  return browser.cookies.getAll({ ...key, url: await approvedUrl(approvals, caller, key) }).catch(refuse);
}

export async function setCookie(
  approvals: Approvals,
  caller: ScriptCaller,
  cookie: Key & Omit<chrome.cookies.SetDetails, 'url'>,
): Promise<void> {
  await browser.cookies.set({ ...cookie, url: await approvedUrl(approvals, caller, cookie) }).catch(refuse);
}

export async function deleteCookie(
  approvals: Approvals,
  caller: ScriptCaller,
  key: Key & { name: string },
): Promise<void> {
  const { name, partitionKey } = key;
  await browser.cookies.remove({ name, partitionKey, url: await approvedUrl(approvals, caller, key) }).catch(refuse);
}

function refuse(error: unknown): never {
  throw new HostError('validation', messageOf(error));
}
