import hooksFile from 'bundle-file:content/step-hooks';
import { HostError } from '../../../core/errors.ts';
import type { DialogReply } from '../../../core/protocol/driver.ts';
import { delay, withScope } from '../../platform/abortable.ts';
import { injectIntoPage } from '../../platform/tabs/documents.ts';
import { getTab } from '../../platform/tabs/reach.ts';
import { Traffic } from '../../platform/tabs/traffic.ts';
import { ignoreLeaving } from '../tabs/evaluate.ts';
import type { Downloads } from './downloads.ts';
import type { Turn } from './drives.ts';
import { type Frame, withInner } from './frames.ts';

const pollMs = 20;
const quietMs = 50;
/** How long it waits for changes that never stop, a download to begin, requests and timers, a new page, and its server. */
const patienceMs = { changes: 1000, download: 1000, work: 5000, loading: 10_000, server: 30_000 };

export interface Effects {
  hasNavigated: boolean;
  status: number;
  openedTabIds: number[];
  /** Something that it caused had not ended. */
  isUnfinished: boolean;
}

/** Does something to a page, and then waits for what that caused: a load, requests, short timers, changes and downloads. */
export function andSettle(
  turn: Turn,
  downloads: Downloads,
  reply: DialogReply,
  cause: () => Promise<unknown>,
): Promise<Effects> {
  const { drive, access } = turn;
  const { tabId } = drive;
  let watched: Frame[] = [];

  async function watch(): Promise<void> {
    const top = (await access.has((await getTab(tabId)).url))
      ? await turn.readFrames().catch(ignoreLeaving)
      : undefined;
    watched = top ? withInner(top) : [];
    await Promise.all(watched.map(({ call }) => call('watch', drive.send ? undefined : reply).catch(ignoreLeaving)));
    // A document may have gone since.
    if (top)
      await injectIntoPage(
        tabId,
        watched.map(({ documentId }) => documentId),
        hooksFile,
      ).catch(() => {});
  }

  async function readPage(): Promise<{ isWorking: boolean; quietMs: number }> {
    const states = await Promise.all(
      watched.map(async ({ call, url }) => {
        const state = await call('readActivity').catch(ignoreLeaving);
        for (const dialog of state?.dialogs ?? []) drive.noteDialog(dialog, url);
        for (const file of state?.files ?? []) downloads.take(file);
        downloads.problems.push(...(state?.problems ?? []));
        return state ?? [];
      }),
    );
    const all = states.flat();
    return {
      isWorking: all.some(({ isWorking, filesDue }) => isWorking || filesDue > 0),
      quietMs: Math.min(...all.map((one) => one.quietMs)),
    };
  }

  async function settle(traffic: Traffic): Promise<boolean> {
    let documentCount = 0;
    const downloadCount = downloads.count;
    let [startedAt, workedAt] = [performance.now(), performance.now()];
    const since = (time: number): number => performance.now() - time;
    for (;;) {
      await delay(pollMs, turn.signal);
      const tab = await getTab(tabId).catch(() => undefined);
      for (const { url, mime } of traffic.downloads.splice(0)) downloads.fetch(url, '', mime);
      if (!tab) return true;
      if (downloads.pending > 0) startedAt = performance.now();
      // The debugger holds back what is sent to a page that is being left.
      if (traffic.isNavigating || tab.pendingUrl) {
        if (since(startedAt) > patienceMs.server)
          throw new HostError('timeout', `The server did not answer within ${patienceMs.server / 1000} s.`);
        continue;
      }
      if (traffic.documentCount > documentCount) {
        documentCount = traffic.documentCount;
        startedAt = performance.now();
        await watch();
      }

      const page = await readPage();
      const opened = await Promise.all(traffic.openedTabs.map(({ tabId: id }) => getTab(id).catch(() => undefined)));
      const isLoading = [documentCount > 0 ? tab : undefined, ...opened].some(
        (one) => one?.status === 'loading' || one?.pendingUrl,
      );
      const expectsDownload = downloads.count === downloadCount && since(traffic.abortedAt) < patienceMs.download;
      const isWorking =
        expectsDownload ||
        page.isWorking ||
        isLoading ||
        traffic.requests.size + traffic.downloads.length + downloads.pending > 0;
      if (isWorking) workedAt = performance.now();
      else if (!traffic.isNavigating && traffic.documentCount === documentCount) {
        if (
          Math.min(page.quietMs, since(traffic.lastEventAt), since(startedAt)) >= quietMs ||
          since(workedAt) > patienceMs.changes
        )
          return true;
      }
      if (since(startedAt) > (isLoading ? patienceMs.loading : patienceMs.work)) return false;
    }
  }

  return withScope(turn.signal, async (signal) => {
    await watch();
    signal.addEventListener('abort', () => {
      for (const { documentId } of watched) drive.frames.call(documentId, 'unwatch').catch(() => {});
    });
    const traffic = new Traffic(tabId, signal);
    await cause();
    const isFinished = await settle(traffic);
    if (traffic.failure && traffic.failure !== 'net::ERR_ABORTED')
      throw new HostError('network', `The page could not be loaded: ${traffic.failure}.`);
    return {
      hasNavigated: traffic.documentCount > 0,
      status: traffic.status,
      openedTabIds: traffic.openedTabs.map(({ tabId: id }) => id),
      isUnfinished: !isFinished,
    };
  });
}
