import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { hashFile, hashRevision } from '../../src/core/skill/revision.ts';
import { theUser } from '../../src/core/skill/source.ts';
import { defaultSettings } from '../../src/core/userscript/effective.ts';
import { skillMd, skillScript, userscript } from '../fixtures/sources.ts';
import { openDriver } from './support/driver.ts';
import { grants, useExtension, useFolder } from './support/extension.ts';
import { oneScript } from './support/skills.ts';
import { expectHealthy } from './support/store.ts';

const profileDir = useFolder();
const extension = useExtension({ profileDir });
let skills;
let writer;

async function openPages() {
  [skills, writer] = await Promise.all([openDriver(extension.context, 'app'), extension.openProbe('writer')]);
  await extension.api('preferences.get');
}

beforeAll(async () => {
  await extension.driver('app');
  await extension.installProbe('writer', ...grants('GM.setValues'));
  await openPages();
});

const announcing = (name, number, ...tags) =>
  userscript(name, `(window.ran ??= {})['${name}'] = ${number};`, '@match http://shared.test/*', ...tags);
const references = (number) => ['a', 'b', 'c'].map((name) => ({ name, content: `${name} ${number} `.repeat(500) }));
const installSkill = (name, number) =>
  skills.install(skillMd(name, `version: ${number}`), [skillScript('main', `return ${number}`)], references(number));
const imported = (number) => ({
  id: '',
  enabled: true,
  installtime: 1,
  updatetime: 1,
  values: { blob: JSON.stringify(pairOf(number)) },
});
const arrival = { state: 'published', origin: 'import', source: theUser, createdAt: 1 };
const pairOf = (number) => ['a', 'b'].map((key) => [key, String(number)]);
const valuesOf = (item) => extension.api('values.list', { id: item.id });
const updateUrl = 'http://scripts.test/updated.user.js';

/**
 * Each kind of write takes a number that counts up. `read` gives the numbers that are stored, and checks that each is
 * whole. Where a write replaces the last, it gives every number up to the stored one.
 */
const upTo = (last = 0) => Array.from({ length: last }, (_, index) => index + 1);
const numbered = (prefix, names) =>
  names.flatMap((name) => (name.startsWith(prefix) ? Number(name.split('-')[1]) : []));
const kinds = {
  'a skill’s install': {
    write: (number) => installSkill(`new-${number}`, number),
    read({ skills }) {
      const own = skills.filter(({ name }) => name.startsWith('new-'));
      for (const skill of own) expect(skill).toMatchObject({ toolNames: ['main'], referenceNames: ['a', 'b', 'c'] });
      return own.map(({ version }) => Number(version));
    },
  },
  'a skill’s update': {
    write: (number) => installSkill('updated', number),
    async read() {
      const skill = await skills.get('updated');
      if (skill) expect(await skills.call('updated', 'main')).toBe(Number(skill.version));
      return upTo(skill?.version);
    },
  },
  'a skill’s import': {
    async write(number) {
      const name = `imported-${number}`;
      const texts = Object.entries(oneScript(name, `return ${number}`));
      const revisionId = await hashRevision(
        await Promise.all(texts.map(([path, text]) => hashFile(path, Buffer.from(text)))),
      );
      const files = texts.map(([path, blob]) => ({ path, content: { blob } }));
      const names = { name, givenName: name, slug: name, source: theUser, formerSourceIds: [] };
      const rest = { config: {}, secrets: {}, revisionId, drafts: [], held: [{ ...arrival, files }] };
      await extension.api('backup.importSkill', { ...imported(number), ...names, ...rest });
    },
    async read({ skills }) {
      const own = skills.filter(({ name }) => name.startsWith('imported-'));
      const numbers = numbered(
        'imported-',
        own.map(({ name }) => name),
      );
      expect(await Promise.all(own.map(valuesOf))).toEqual(numbers.map(pairOf));
      return numbers;
    },
  },
  'a userscript’s install': {
    write(number) {
      const library = extension.server.serve(`http://cdn.test/${number}.js`, `var library = ${number};`);
      const code = announcing(`new-${number}`, 'library', `@require ${library}`);
      return extension.api('userscripts.install', { url: library, code });
    },
    read: ({ ran }) => Object.keys(ran).flatMap((name) => (name === `new-${ran[name]}` ? ran[name] : [])),
  },
  'a userscript’s update': {
    async write(number) {
      const code = announcing('updated', number, `@version ${number}`);
      extension.server.serve(updateUrl, code);
      const script = (await extension.api('userscripts.list')).find(({ installUrl }) => installUrl === updateUrl);
      if (!script) return extension.api('userscripts.install', { url: updateUrl, code });
      const [{ outcome, detail }] = await extension.api('updates.check', { ids: [script.id] });
      if (outcome !== 'updated') throw new Error(detail);
    },
    read: ({ ran }) => upTo(ran.updated),
  },
  'a userscript’s import': {
    write: (number) =>
      extension.api('backup.importUserscript', {
        ...{ ...imported(number), settings: defaultSettings(), installUrl: '', isEdited: false },
        current: {
          ...arrival,
          files: [{ path: 'script.user.js', content: { blob: announcing(`imported-${number}`, number) } }],
        },
      }),
    async read({ scripts, ran }) {
      const own = scripts.filter(({ metadata }) => metadata.name.startsWith('imported-'));
      const numbers = own.map(({ metadata }) => ran[metadata.name]);
      expect(await Promise.all(own.map(valuesOf))).toEqual(numbers.map(pairOf));
      return numbers;
    },
  },
  'a write of values': {
    write: (number) => writer.run((number) => GM.setValues({ a: number, b: number }), number),
    async read({ scripts }) {
      const { a, b } = Object.fromEntries(await valuesOf(scripts.find(({ metadata }) => metadata.name === 'writer')));
      expect(a).toBe(b);
      return upTo(a);
    },
  },
};
for (const kind of Object.values(kinds)) Object.assign(kind, { tried: 0, acknowledged: [] });

