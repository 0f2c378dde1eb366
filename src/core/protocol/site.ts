import type { Cancel, Reply, Request } from '../rpc/server.ts';

/** The events on `window` between a site's facade and our content script. The page is the caller, so nothing is secret. */
export const siteEvents = { toExtension: 'skillmonkey-request', toPage: 'skillmonkey-reply' } as const;

export type FromSite = Request | Cancel;
export type ToSite = Reply | 'closed';
