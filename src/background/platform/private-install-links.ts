import { listen, withScope } from './abortable.ts';
import { findCookieStore } from './cookies.ts';
import { addPrivateReview, PrivateReview } from './http/private-reviews.ts';
import { withSessionRule } from './http/session-rules.ts';
import { installAddress, isPage, letTabThrough, reviewPrefix } from './install-links.ts';
import { keepAlive } from './keep-alive.ts';
import { openTab } from './tabs/open-tab.ts';
import { closeTab, focusTab } from './tabs/tab-strip.ts';

type Navigation = { tabId: number; frameId: number; url: string };

const maxHandlingMs = 60_000;

/**
 * A private tab cannot show a page of ours, so a link that is sent to the install page fails there, and is taken up here.
 * Must be called at start-up. The browser applies the filter, so no other page load wakes the service worker.
 */
export function watchPrivateInstallLinks(): void {
  chrome.webNavigation.onErrorOccurred.addListener(onFailed, { url: [{ urlPrefix: reviewPrefix }] });
}

function onFailed({ tabId, frameId, url, error }: Navigation & { error: string }): void {
  if (frameId !== 0 || error !== 'net::ERR_BLOCKED_BY_CLIENT') return;
  takeUp(tabId, url).catch(console.error).finally(keepAlive());
}

async function takeUp(tabId: number, reviewUrl: string): Promise<void> {
  const link = reviewUrl.slice(reviewPrefix.length);
  if (!installAddress.test(link) || !(await isStranded(tabId, reviewUrl))) return;
  const signal = AbortSignal.timeout(maxHandlingMs);
  const storeId = await findCookieStore(tabId);
  const isWebPage = await isPage(link, signal, storeId);
  // The user may have moved on meanwhile.
  if (!(await isStranded(tabId, reviewUrl))) return;

  // The page before may be named like a script too.
  await withSessionRule(letTabThrough(tabId), async () => {
    // Going back takes the error page out of the Back button's way. It fails in a tab that was opened for the link.
    await navigate(tabId, signal, () => chrome.tabs.goBack(tabId)).catch(() => {});
    if (isWebPage) await navigate(tabId, signal, () => chrome.tabs.update(tabId, { url: link }));
  });
  if (isWebPage) return;

  const review = new PrivateReview(link, storeId, openTab({ url: reviewUrl, isPrivate: false }));
  addPrivateReview(review);
  if (await isStranded(tabId, reviewUrl)) await dismiss(tabId);
  await focusTab(await review.tabId);
}

async function isStranded(tabId: number, reviewUrl: string): Promise<boolean> {
  const tab = await chrome.tabs.get(tabId).catch(() => undefined);
  return tab?.incognito === true && (tab.pendingUrl ?? tab.url) === reviewUrl;
}

/** Resolves when the navigation that `start` begins has arrived or failed. */
function navigate(tabId: number, outer: AbortSignal, start: () => Promise<unknown>): Promise<void> {
  return withScope(outer, async (signal) => {
    const { promise, resolve } = Promise.withResolvers<void>();
    const onEnd = (event: Navigation): void => void (event.tabId === tabId && event.frameId === 0 && resolve());
    listen(chrome.webNavigation.onCommitted, onEnd, signal);
    listen(chrome.webNavigation.onErrorOccurred, onEnd, signal);
    listen(chrome.tabs.onRemoved, (id) => id === tabId && resolve(), signal);
    await start();
    await promise;
  });
}

/** For a tab that was opened for the link. The last private tab stays, as its cookies would go with it. */
async function dismiss(tabId: number): Promise<void> {
  const hasOthers = (await chrome.tabs.query({})).some(({ id, incognito }) => incognito && id !== tabId);
  await (hasOthers ? closeTab(tabId) : chrome.tabs.update(tabId, { url: 'about:blank' }));
}
