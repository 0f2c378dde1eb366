import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { installUserscript } from '../src/cli/browser/launch.ts';
import { serveFiles } from '../src/cli/serve-files.ts';
import { median } from './median.ts';
import { measureSearch } from './search.ts';
import { launchSubject, measure, openMeasuringPage, stopServiceWorker } from './subject.ts';

const rounds = 21;
const timeoutMs = 500;

const script = (name: string, body: string, tag = ''): { name: string; code: string } => ({
  name: `${name}.js`,
  code: `// ==SkillScript==\n// @name ${name}\n// @param text string\n// ${tag}\n// ==/SkillScript==\n${body}`,
});
const echo = script('echo', 'return args.text;');
const skills = {
  small: [echo, script('spin', 'for (;;) {}', `@timeout ${timeoutMs / 1000}`)],
  wide: [echo, ...Array.from({ length: 29 }, (_, n) => script(`other${n}`, 'args.text.trim();\n'.repeat(200)))],
  heavy: [script('echo', 'return XLSX.version && args.text;', '@require http://calls.test/xlsx.js')],
};

const warm = { action: 'call', skill: 'small', waves: 200, callsPerWave: 1, textLength: 5 };
const cases: Record<string, (page: Page) => Promise<number>> = {
  'Warm call': (page) => measure(page, warm),
  'In a skill of 30 scripts': (page) => measure(page, { ...warm, skill: 'wide' }),
  'With a 900 KB `@require`': (page) => measure(page, { ...warm, skill: 'heavy' }),
  '200 calls at once': (page) => measure(page, { ...warm, waves: 2, callsPerWave: 200 }),
  '1 MB there and back': (page) => measure(page, { ...warm, waves: 5, textLength: 1e6 }),
  'First call after the service worker stopped': async (page) => {
    await stopServiceWorker(page);
    await sleep(200);
    return measure(page, { ...warm, waves: 1 });
  },
};

const [searchData] = process.argv.slice(2);
if (searchData) measureSearch(searchData);

const header =
  '// ==UserScript==\n// @name Bench\n// @match http://calls.test/*\n// @grant CAT.agent.skills\n// ==/UserScript==\n';
const server = await serveFiles({
  '/': '<!doctype html><title>Bench</title>',
  '/bench.user.js': header + readFileSync('bench/floor/measure.js', 'utf8'),
  '/xlsx.js': readFileSync('node_modules/xlsx/dist/xlsx.full.min.js', 'utf8'),
});
const floorBrowser = await launchSubject('bench/floor', server.port);
const ourBrowser = await launchSubject('dist/extension', server.port);

try {
  await installUserscript(ourBrowser, 'http://calls.test/bench.user.js');
  const [floor, ours] = await Promise.all([openMeasuringPage(floorBrowser), openMeasuringPage(ourBrowser)]);
  for (const [name, scripts] of Object.entries(skills)) {
    await measure(ours, { action: 'install', skillMd: `---\nname: ${name}\n---`, scripts });
  }

  console.log(
    `Chromium ${ourBrowser.browser()?.version()}, ${cpus().length} × ${cpus()[0]?.model}. Medians of ${rounds} rounds.\n`,
  );
  console.log('| Case | Floor (ms) | Skillmonkey (ms) | × floor |\n|---|---|---|---|');
  for (const [name, run] of Object.entries(cases)) {
    const samples: [number[], number[]] = [[], []];
    // In turn, so that a change in the machine's load hits both. The first round only warms up.
    for (let round = 0; round <= rounds; round++) {
      samples[0].push(await run(floor));
      samples[1].push(await run(ours));
    }
    const [floorMs = 0, ourMs = 0] = samples.map((times) => median(times.slice(1)));
    console.log(`| ${name} | ${floorMs.toFixed(2)} | ${ourMs.toFixed(2)} | ${(ourMs / floorMs).toFixed(1)} |`);
  }

  const overruns: number[] = [];
  for (let round = 0; round < rounds; round++)
    overruns.push((await measure(ours, { action: 'timeOut', skill: 'small' })) - timeoutMs);
  const [typical, worst] = [median(overruns), Math.max(...overruns)].map(Math.round);
  console.log(`\nA busy loop's call rejects ${typical} ms after its @timeout (at worst ${worst} ms).`);
} finally {
  await Promise.all([floorBrowser.close(), ourBrowser.close()]);
  server.close();
}
