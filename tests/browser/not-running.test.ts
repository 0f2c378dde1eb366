import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { userscript } from '../fixtures/sources.ts';
import { readReport, report, startExtension, useExtension, useFolder } from './support/extension.ts';

const folder = useFolder();
const extension = useExtension();
afterEach(() => extension.closePages());

const mark = (name) => `document.documentElement.classList.add('${name}');`;
const everywhere = ['@match *://*/*', '@run-at document-start'];
const ranIn = (frame) => frame.evaluate(() => [...document.documentElement.classList].sort().join());
const ranAt = async (url) => ranIn(await extension.open(url));
const all = 'isolated,page,unwrapped';

beforeAll(async () => {
  await extension.install(userscript('Page', mark('page'), ...everywhere));
  await extension.install(userscript('Isolated', mark('isolated'), ...everywhere, '@inject-into content'));
  await extension.install(userscript('Unwrapped', mark('unwrapped'), ...everywhere, '@unwrap', '@noframes'));
});

test('a blocked site gets no script, in its frames either, until the popup unblocks it', async () => {
  extension.server.serve('http://bank.test/', '<iframe src="http://other.test/"></iframe>');
  const page = await extension.open('http://bank.test/');
  const popup = await extension.openPopup(page);
  await popup.getByRole('button', { name: 'Run no userscripts on bank.test' }).dblclick();
  await popup.getByText('No userscript runs here, as you have blocked bank.test.').waitFor();
  await popup.getByRole('button', { name: /Reload/ }).waitFor();
  await page.reload();
  expect(await Promise.all(page.frames().map(ranIn))).toEqual(['', '']);
  expect([await ranAt('http://www.bank.test/'), await ranAt('http://other.test/')]).toEqual(['', all]);
  const around = await extension.open(
    extension.server.serve('http://around.test/', '<iframe src="http://bank.test/"></iframe>'),
  );
  expect(await Promise.all(around.frames().map(ranIn))).toEqual([all, '', '']);

  await (await extension.openPopup(page)).getByRole('button', { name: 'Unblock' }).click();
  await expect.poll(() => ranAt('http://bank.test/')).toBe(all);
});

test('Settings takes sites as they are typed, names a bad line, and keeps what another tab has added', async () => {
  onTestFinished(() => extension.api('preferences.set', { blockedSites: [] }));
  const page = await extension.openOptions('settings');
  const field = page.getByRole('textbox', { name: 'Sites on which no userscript runs' });
  await field.fill(' https://shop.test/pay \n\nmy bank');
  await page.keyboard.press('Control+s');
  await page.getByText('"my bank" is not a site').waitFor();
  await field.fill(' https://shop.test/pay \n\n/sign-?in/\nmail.tld');
  await extension.api('preferences.changeBlockedSites', { add: ['elsewhere.test'], remove: [] });
  await page.keyboard.press('Control+s');
  await page.getByText('Saved').waitFor();
  await expect.poll(() => field.inputValue()).toBe('elsewhere.test\nhttps://shop.test/pay\n/sign-?in/\nmail.tld');
  const ran = [];
  for (const url of ['https://shop.test/pay/1', 'http://a.test/signin', 'http://mail.co.uk/', 'https://shop.test/'])
    ran.push(await ranAt(url));
  expect(ran).toEqual(['', '', '', all]);
});

test('a pause stops every script, shows on the badge, and leaves the switches alone', async () => {
  const page = await extension.open('http://paused.test/');
  const popup = await extension.openPopup(page);
  await popup.getByRole('switch', { name: 'Pause all userscripts' }).click();
  await popup.getByRole('button', { name: /Reload/ }).waitFor();
  await page.reload();
  expect([await ranIn(page), await extension.readBadge(page)]).toEqual(['', 'off']);

  await (await extension.openOptions('scripts')).getByRole('button', { name: 'Resume' }).click();
  await expect.poll(() => ranAt('http://paused.test/')).toBe(all);
  expect(await extension.readBadge(page)).toBe('');
});

