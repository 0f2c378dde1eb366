import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { inTurn, printHead, printRow } from './compare.ts';
import { installUserscript, type Subject } from './subject.ts';

const rounds = 21;

const userscript = (name: string, runAt: string): string => `// ==UserScript==
// @name ${name}
// @match http://${name}.test/*
// @run-at ${runAt}
// @grant GM_getValue
// @grant GM_setValue
// ==/UserScript==
unsafeWindow.atStart = GM_getValue('n');
unsafeWindow.api = { write: GM_setValue, writeAndWait: GM.setValue };`;

export const valueFiles = {
  '/late.user.js': userscript('late', 'document-idle'),
  '/early.user.js': userscript('early', 'document-start'),
};

async function open(subject: Subject, name: string): Promise<Page> {
  await installUserscript(subject, `http://scripts.test/${name}.user.js`);
  const page = await subject.context.newPage();
  await page.goto(`http://${name}.test/`);
  await page.waitForFunction('window.api');
  return page;
}

/** Until the last write is on disk. */
const time = (page: Page, loop = ''): Promise<number> =>
  page.evaluate(`(async () => {
    const start = performance.now();
    ${loop}
    await api.writeAndWait('n', Math.random());
    return performance.now() - start;
  })()`);

/** Writes on for a while, as a script does that follows the scrolling, and loads another tab 300 ms after the last. */
async function isFreshAfterPause(writer: Page, reader: Page, round: number): Promise<boolean> {
  const last = await writer.evaluate(`(async () => {
    let n = ${round * 100};
    for (let left = ${5 + round}; left > 0; left--) await new Promise((next) => setTimeout(next, 16)).then(() => api.write('n', ++n));
    return n;
  })()`);
  await sleep(300);
  await reader.goto('http://early.test/');
  return (await reader.evaluate('atStart')) === last;
}

/** The two subjects are both Skillmonkey, as the browser's cost of a change grows with all that is registered. */
export async function measureValues(subjects: Subject[]): Promise<void> {
  const late = await open(subjects[0] as Subject, 'late');
  printHead('Case', ['One awaited write', 'The case']);
  const loops = {
    '10,000 writes of one key': "for (let n = 1; n < 10000; n++) api.write('n', n);",
    'A list saved after each of 2,000 items (210 KB)':
      "for (const list = []; list.length < 2000; ) list.push('x'.repeat(100)), api.write('list', list);",
  };
  for (const [name, loop] of Object.entries(loops))
    printRow(name, await inTurn(['', loop], rounds, (one) => time(late, one)));

  const [small, large] = (await Promise.all(subjects.map((subject) => open(subject, 'early')))) as [Page, Page];
  await large.evaluate("api.writeAndWait('big', Array.from({ length: 530000 }, Math.random))");
  await sleep(2000);
  printRow(
    'The same at `document-start`, with 10 MB stored',
    await inTurn([small, large], rounds, (page) => time(page)),
  );

  const reader = await large.context().newPage();
  await large.bringToFront();
  let fresh = 0;
  for (let round = 0; round < rounds; round++) fresh += Number(await isFreshAfterPause(large, reader, round));
  console.log(
    `\nWith 10 MB stored, ${fresh} of ${rounds} loads saw a write that was made 300 ms before and not awaited.`,
  );
}