/** Does every kind of write over and over, and strikes `delayMs` after each has got through once. */
async function strikeWhileWriting(delayMs, strike) {
  let isOver = false;
  const started = [];
  const loops = Object.values(kinds).map((kind) => {
    let onWritten;
    started.push(new Promise((resolve) => (onWritten = resolve)));
    return (async () => {
      while (!isOver) {
        const number = ++kind.tried;
        await kind.write(number).then(
          () => onWritten(kind.acknowledged.push(number)),
          () => sleep(20),
        );
      }
    })();
  });
  await Promise.all(started);
  await sleep(delayMs);
  await strike().finally(() => (isOver = true));
  await Promise.all(loops);
}

async function expectNothingLost() {
  await extension.api('userscripts.allowed');
  const page = await extension.open('http://shared.test/');
  const [scripts, stored] = await Promise.all([extension.api('userscripts.list'), extension.api('skills.list')]);
  // The registrations have caught up with the store.
  const names = scripts.map(({ metadata }) => metadata.name).filter((name) => !['app', 'writer'].includes(name));
  await expect.poll(() => page.evaluate(() => Object.keys(window.ran ?? {}))).toEqual(names);

  const found = { scripts, skills: stored, ran: await page.evaluate(() => window.ran) };
  for (const [name, { read, acknowledged }] of Object.entries(kinds))
    expect(await read(found), name).toEqual(expect.arrayContaining(acknowledged));
  await expectHealthy(extension, skills);
  await page.close();
}

const moments = (seed, numRuns) => fc.sample(fc.noBias(fc.nat(300)), { seed, numRuns });

async function stopAt(delays) {
  for (const delayMs of delays) await strikeWhileWriting(delayMs, () => extension.stopServiceWorker());
  await expectNothingLost();
}

test('a service worker that is stopped among writes loses nothing that it acknowledged', () => stopAt(moments(1, 3)));

test.each([2, 3, 4])('nor at more moments, of seed %d', { tags: ['soak'] }, (seed) => stopAt(moments(seed, 5)));

test.each(moments(1, 8))('nor does a browser that is killed after %d ms', { tags: ['slow'] }, async (delayMs) => {
  await strikeWhileWriting(delayMs, () => extension.kill());
  await extension.start({ profileDir });
  await extension.api('userscripts.allowed');
  await openPages();
  await expectNothingLost();
});
