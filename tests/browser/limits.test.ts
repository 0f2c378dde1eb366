import { afterEach, beforeAll, expect, test } from 'vitest';
import { skillMd, skillScript, userscript } from '../fixtures/sources.ts';
import { failure } from './support/driver.ts';
import { grants, readReport, report, useExtension } from './support/extension.ts';
import { expectHealthy } from './support/store.ts';

const KiB = 1024;
const MiB = 1024 * KiB;
const extension = useExtension();
let skills;
beforeAll(async () => {
  skills = await extension.driver('app');
});

afterEach(async () => {
  // What is large would slow every later check of the store.
  for (const kind of ['skills', 'userscripts']) {
    const ids = (await extension.api(`${kind}.list`)).flatMap(({ id, metadata }) =>
      metadata?.name === 'app' ? [] : id,
    );
    await extension.api(`${kind}.remove`, { ids });
    await extension.api('trash.erase', { ids });
  }
  await expectHealthy(extension, skills);
});

const refusal = (limit) => ({ code: 'limit_exceeded', message: expect.stringContaining(limit) });

test('a skill has up to 1,000 files', async () => {
  const references = Array.from({ length: 1000 }, (_, index) => ({ name: `${index}.md`, content: '' }));
  expect(await failure(skills.install(skillMd('many'), [], references))).toMatchObject(refusal('1,000 files'));
  expect((await skills.install(skillMd('many'), [], references.slice(1))).referenceNames).toHaveLength(999);
});

test('a skill has up to 50 MiB', async () => {
  const md = skillMd('large');
  const install = (bytes) =>
    skills.page.evaluate(
      ([md, length]) => send('install', [md, [], [{ name: 'a', content: 'x'.repeat(length) }]]),
      [md, bytes - md.length],
    );
  expect((await install(50 * MiB + 1)).error).toMatchObject(refusal('50 MiB'));
  // More than a message can hold.
  expect((await install(70 * MiB)).error).toMatchObject(refusal('50 MiB'));
  expect((await install(50 * MiB)).value.referenceNames).toEqual(['a']);
});

test('front matter has up to 256 KiB', async () => {
  const install = (bytes) => skills.install(`---\n${'name: long\ndescription: '.padEnd(bytes, 'x')}\n---`);
  expect(await failure(install(256 * KiB + 1))).toMatchObject(refusal('256 KiB'));
  expect((await install(256 * KiB)).name).toBe('long');
});

test('a userscript has up to 16 MiB', { tags: ['soak'] }, async () => {
  const code = userscript('Large', `${report('"ran"')} //`, '@match http://large.test/*');
  expect(await failure(extension.install(code.padEnd(16 * MiB + 1, 'x')))).toMatchObject(refusal('16 MiB'));
  await extension.install(code.padEnd(16 * MiB, 'x'));
  expect(await readReport(await extension.open('http://large.test/'))).toBe('ran');
});

test('parameters and a result have up to 32 MiB each', async () => {
  await skills.installScript(
    'sized',
    'return args.text.padEnd(args.length)',
    '@param text string',
    '@param length number',
  );
  const call = (given, returned) =>
    skills.page.evaluate(
      async ([given, length]) => {
        const { value, error } = await send('call', ['sized', 'main', { text: 'x'.repeat(given), length }]);
        return error ?? value.length;
      },
      [given, returned],
    );
  // The names and the number count too.
  expect(await call(32 * MiB - 100, 32 * MiB)).toBe(32 * MiB);
  expect(await call(32 * MiB, 0)).toMatchObject(refusal('Parameters cannot be larger than 32 MiB'));
  expect(await call(0, 32 * MiB + 1)).toMatchObject(refusal('The result cannot be larger than 32 MiB'));
});

test('@timeout is 300 s unless it is given, and up to 3,600 s', async () => {
  const tags = [[], ['@timeout 3600'], ['@timeout 3601']];
  await skills.install(
    skillMd('patient'),
    tags.map((own, index) => skillScript(`s${index}`, 'return 1', ...own)),
  );
  const { revisionId } = (await extension.api('skills.list')).find(({ name }) => name === 'patient');
  const { scripts } = (await extension.api('revisions.get', { id: revisionId })).manifest;
  expect(scripts.map(({ timeoutSeconds }) => timeoutSeconds)).toEqual([300, 3600, 3600]);
  await expect
    .poll(() => skills.logs.filter((line) => line.includes('[patient]')))
    .toEqual([expect.stringMatching(/s2\.js.*3600/)]);
  expect(await skills.call('patient', 's2')).toBe(1);
});

test('calls nest up to 8 deep', async () => {
  const body = 'return args.n === 0 ? 0 : 1 + (await CAT.agent.skills.call("nest", "main", { n: args.n - 1 }))';
  await skills.installScript('nest', body, '@param n number', ...grants('CAT.agent.skills'));
  expect(await extension.approved(skills.call('nest', 'main', { n: 8 }))).toBe(8);
  expect((await failure(skills.call('nest', 'main', { n: 9 }))).message).toContain('8 deep');
});

test('32 scripts run at once, 10,000 calls wait for them, and one more is refused', { tags: ['soak'] }, async () => {
  const names = Array.from({ length: 32 }, (_, index) => `s${index}`);
  const holders = names.map((name) => skillScript(name, 'console.log("begun"); await new Promise(() => {})'));
  await skills.install(skillMd('crowd'), [...holders, skillScript('quick', 'return 1')]);
  const held = names.map((name) => failure(skills.call('crowd', name)));
  await expect.poll(() => skills.logs.filter((line) => line.endsWith('begun')).length).toBe(32);

  // Had a 33rd Worker taken one of these, the last would have had room to wait.
  const { error } = await skills.page.evaluate(() => {
    window.waiting = Array.from({ length: 10_000 }, () => send('call', ['crowd', 'quick']));
    return send('call', ['crowd', 'quick']);
  });
  expect(error).toMatchObject(refusal('10,000 calls'));

  await extension.api(
    'runs.stop',
    (await extension.api('runs.list')).findLast(({ scriptName }) => scriptName === 's0'),
  );
  expect((await held[0]).code).toBe('cancelled');
  const sum = async () => (await Promise.all(waiting)).reduce((sum, { value }) => sum + value, 0);
  expect(await skills.page.evaluate(sum)).toBe(10_000);
  await skills.page.reload();
  await Promise.all(held);
  await skills.page.waitForSelector('html[data-ready]', { state: 'attached' });
});
