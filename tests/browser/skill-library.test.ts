import { beforeAll, expect, test } from 'vitest';
import { skillMd, skillScript } from '../fixtures/sources.ts';
import { failure } from './support/driver.ts';
import { useExtension } from './support/extension.ts';

const extension = useExtension();
let skills;
beforeAll(async () => {
  skills = await extension.driver('app');
});

const revisionsOf = async (name) =>
  (await extension.readTable('revisions')).filter(({ manifest }) => manifest?.name === name);

test('install, get and list agree, and the booleans are always there', async () => {
  const record = await skills.install(
    skillMd('whole', 'version: 1.2.0'),
    [skillScript('one', 'return 1')],
    [{ name: 'units.md', content: 'm' }],
  );
  const summary = {
    name: 'whole',
    description: 'A skill for a test.',
    version: '1.2.0',
    toolNames: ['one'],
    referenceNames: ['units.md'],
    hasConfig: false,
    enabled: true,
    installUrl: undefined,
    installtime: expect.any(Number),
    updatetime: record.installtime,
  };
  expect(record).toStrictEqual({ ...summary, prompt: 'Follow the steps.', config: {} });
  expect(await skills.get('whole')).toStrictEqual(record);
  expect(await skills.list()).toStrictEqual([summary]);
});

test('a missing skill is null to get, false to remove and an error to call', async () => {
  await skills.installScript('brief', 'return 1');
  expect(await skills.remove('brief')).toBe(true);
  expect(await skills.remove('brief')).toBe(false);
  expect(await skills.get('brief')).toBeNull();
  expect(await failure(skills.call('brief', 'main'))).toMatchObject({ code: 'not_found', isError: true });
});

test('an update keeps the install time, the switch and the config values', async () => {
  const config = ['config:', '  city:', '    title: City'];
  const first = await skills.install(skillMd('kept', ...config), [skillScript('main', 'return 1')]);
  await extension.configure('kept', (form) => form.getByLabel('City').fill('Lund'));
  const options = await extension.openOptions('skills');
  await options.getByRole('switch', { name: 'kept' }).uncheck();
  await expect.poll(async () => (await skills.get('kept')).enabled).toBe(false);

  const second = await skills.install(skillMd('kept', ...config), [skillScript('main', 'return CAT_CONFIG.city')]);
  expect(second).toMatchObject({ installtime: first.installtime, enabled: false });
  expect(second.updatetime).toBeGreaterThan(first.updatetime);
  expect((await failure(skills.call('kept', 'main'))).message).toContain('disabled');

  await options.getByRole('switch', { name: 'kept' }).check();
  await expect.poll(() => skills.call('kept', 'main').catch(String)).toBe('Lund');
});

test('each change is a new revision, and the same files again are none', async () => {
  const first = await skills.installScript('revised', 'return 1');
  const [original] = await revisionsOf('revised');
  expect(await skills.installScript('revised', 'return 1')).toEqual(first);
  expect(await skills.run('revised', 'return 2')).toBe(2);

  const revisions = await revisionsOf('revised');
  expect(revisions).toHaveLength(2);
  expect(revisions).toContainEqual(original);
});

test('a run keeps the revision that it started with', async () => {
  await skills.installScript(
    'pinned',
    'console.log("begun"); await new Promise((done) => setTimeout(done, 1000)); return "old"',
  );
  const running = skills.call('pinned', 'main');
  await expect.poll(() => skills.logs).toContain('log: [pinned/main] begun');
  expect(await skills.run('pinned', 'return "new"')).toBe('new');
  expect(await running).toBe('old');
});

test.each([
  ['no header', { name: 'bad.js', code: 'return 1' }, 'scripts/bad.js:1: There is no header'],
  ['a bad @param', skillScript('bad', '', '@param {string} city'), 'scripts/bad.js:3:'],
  ['a syntax error', skillScript('bad', '\nreturn (1;'), 'scripts/bad.js:5: Syntax error'],
  ['a body that closes its function', skillScript('bad', '}); (function () {'), 'scripts/bad.js:4: Syntax error'],
  ['a second script of one name', { ...skillScript('main', ''), name: 'bad.js' }, 'scripts/bad.js:2: The name "main"'],
  ['a path that leaves the skill', { ...skillScript('bad', ''), name: '../bad.js' }, '"../bad.js"'],
])('%s refuses the whole install and changes nothing', async (_, script, message) => {
  const before = await skills.installScript('steady', 'return "before"');
  const error = await failure(
    skills.install(skillMd('steady', 'version: 2'), [skillScript('main', 'return "after"'), script]),
  );
  expect(error).toMatchObject({ code: 'invalid_file', message: expect.stringContaining(message) });
  expect(await skills.get('steady')).toEqual(before);
  expect(await skills.call('steady', 'main')).toBe('before');
  expect(await revisionsOf('steady')).toHaveLength(1);
});

test('arguments of the wrong shape are named', async () => {
  expect(await failure(skills.install(42))).toMatchObject({
    code: 'validation',
    message: expect.stringContaining('skillMd'),
  });
  expect((await failure(skills.install(skillMd('x'), [{ name: 'a.js' }]))).message).toContain('scripts.0.code');
  expect((await failure(skills.call('x'))).message).toContain('scriptName');
});

test('warnings reach the console of the userscript', async () => {
  await skills.install(skillMd('warned', 'version: 1.10'));
  await skills.install(skillMd('warned', 'version: 1.9'), [skillScript('main', '', '@timeout 60000')]);
  await expect
    .poll(() => skills.logs.filter((line) => line.startsWith('warning: [warned]')))
    .toEqual([
      expect.stringContaining('scripts/main.js:3: @timeout is in seconds'),
      expect.stringContaining('1.9 replaces the newer 1.10'),
    ]);
});

test('50 installs at once leave 50 skills', async () => {
  const names = Array.from({ length: 50 }, (_, index) => `crowd-${index}`);
  await Promise.all(names.map((name) => skills.installScript(name, `return "${name}"`)));
  expect((await skills.list()).filter(({ name }) => name.startsWith('crowd-'))).toHaveLength(50);
  // More scripts than there may be Workers.
  expect(await Promise.all(names.map((name) => skills.call(name, 'main')))).toEqual(names);
});

test('racing installs of one name leave one whole skill', async () => {
  await Promise.all(
    [1, 2, 3, 4, 5].map((n) =>
      skills.install(skillMd('raced', `version: ${n}`), [skillScript('main', `return "${n}"`)]),
    ),
  );
  const raced = (await skills.list()).filter(({ name }) => name === 'raced');
  expect(raced.map(({ version }) => version)).toEqual([await skills.call('raced', 'main')]);
});

test('names that look alike stay apart', async () => {
  const names = ['a.b', 'a_b', 'a b', 'A.B', '__proto__', 'constructor'];
  for (const name of names) await skills.installScript(name, `return "${name}"`);
  await skills.remove('a_b');
  for (const name of names.filter((name) => name !== 'a_b')) expect(await skills.call(name, 'main')).toBe(name);
});
