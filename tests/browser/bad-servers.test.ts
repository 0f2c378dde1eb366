import { beforeAll, expect, test } from 'vitest';
import { namedSource } from '../../src/core/skill/source.ts';
import { zipOf } from '../fixtures/folders.ts';
import { skillMd, userscript } from '../fixtures/sources.ts';
import { failure } from './support/driver.ts';
import { readReport, report, useExtension } from './support/extension.ts';
import { button } from './support/skills.ts';
import { expectHealthy } from './support/store.ts';

const extension = useExtension();
const library = 'http://cdn.test/library.js';
const scriptUrl = 'http://cdn.test/live.user.js';
const skillUrl = 'http://cdn.test/SKILL.cat.md';
const versioned = (version, ...tags) =>
  userscript('Live', report(version), `@version ${version}`, '@match http://live.test/*', ...tags);
let skills;
let ids;

beforeAll(async () => {
  skills = await extension.driver('app', '@connect cdn.test');
  await skills.installScript('steady', 'return 1');
  const files = [{ path: 'SKILL.cat.md', content: skillMd('linked', 'version: 1') }];
  const skill = await extension.api('skills.install', { files, source: namedSource('url', skillUrl) });
  ids = { script: await extension.install(versioned(1), scriptUrl), skill: skill.id };
});

/** Sends text that is sound by itself, as the start of a longer body. */
const begin = (response, text, onSent) =>
  response.writeHead(200, { 'content-length': Buffer.byteLength(text) + 100 }).write(text, onSent);
const page = '<!DOCTYPE html>\n<html><body><h1>Bad gateway</h1></body></html>';

async function expectRefused(answer, cause) {
  const texts = { [library]: 'var a;', [scriptUrl]: versioned(2), [skillUrl]: skillMd('linked', 'version: 2') };
  for (const [url, text] of Object.entries(texts)) extension.server.route(url, (_, response) => answer(response, text));
  const ofInstall = async (install) => (await failure(install)).message;
  const ofCheck = async (api, id) => {
    const [{ outcome, detail }] = await extension.api(api, { ids: [id] });
    expect(outcome).toBe('failed');
    return detail;
  };
  // Each address differs, as the browser queues requests for the same one.
  const messages = await Promise.all([
    ofInstall(skills.installScript('steady', 'return 2', `@require ${library}?skill`)),
    ofInstall(extension.api('userscripts.install', { url: scriptUrl, code: versioned(2, `@require ${library}`) })),
    ofCheck('updates.check', ids.script),
    ofCheck('updates.check', ids.skill),
  ]);

  expect(messages).toEqual(Array(4).fill(expect.stringMatching(cause)));
  expect(await skills.call('steady', 'main')).toBe(1);
  expect(await readReport(await extension.open('http://live.test/'))).toBe(1);
  await expectHealthy(extension, skills);
}

test.each([
  ['breaks off', (response, text) => begin(response, text, () => response.destroy()), /broke off/],
  ['answers 502 with a page', (response) => response.writeHead(502).end(page), /answered 502/],
  ['answers 200 with a page', (response) => response.end(page), /is a web page/],
])('a server that %s changes nothing, for a @require or an update', (_, answer, cause) => expectRefused(answer, cause));

test.each([
  ['before its headers', () => {}],
  ['in the body', (response, text) => begin(response, text)],
])('nor does one that hangs %s', { tags: ['soak'] }, (_, answer) => expectRefused(answer, /silent for 30 s/));

test('an install and an import that wait for a silent library say so, and can be cancelled', async () => {
  extension.server.route('http://silent.test/library.js', () => {});
  const slow = userscript('Slow', '', '@match http://slow.test/*', '@require http://silent.test/library.js');
  const install = await extension.open(extension.serveUserscript(slow));
  await button(install, 'Install').click();
  await install.getByText('Downloading its libraries').waitFor();
  await button(install, 'Cancel').click();
  await expect.poll(() => button(install, 'Install').isEnabled()).toBe(true);

  const settings = await extension.openOptions('settings');
  const buffer = await zipOf({
    'a.user.js': userscript('Before', ''),
    'b.user.js': slow,
    'c.user.js': userscript('Then', ''),
  });
  await settings.getByLabel('Backup file').setInputFiles({ name: 'a.zip', mimeType: 'application/zip', buffer });
  await button(settings, 'Import').click();
  await settings.locator('progress[value="1"] + div', { hasText: 'Slow' }).waitFor();
  await button(settings, 'Cancel').click();
  await settings.getByText('You cancelled the import.').waitFor();
  const names = (await extension.api('userscripts.list')).map(({ metadata }) => metadata.name);
  expect(names.filter((name) => /Before|Slow|Then/.test(name))).toEqual(['Before']);
});
