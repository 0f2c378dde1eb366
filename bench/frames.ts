import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { inTurn, printRow } from './compare.ts';
import { floorDir, installUserscript, type Subject } from './subject.ts';

const rounds = 11;
const frameCount = 40;

/** By host: the rest of the header. Only a script with grants in the page's world needs untouched built-ins. */
const cases = {
  reading: { title: 'a script that reads a value', tags: ['@grant GM_getValue'] },
  isolated: { title: 'the same, isolated', tags: ['@grant GM_getValue', '@inject-into content'] },
  plain: { title: 'a script without grants', tags: ['@grant none'] },
};

export const frameFiles = Object.fromEntries([
  ['/frames', `<!doctype html>${'<iframe src="/"></iframe>'.repeat(frameCount)}`],
  ...Object.entries(cases).map(([name, { tags }]) => [
    `/frames-${name}.user.js`,
    `// ${['==UserScript==', `@name Frames ${name}`, `@match http://${name}.test/*`, ...tags, '==/UserScript=='].join('\n// ')}
${name === 'plain' ? '' : 'GM_getValue("a");'}
document.documentElement.dataset.ranAt = performance.timeOrigin + performance.now();`,
  ]),
]);

/** Until the page has loaded and the script has run in every frame. */
async function timeLoad(page: Page, host: string, hasScript: boolean): Promise<number> {
  await page.goto(`http://${host}/frames`);
  await sleep(500);
  const ranAt =
    '[window, ...Array.from(frames)].map(({ document }) => document.documentElement.dataset.ranAt - performance.timeOrigin)';
  if (hasScript) await page.waitForFunction(`${ranAt}.every(Boolean)`);
  const time = await page.evaluate<number>(
    `Math.max(performance.getEntriesByType("navigation")[0].loadEventEnd, ...${ranAt}.filter(Boolean))`,
  );
  // Taking the frames down is no part of the next load.
  await page.goto('about:blank');
  await sleep(250);
  return time;
}

export async function measureFrames(subjects: Subject[]): Promise<void> {
  const tabs = await Promise.all(subjects.map(async ({ dir, context }) => ({ dir, page: await context.newPage() })));
  for (const [name, { title }] of Object.entries(cases)) {
    await Promise.all(
      subjects.map((subject) => installUserscript(subject, `http://scripts.test/frames-${name}.user.js`)),
    );
    const times = await inTurn(tabs, rounds, ({ dir, page }) => timeLoad(page, `${name}.test`, dir !== floorDir));
    printRow(`${frameCount} frames, ${title}`, times);
  }
}
