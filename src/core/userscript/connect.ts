import { coversHost } from '../connect.ts';

/** Whether a userscript may reach a host unasked: the page's own, or one that `@connect` covers. */
export function mayConnect(connects: readonly string[], pageUrl: string, hostname: string): boolean {
  return hostname === new URL(pageUrl).hostname || coversHost(connects, hostname);
}
