import browser from 'webextension-polyfill';
import { HostError, messageOf } from '../../core/errors.ts';

export type Cookie = chrome.cookies.Cookie;
export type NewCookie = chrome.cookies.SetDetails;

export function readCookies(filter: chrome.cookies.GetAllDetails): Promise<Cookie[]> {
  return browser.cookies.getAll(filter).catch(refuse);
}

export async function writeCookie(cookie: NewCookie): Promise<void> {
  await browser.cookies.set(cookie).catch(refuse);
}

export async function removeCookie(key: chrome.cookies.CookieDetails): Promise<void> {
  await browser.cookies.remove(key).catch(refuse);
}

function refuse(error: unknown): never {
  throw new HostError('validation', messageOf(error));
}
