import { afterEach, beforeEach, expect, test } from 'vitest';
import { zip } from '../fixtures/backups.ts';
import { skillMd, skillScript } from '../fixtures/sources.ts';
import { useExtension } from './support/extension.ts';
import { clickInstall } from './support/skills.ts';

const extension = useExtension();
const plain = { 'content-type': 'text/plain' };
const add = (url) => extension.openOptions(`skills/add?url=${encodeURIComponent(url)}`);
const listSkills = () => extension.api('skills.list');

/** github.com sends a signed-in user on to a file host, with a token for that one path. The file hosts ignore cookies. */
function servePrivately(path, fileUrl, content) {
  const location = `${fileUrl}?token=${crypto.randomUUID()}`;
  extension.server.route(`https://github.com/o/r/${path}`, ({ headers }, response) =>
    headers.cookie === 'user_session=me'
      ? response.writeHead(302, { location }).end()
      : response.writeHead(404, plain).end(),
  );
  extension.server.route(fileUrl, ({ url }, response) =>
    location.endsWith(url) && url.includes('?')
      ? response.writeHead(200, plain).end(content)
      : response.writeHead(404, plain).end(),
  );
}

async function serveArchive(version) {
  const files = ['one', 'two', 'three'].map((name) => [
    `r-main/skills/${name}/SKILL.md`,
    skillMd(name, `version: ${version}`),
  ]);
  const archive = await zip(Object.fromEntries(files));
  servePrivately('archive/main.zip', 'https://codeload.github.com/o/r/zip/refs/heads/main', archive);
}

beforeEach(() =>
  extension.context.addCookies([
    { name: 'user_session', value: 'me', url: 'https://github.com/', httpOnly: true, sameSite: 'Lax' },
  ]),
);
afterEach(async () => {
  await extension.closePages();
  await extension.api('skills.remove', { ids: (await listSkills()).map(({ id }) => id) });
});

test('folders of a private repository install, and each update round downloads it once', async () => {
  await serveArchive(1);
  for (const path of ['tree/main/skills/one', 'tree/main/skills/two', 'blob/main/skills/three/SKILL.md'])
    await clickInstall(await add(`https://github.com/o/r/${path}`));
  const ids = (await listSkills()).map(({ id }) => id);

  for (const version of ['2', '3']) {
    await serveArchive(version);
    extension.server.requests.length = 0;
    expect(await extension.api('updates.check', { ids })).toMatchObject(
      Array(3).fill({ outcome: 'waiting', detail: version }),
    );
    expect(extension.server.requests.map(({ headers }) => headers.host)).toEqual(['github.com', 'codeload.github.com']);
  }
});

test.each([
  ['its pasted page', () => add('https://github.com/o/r/blob/main/s/a.cat.md')],
  ['its Raw link', () => extension.open('https://github.com/o/r/raw/main/s/a.cat.md')],
  ['an address whose token has run out', () => add('https://raw.githubusercontent.com/o/r/main/s/a.cat.md?token=old')],
])('a private skill installs from %s, with the files that it lists', async (_, open) => {
  const { name, code } = skillScript('main', 'return 1');
  const files = { 'a.cat.md': skillMd('listing', `scripts: [${name}]`), [`scripts/${name}`]: code };
  for (const [path, text] of Object.entries(files))
    servePrivately(`raw/main/s/${path}`, `https://raw.githubusercontent.com/o/r/main/s/${path}`, text);
  await clickInstall(await open());
  const { files: stored } = (await extension.readTable('revisions')).find(
    ({ manifest }) => manifest?.name === 'listing',
  );
  expect(stored.map(({ path }) => path)).toContain('scripts/main.js');
});

test('a user who is not signed in is told that the address was not found', async () => {
  await serveArchive(1);
  await extension.context.clearCookies();
  const page = await add('https://github.com/o/r/tree/main');
  expect(await page.getByRole('alert').innerText()).toMatch(/archive\/main\.zip .*404/);
});

test('a busy GitHub is not asked for the other readings of a branch’s name', async () => {
  extension.server.serve('https://github.com/o/r/archive/main.zip', '', { 'retry-after': '60' }, 429);
  extension.server.requests.length = 0;
  const page = await add('https://github.com/o/r/tree/main/skills/one');
  expect(await page.getByRole('alert').innerText()).toContain('Try again after');
  expect(extension.server.requestsTo('github.com')).toHaveLength(1);
});
