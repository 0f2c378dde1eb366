import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { program } from 'commander';
import { findOrInstallBrowser } from '../../src/cli/browser/find-browser.ts';
import { loopbackOnly } from '../../src/cli/browser/launch.ts';
import { messageOf } from '../../src/core/errors.ts';
import { ourDir } from '../subject.ts';
import { miniwob } from './miniwob.ts';
import { startOurs } from './ours.ts';
import { largePages, ownPages, ownTasks } from './own-tasks.ts';
import { startPlaywright } from './playwright.ts';
import type { Policy } from './policy.ts';
import type { Page, Product } from './product.ts';
import { serveSite } from './site.ts';

program
  .name('npm run bench:agents --')
  .argument('<miniwob>', 'the folder miniwob/html of MiniWoB++')
  .option('--peer <cli.js>', 'the program of @playwright/mcp, to measure beside ours')
  .option('--seeds <seed...>', 'an episode of each task for each', ['1', '2', '3'])
  .option('--only <task...>', 'the tasks to run')
  .parse();
const { peer, seeds, only } = program.opts<{ peer?: string; seeds: string[]; only?: string[] }>();

interface Tally {
  product: Product;
  solved: Record<'MiniWoB++' | 'own', number>;
  failed: Set<string>;
  steps: number;
  stepMs: number;
}

const site = await serveSite(program.args[0] ?? '', ownPages);
const options = {
  executablePath: findOrInstallBrowser(),
  extensionDir: resolve(ourDir),
  headless: true,
  args: [loopbackOnly(`MAP *:80 127.0.0.1:${site.port}`)],
};
const products: Product[] = [];
let runCount = 0;

async function solve(tally: Tally, path: string, seed: string, policy: Policy): Promise<boolean> {
  const { product } = tally;
  const run = String(++runCount);
  const page: Page = {
    read: product.read,
    async act(...moves): Promise<void> {
      const start = performance.now();
      await product.act(...moves);
      tally.stepMs += performance.now() - start;
      tally.steps += moves.length;
    },
  };
  try {
    await policy(await product.open(`http://site.test${path}?${new URLSearchParams({ run, seed })}`), page);
  } catch (error) {
    console.error(`${product.name}, ${path}, seed ${seed}: ${messageOf(error).slice(0, 200)}`);
  }
  for (let polls = 0; polls < 10 && !site.rewards.has(run); polls++) await sleep(50);
  return site.rewards.get(run) === 1;
}

const printRow = (title: string, cells: (string | number)[]): void =>
  console.log(`| ${[title, ...cells].join(' | ')} |`);

async function measure(): Promise<void> {
  const tallies = products.map(
    (product): Tally => ({ product, solved: { 'MiniWoB++': 0, own: 0 }, failed: new Set(), steps: 0, stepMs: 0 }),
  );
  printRow(
    'Measure',
    products.map(({ name }) => name),
  );
  console.log(`|${'---|'.repeat(products.length + 1)}`);
  for (const [group, tasks] of [
    ['MiniWoB++', miniwob],
    ['own', ownTasks],
  ] as const) {
    const chosen = Object.entries(tasks).filter(([name]) => only?.includes(name) ?? true);
    for (const [name, policy] of chosen) {
      for (const seed of seeds) {
        // They take turns, so that a change in the machine's load hits all.
        for (const tally of tallies) {
          if (await solve(tally, group === 'own' ? `/${name}` : `/miniwob/${name}.html`, seed, policy))
            tally.solved[group]++;
          else tally.failed.add(name);
        }
      }
    }
    printRow(
      `Episodes of ${chosen.length} ${group} tasks solved`,
      tallies.map(({ solved }) => `${solved[group]} of ${chosen.length * seeds.length}`),
    );
  }
  printRow(
    'Time per step (ms)',
    tallies.map(({ stepMs, steps }) => Math.round(stepMs / steps)),
  );
  printRow(
    'Calls',
    products.map(({ server }) => server.calls),
  );
  printRow(
    'Characters read',
    products.map(({ server }) => server.characters),
  );

  for (const [title, path] of Object.entries(largePages)) {
    const cells: string[] = [];
    for (const { server, open, measureWhole } of products) {
      const before = server.characters;
      await open(`http://site.test${path}`);
      cells.push(`${server.characters - before} (${await measureWhole()})`);
    }
    printRow(`${title}: characters read (uncut)`, cells);
  }
  printRow(
    'Characters of tool definitions',
    await Promise.all(
      products.map(async ({ server }) => JSON.stringify((await server.client.listTools()).tools).length),
    ),
  );
  for (const { product, failed } of tallies)
    console.log(`\n${product.name} failed at: ${[...failed].join(', ') || 'nothing'}.`);
}

try {
  products.push(await startOurs(options));
  if (peer) {
    products.push(await startPlaywright('Playwright MCP', peer, options, []));
    products.push(await startPlaywright('Playwright MCP, not settling', peer, options, ['--timeout-settle', '0']));
  }
  await measure();
} finally {
  await Promise.all(products.map((product) => product.close()));
  site.close();
}
