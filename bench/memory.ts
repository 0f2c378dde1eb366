import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { type BareBrowser, launchBare } from './bare-browser.ts';
import { echo, measure, measuringUrl, openMeasuringPage } from './measuring-page.ts';
import type { Subject } from './subject.ts';

const toMegabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);

/** Of the page, the service worker, the offscreen document, the iframe and the Workers, after a collection. */
async function heapBytes({ client }: BareBrowser): Promise<number> {
  const sessions: string[] = [];
  const stopListening = client.Target.attachedToTarget(({ sessionId }) => sessions.push(sessionId));
  const attached: string[] = [];
  for (const { targetId, type, url } of (await client.send('Target.getTargets', {})).targetInfos) {
    if (type === 'worker' || /^(about|chrome):/.test(url)) continue;
    const { sessionId } = await client.send('Target.attachToTarget', { targetId, flatten: true });
    attached.push(sessionId);
    // A Worker answers only when it is attached through its parent.
    const workers = { autoAttach: true, waitForDebuggerOnStart: false, flatten: true, filter: [{ type: 'worker' }] };
    await client.send('Target.setAutoAttach', workers, sessionId);
  }
  stopListening();

  let total = 0;
  for (const sessionId of sessions) {
    await client.send('HeapProfiler.collectGarbage', undefined, sessionId);
    total += (await client.send('Runtime.getHeapUsage', undefined, sessionId)).usedSize;
  }
  for (const sessionId of attached) await client.send('Target.detachFromTarget', { sessionId });
  return total;
}

async function residentBytes({ client }: BareBrowser): Promise<number> {
  const { processInfo } = await client.send('SystemInfo.getProcessInfo');
  const sizes = execFileSync('ps', ['-o', 'rss=', '-p', processInfo.map(({ id }) => id).join()], { encoding: 'utf8' });
  return sizes.split('\n').reduce((sum, kibibytes) => sum + Number(kibibytes) * 1024, 0);
}

/** Gives the seconds that it took. */
async function untilIdle(browser: BareBrowser): Promise<number> {
  const startedAt = performance.now();
  while ((await browser.listRunning()).length > 0) await sleep(1000);
  const seconds = (performance.now() - startedAt) / 1000;
  // A process outlives its last document for a while.
  await sleep(15_000);
  return seconds;
}

async function report(browser: BareBrowser): Promise<void> {
  const page = await browser.open(measuringUrl, 'html[data-ready]');
  const call = (waves: number): Promise<number> =>
    measure(page, { action: 'call', skill: 'small', waves, perWave: 10 });
  await call(1);
  await untilIdle(browser);
  const residentBefore = await residentBytes(browser);
  await call(1);
  const heapBefore = await heapBytes(browser);
  await call(10_000);
  const heapAfter = await heapBytes(browser);
  const seconds = await untilIdle(browser);
  const residentAfter = await residentBytes(browser);

  console.log('\n| Memory | Before (MB) | After 100,000 calls (MB) |\n|---|---|---|');
  console.log(`| JavaScript heaps, with the sandbox warm | ${toMegabytes(heapBefore)} | ${toMegabytes(heapAfter)} |`);
  console.log(`| The browser's processes, idle | ${toMegabytes(residentBefore)} | ${toMegabytes(residentAfter)} |`);
  console.log(`\nThe Workers, the offscreen document and the service worker were gone after ${seconds.toFixed(0)} s.`);
}

export async function measureMemory(ours: Subject): Promise<void> {
  await measure(await openMeasuringPage(ours), { action: 'install', skill: 'small', scripts: [echo] });
  await ours.context.close();
  const browser = await launchBare(ours.options);
  await report(browser).finally(browser.close);
}
