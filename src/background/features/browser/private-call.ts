import { findCookieStore } from '../../platform/cookies.ts';
import { findPage, type Identity } from '../caller.ts';

/** Whether a call comes from a private tab, directly or through runs. */
export const isPrivateCall = (caller: Identity): boolean => findPage(caller)?.isPrivate === true;

/** The cookie store of a call from a private tab. Any other call has the normal profile's, which needs no id. */
export async function findPrivateStore(caller: Identity): Promise<string | undefined> {
  const page = findPage(caller);
  return page?.isPrivate ? findCookieStore(page.tabId) : undefined;
}
