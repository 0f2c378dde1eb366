import { setTimeout as sleep } from 'node:timers/promises';
import { type BarePage, launchBare } from './bare-browser.ts';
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
async function timeLoad(page: BarePage, host: string, hasScript: boolean): Promise<number> {
  const ranAt =
    '[window, ...Array.from(frames)].map(({ document }) => document.documentElement?.dataset.ranAt - performance.timeOrigin)';
  const loadedAt = 'performance.getEntriesByType("navigation")[0].loadEventEnd';
  await page.goto(`http://${host}/frames`);
  do await sleep(1000);
  while (!(await page.evaluate(`${loadedAt} > 0 && (${!hasScript} || ${ranAt}.every(Boolean))`)));
  const time = await page.evaluate(`Math.max(${loadedAt}, ...${ranAt}.filter(Boolean))`);
  // Taking the frames down is no part of the next load.
  await page.goto('about:blank');
  await sleep(500);
  return time as number;
}

/** Without Playwright, which does work of its own for every frame and world. */
export async function measureFrames(subjects: Subject[]): Promise<void> {
  for (const subject of subjects) {
    for (const name of Object.keys(cases))
      await installUserscript(subject, `http://scripts.test/frames-${name}.user.js`);
    await subject.context.close();
  }
  const browsers = await Promise.all(subjects.map(({ options }) => launchBare(options)));
  try {
    const tabs = await Promise.all(
      browsers.map(async (browser, index) => {
        const hasScript = subjects[index]?.dir !== floorDir;
        return { hasScript, page: await browser.open('http://plain.test/', hasScript ? '[data-ran-at]' : 'html') };
      }),
    );
    for (const [name, { title }] of Object.entries(cases)) {
      const times = await inTurn(tabs, rounds, ({ page, hasScript }) => timeLoad(page, `${name}.test`, hasScript));
      printRow(`${frameCount} frames, ${title}`, times);
    }
  } finally {
    await Promise.all(browsers.map((browser) => browser.close()));
  }
}
