import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { installUserscript, type Subject } from './subject.ts';

export const measuringUrl = 'http://calls.test/';

const header = [
  '==UserScript==',
  '@name Bench',
  `@match ${measuringUrl}*`,
  '@grant CAT.agent.skills',
  '==/UserScript==',
];

export const measuringFiles = {
  '/': '<!doctype html><title>Bench</title>',
  '/bench.user.js': `// ${header.join('\n// ')}\n${readFileSync('bench/floor/measure.js', 'utf8')}`,
};

export const script = (name: string, body: string, tag = ''): { name: string; code: string } => ({
  name: `${name}.js`,
  code: `// ==SkillScript==\n// @name ${name}\n// @param text string\n// ${tag}\n// ==/SkillScript==\n${body}`,
});

export const echo = script('echo', 'return args.text;');

export async function openMeasuringPage(subject: Subject): Promise<Page> {
  await installUserscript(subject, `${measuringUrl}bench.user.js`);
  const page = await subject.context.newPage();
  await page.goto(measuringUrl);
  await page.waitForSelector('html[data-ready]', { state: 'attached' });
  return page;
}

/** Has measure.js do something, and gives the milliseconds that it reports. */
export async function measure(page: { evaluate(code: string): Promise<unknown> }, request: object): Promise<number> {
  const reply = await page.evaluate(`new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    postMessage(${JSON.stringify(request)}, '*', [port2]);
  })`);
  if (typeof reply !== 'number') throw new Error(String(reply));
  return reply;
}