test('with site access on click, the badge, the popup and the options page say why nothing runs', async () => {
  await extension.setAccess({ hostAccess: 'ON_CLICK' });
  const page = await extension.open('http://withheld.test/');
  expect(await ranIn(page)).toBe('');
  await expect.poll(() => extension.readBadge(page)).toBe('!');
  await (await extension.openPopup(page)).getByText('The browser keeps Skillmonkey from this site').waitFor();
  const notice = (await extension.openOptions('scripts')).getByText('The browser keeps Skillmonkey from some sites');
  await notice.waitFor();

  await extension.setAccess({ hostAccess: 'ON_ALL_SITES' });
  await notice.waitFor({ state: 'detached' });
  await expect.poll(() => extension.readBadge(page)).toBe('');
});

test('a script runs on a local file, with its values', async () => {
  const path = join(folder, 'a page.html');
  writeFileSync(path, '<p>Local');
  const body = `await GM.setValue('a', GM_getValue('a', 0) + 1); ${report('GM_getValue("a")')}`;
  await extension.install(
    userscript('Local', body, '@match file:///*.html', '@grant GM_getValue', '@grant GM_setValue'),
  );
  const page = await extension.open(pathToFileURL(path).href);
  expect(await readReport(page)).toBe(1);
  await page.reload();
  expect(await readReport(page)).toBe(2);
  await (await extension.openPopup(page)).getByRole('link', { name: 'Local' }).waitFor();
});

test('without access to local files, the badge and the popup say so on a file that a script fits', async () => {
  const own = await startExtension();
  await own.install(userscript('Local', '', '@match file:///*.html'));
  const page = await own.open('chrome://extensions');
  await page.evaluate(() => chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true }));
  await Promise.all([own.context.waitForEvent('serviceworker'), own.setAccess({ fileAccess: false })]);
  await own.api('userscripts.allowed');
  const path = join(folder, 'kept out.html');
  writeFileSync(path, '<p>Local');
  await page.goto(pathToFileURL(path).href);
  await expect.poll(() => own.readBadge(page)).toBe('!');
  await (await own.openPopup(page)).getByRole('alert').getByText('file URLs').waitFor();
});

test('a careless regex hangs neither a page nor the popup', async () => {
  const rule = String.raw`@include /^https?:\/\/[^/]+\/(\w+\/?)+\.pdf$/`;
  await extension.install(userscript('Careless', mark('careless'), rule, '@run-at document-start'));
  const page = await extension.open(`http://long.test/${'a'.repeat(400)}`);
  expect(await ranIn(page)).toBe(all);
  await (await extension.openPopup(page)).getByRole('link', { name: 'Page' }).waitFor();
  expect(await ranAt(`http://long.test/${'a/'.repeat(200)}b.pdf`)).toBe(`careless,${all}`);
});

test('.tld is a public suffix, for the page and for the gate', async () => {
  const body = `await GM.setValue('a', 1); ${report('location.hostname')}`;
  await extension.install(
    userscript('Suffix', body, '@match http://shop.tld/*', '@grant GM_setValue', '@run-at document-start'),
  );
  expect(await readReport(await extension.open('http://shop.off.ai/'))).toBe('shop.off.ai');
  const stranger = await extension.open('http://shop.gen.io/');
  await expect.poll(() => extension.readBadge(stranger)).toBe('3');
});

test('a registration that the browser refuses is shown on its script, stops no other, and clears when it is mended', async () => {
  // No header is known to get that far, so a pattern is spoilt on its way to the browser.
  await extension.context.serviceWorkers()[0].evaluate(() => {
    const { register } = chrome.userScripts;
    const spoil = (one) => (String(one.matches).includes('refused.test') ? { ...one, matches: ['spoilt'] } : one);
    chrome.userScripts.register = (registrations) => register(registrations.map(spoil));
  });
  await extension.install(userscript('Refused', mark('refused'), '@match http://refused.test/*'));
  const notice = (await extension.openOptions('scripts')).getByText(/The browser has refused it: .*scheme separator/);
  await notice.waitFor();
  expect(await ranAt('http://refused.test/')).toBe(all);

  await extension.install(userscript('Refused', mark('refused'), '@match http://accepted.test/*'));
  await notice.waitFor({ state: 'detached' });
});
