import { HostError, messageOf } from '../../core/errors.ts';

export type Cookie = chrome.cookies.Cookie;
export type NewCookie = chrome.cookies.SetDetails;

/** Fails for a tab that has closed, as a call without a store would get the normal profile's. */
export async function findCookieStore(tabId: number): Promise<string> {
  const store = (await chrome.cookies.getAllCookieStores()).find(({ tabIds }) => tabIds.includes(tabId));
  if (!store) throw new HostError('interrupted', 'The private tab has closed.');
  return store.id;
}

export function readCookies(filter: chrome.cookies.GetAllDetails): Promise<Cookie[]> {
  return chrome.cookies.getAll(filter).catch(refuse);
}

export async function writeCookie(cookie: NewCookie): Promise<void> {
  await chrome.cookies.set(cookie).catch(refuse);
}

export async function removeCookie(key: chrome.cookies.CookieDetails): Promise<void> {
  await chrome.cookies.remove(key).catch(refuse);
}

function refuse(error: unknown): never {
  throw new HostError('validation', messageOf(error));
}
