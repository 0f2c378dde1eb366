import type { Page } from 'playwright-core';
import { inTurn, printHead, printRow } from './compare.ts';
import { echo, measure, openMeasuringPage } from './measuring-page.ts';
import type { Subject } from './subject.ts';

const rounds = 21;
const skill = { skill: 'skill', scripts: [echo] };

function fill(page: Page, from: number, to: number): Promise<number> {
  return measure(page, { action: 'install', ...skill, from, waves: (to - from) / 10, perWave: 10 });
}

/** Takes two of Skillmonkey, and gives one a small library and the other a large one. */
export async function measureLibrary(subjects: Subject[]): Promise<void> {
  const pages = await Promise.all(subjects.map(openMeasuringPage));
  const [small, large] = pages as [Page, Page];
  // The small one gets as many installs, so that both run code that is as warm.
  for (let from = 0; from < 10_000; from += 10) await Promise.all([fill(small, 0, 10), fill(large, from, from + 10)]);

  const reinstall = (page: Page): Promise<number> => measure(page, { action: 'install', ...skill, from: 0, waves: 10 });
  const call = (page: Page): Promise<number> => measure(page, { action: 'call', skill: 'skill-0', waves: 200 });
  // An install empties the cache, so these read the disk.
  const get = (page: Page): Promise<number> =>
    reinstall(page).then(() => measure(page, { action: 'get', ...skill, from: 0, waves: 10 }));
  const list = (page: Page): Promise<number> => measure(page, { action: 'list' });

  printHead('Library', ['10 skills', '10,000 skills']);
  printRow('`call`', await inTurn(pages, rounds, call));
  printRow('`get`', await inTurn(pages, rounds, get));
  printRow('`install`', await inTurn(pages, rounds, reinstall));

  await fill(small, 10, 1000);
  printHead('Library', ['1,000 skills', '10,000 skills']);
  printRow('`list`', await inTurn(pages, rounds, list));
}
