import { describe, expect, test } from 'vitest';
import { skillMd, userscript } from '../fixtures/sources.ts';
import { useExtension } from './support/extension.ts';

const extension = useExtension({ allowed: false });
const installButton = (page) => page.getByRole('button', { name: 'Install', exact: true });
const runsOn = async (url) => {
  const page = await extension.open(url);
  return page.evaluate(() => window.ran === true).finally(() => page.close());
};

test('with user scripts off, the pages say how to allow them and notice when they are', async () => {
  const options = await extension.openOptions('scripts');
  const notice = options.getByRole('alert');
  expect(await notice.innerText()).toContain('Switch on “Allow User Scripts”');
  expect(await notice.innerText()).toContain(`chrome://extensions/?id=${extension.id}`);
  await notice.getByRole('button').click();
  await expect
    .poll(() => extension.context.pages().map((page) => page.url()))
    .toContain(`chrome://extensions/?id=${extension.id}`);

  await extension.install(
    userscript('Early', 'window.ran = true', '@match http://early.test/*', '@run-at document-start'),
  );
  expect(await runsOn('http://early.test/')).toBe(false);
  await extension.allowUserScripts();
  await notice.waitFor({ state: 'detached' });
  expect(await runsOn('http://early.test/')).toBe(true);
});

describe('the install page', () => {
  test('says what a script may do, as text, and installs what it showed', async () => {
    const tags = [
      '@match http://shown.test/*',
      '@match ftp://x/*',
      '@grant CAT.agent.skills',
      '@grant GM_teleport',
      '@connect cdn.test',
    ];
    const url = extension.server.serve(
      'http://scripts.test/a%20b.user.js?v=1&x=2#top',
      userscript('<b>Shown</b>', '"first"', ...tags),
    );
    const page = await extension.open(url);
    await installButton(page).waitFor();
    const text = await page.locator('main').innerText();
    for (const part of [
      '<b>Shown</b>',
      'http://shown.test/*',
      'run and remove skills',
      'requests to cdn.test',
      'GM_teleport',
      'not a usable pattern',
    ]) {
      expect(text).toContain(part);
    }

    extension.server.serve(url, userscript('<b>Shown</b>', '"swapped"', ...tags));
    await installButton(page).click();
    await installButton(page).waitFor({ state: 'detached' });
    const stored = (await extension.readStoredCode()).filter((code) => code.includes('Shown'));
    expect(stored).toEqual([expect.stringContaining('"first"')]);
  });

  test.each([
    ['no header', 'alert(1)', 'There is no header'],
    ['a syntax error', userscript('Bad', '\nlet 1'), '.user.js:5: Syntax error'],
    ['another encoding', Buffer.from(userscript('Café', ''), 'latin1'), 'not in the UTF-8 encoding'],
    ['more than 16 MiB', userscript('Huge', ' '.repeat(16 * 2 ** 20)), '16 MiB'],
  ])('refuses a script with %s', async (_, code, cause) => {
    const page = await extension.open(extension.serveUserscript(code));
    expect(await page.getByRole('alert').innerText()).toContain(cause);
    expect(await installButton(page).count()).toBe(0);
  });

  test('warns of a script that has no pattern at all', async () => {
    const page = await extension.open(extension.serveUserscript(userscript('Nowhere', '')));
    expect(await page.locator('.notice.warning').innerText()).toContain('this script runs nowhere');
  });

  test('leaves a web page alone whose address ends in .user.js', async () => {
    const url = extension.server.serve('http://forge.test/blob/main/a.user.js', '<h1>Code</h1>', {
      'content-type': 'text/html; charset=utf-8',
    });
    const page = await extension.open('http://forge.test/');
    await page.evaluate((url) => location.assign(url), `${url}?a=1#L9`);
    await page.getByRole('heading', { name: 'Code' }).waitFor();
    expect(page.url()).toBe(`${url}?a=1#L9`);
    await page.goBack({ waitUntil: 'commit' });
    expect(page.url()).toBe('http://forge.test/');

    await expect.poll(() => extension.evaluate(() => chrome.declarativeNetRequest.getSessionRules())).toEqual([]);
    await page.goto(extension.serveUserscript(userscript('Raw', '')));
    await installButton(page).waitFor();
  });

  test('is not in the way of GitHub’s view of a script', async () => {
    const url = 'https://github.com/some/scripts/blob/main/a.user.js';
    expect((await extension.open(url)).url()).toBe(url);
    expect(extension.server.requests.filter((request) => request.url === url)).toHaveLength(1);
  });

  test('names a web page that comes as a download, and goes on catching scripts in that tab', async () => {
    const page = await extension.open(
      extension.server.serve('http://forge.test/saved.user.js', '<html>', {
        'content-type': 'text/html',
        'content-disposition': 'attachment',
      }),
    );
    expect(await page.getByRole('alert').innerText()).toContain('is a web page');
    await page.goto(extension.serveUserscript(userscript('Next', '')));
    await installButton(page).waitFor();
  });

  test('cannot be framed, nor made to fetch another kind of address', async () => {
    const script = extension.server.serve('http://bait.test/a.user.js', userscript('Bait', ''));
    const framer = await extension.open(
      extension.server.serve(
        'http://framer.test/',
        `<iframe src="${extension.url('install')}?url=${script}"></iframe>`,
      ),
    );
    expect(framer.frames()[1].url()).not.toContain(extension.id);

    const page = await extension.open(`${extension.url('install')}?url=http://bait.test/delete-account`);
    expect(await page.getByRole('alert').innerText()).toContain('.user.js');
    expect(extension.server.requestsTo('bait.test')).toEqual([]);
  });
});

describe('the options page', () => {
  test('switches, removes and restores a userscript', async () => {
    const options = await extension.openOptions('scripts');
    await extension.install(
      userscript('Toggled', 'window.ran = true', '@match http://toggled.test/*', '@run-at document-start'),
    );
    const toggle = options.getByRole('switch', { name: 'Toggled' });
    const steps = [
      [() => toggle.uncheck(), false],
      [() => toggle.check(), true],
      [() => options.getByRole('button', { name: 'Remove Toggled' }).click(), false],
      [() => options.getByRole('button', { name: 'Undo' }).click(), true],
    ];
    for (const [act, runs] of steps) {
      await act();
      await expect.poll(() => runsOn('http://toggled.test/')).toBe(runs);
    }
  });

  test('shows a skill as soon as a script installs it, also after a restart', async () => {
    const skills = await extension.driver('app');
    const options = await extension.openOptions('skills');
    await options.getByText('No skills yet').waitFor();
    await skills.install(skillMd('first'));
    await options.getByRole('switch', { name: 'first' }).waitFor();
    await extension.stopServiceWorker();
    await skills.install(skillMd('second'));
    await expect.poll(() => options.getByRole('switch').count()).toBe(2);

    await options.getByRole('searchbox').fill('SEC');
    await expect.poll(() => options.getByRole('switch').count()).toBe(1);
    await options.getByRole('button', { name: 'Remove second' }).click();
    await expect.poll(() => skills.get('second')).toBeNull();
    await options.getByRole('button', { name: 'Undo' }).click();
    await expect.poll(() => skills.get('second')).toMatchObject({ enabled: true });
  });
});
