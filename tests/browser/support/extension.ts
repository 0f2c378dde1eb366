import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, inject, onTestFinished, vi } from 'vitest';
import { stopServiceWorker } from '../../../bench/subject.ts';
import { allowUserScripts, launch, loopbackOnly } from '../../../src/cli/browser/launch.ts';
import { answerPrompts } from '../../../src/cli/browser/prompts.ts';
import { pages } from '../../../src/core/pages.ts';
import { namedSource } from '../../../src/core/skill/source.ts';
import { userscript } from '../../fixtures/sources.ts';
import { driverSource, openDriver } from './driver.ts';
import { startServer } from './server.ts';

/** Drawing the browser's own toolbar in software is slow. The features replace Playwright's list, and so repeat it in part. */
const leanBrowser = [
  '--kiosk',
  '--animation-duration-scale=0',
  '--force-prefers-reduced-motion',
  '--disable-gpu',
  `--disable-features=${[
    'WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton',
    'SpareRendererForSitePerProcess,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades',
    'HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,PaintHolding,ThirdPartyStoragePartitioning,AimEnabled',
    'AvoidCorsURLLoaderRestartOnRedirect,OptimizationHints,NetworkTimeServiceQuerying,PreconnectToSearch',
    'SuppressFullscreenFromUnfocusedView,SkipListAccountsWithoutGaiaCookies',
  ]}`,
];

/** The built extension in a real Chromium, beside a server that stands in for the web. */
export class Extension {
  #installs = 0;
  #apiPage;

  async start({ allowed = true, profileDir = undefined, args = [], extensionDir = resolve('dist/extension') } = {}) {
    this.server ??= await startServer();
    this.launchOptions = {
      executablePath: inject('executablePath'),
      extensionDir,
      profileDir,
      headless: true,
      args: [
        loopbackOnly(`MAP *:80 127.0.0.1:${this.server.port}`, `MAP *:443 127.0.0.1:${this.server.securePort}`),
        '--ignore-certificate-errors',
        ...leanBrowser,
        ...args,
      ],
    };
    const { context, extensionId } = await launch(this.launchOptions);
    Object.assign(this, { context, id: extensionId });
    context.setDefaultTimeout(20_000);
    if (allowed) await this.allowUserScripts();
  }

  async stop() {
    await this.context?.close();
    this.server?.close();
  }

  /** As a crash would: no process gets to write anything more. */
  async kill() {
    const session = await this.context.browser().newBrowserCDPSession();
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    const closed = this.context.waitForEvent('close');
    // The browser leads a process group of its own.
    process.kill(-processInfo.find(({ type }) => type === 'browser').id, 'SIGKILL');
    await closed;
  }

  allowUserScripts(isAllowed = true) {
    return allowUserScripts(this.context, this.id, isAllowed);
  }

  url(page) {
    return `chrome-extension://${this.id}/${pages[page]}`;
  }

  async open(url) {
    const page = await this.context.newPage();
    await page.goto(url);
    return page;
  }

  openOptions(route) {
    return this.open(`${this.url('options')}#/${route}`);
  }

  /** Runs a function in a page of the extension, where `chrome` and the database are. */
  async evaluate(action, argument) {
    if (!this.#apiPage || this.#apiPage.isClosed())
      this.#apiPage = await this.open(`chrome-extension://${this.id}/manifest.json`);
    return this.#apiPage.evaluate(action, argument);
  }

  readTable(table) {
    return this.evaluate(async (table) => {
      const result = (request) =>
        new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
      return result((await result(indexedDB.open('skillmonkey'))).transaction(table).objectStore(table).getAll());
    }, table);
  }

  /** The code of every version of every userscript. */
  readStoredCode() {
    return this.evaluate(async () => {
      const result = (request) =>
        new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
      const transaction = (await result(indexedDB.open('skillmonkey'))).transaction(['history', 'revisions', 'files']);
      const read = (table, key) => result(transaction.objectStore(table)[key ? 'get' : 'getAll'](key));
      const codes = (await read('history')).map(async ({ revisionId }) => {
        const { files, manifest } = await read('revisions', revisionId);
        return manifest ? [] : new TextDecoder().decode((await read('files', files[0].digest)).bytes);
      });
      return (await Promise.all(codes)).flat();
    });
  }

  serveUserscript(code) {
    return this.server.serve(`http://scripts.test/${++this.#installs}.user.js`, code);
  }

  /** Calls the service worker as the extension's own pages do. The text of `files`, and each `{ blob: text }`, becomes a Blob. */
  async api(name, input) {
    const { value, error } = await this.evaluate(
      (request) =>
        new Promise((resolve) => {
          for (const file of request.input?.files ?? []) file.content = new Blob([file.content]);
          const fillIn = (holder) => {
            for (const [key, value] of Object.entries(holder)) {
              if (value?.blob !== undefined) holder[key] = new Blob([value.blob]);
              else if (value instanceof Object) fillIn(value);
            }
          };
          fillIn(request);
          const port = chrome.runtime.connect();
          port.onDisconnect.addListener(() => resolve({ error: { code: 'interrupted' } }));
          port.onMessage.addListener((reply) => reply.type === 'progress' || resolve(port.disconnect() ?? reply));
          port.postMessage(request);
        }),
      { id: 1, name, input },
    );
    if (error) throw Object.assign(new Error(), error);
    return value;
  }

  /** Without the clicks on the install page, which has tests of its own. Gives the script's id. */
  async install(code, url = this.serveUserscript(code)) {
    return (await this.api('userscripts.install', { url, code })).id;
  }

  /** As from a picked folder. Gives the skill's id. */
  async installSkill(texts) {
    const files = Object.entries(texts).map(([path, content]) => ({ path, content }));
    return (await this.api('skills.install', { files, source: namedSource('file', 'folder') })).id;
  }

  /** Writes numbered copies of a skill straight into the store, as so many installs would take a minute. */
  multiplySkill(name, count) {
    return this.evaluate(
      async ([name, count]) => {
        const result = (target, type) =>
          new Promise((resolve) => target.addEventListener(type, () => resolve(target.result)));
        const transaction = (await result(indexedDB.open('skillmonkey'), 'success')).transaction(
          ['skills', 'history', 'slugs'],
          'readwrite',
        );
        const table = transaction.objectStore('skills');
        const row = (await result(table.getAll(), 'success')).find((skill) => skill.name === name);
        for (let number = 1; number <= count; number++) {
          const id = `${row.id}-${number}`;
          const slug = `${row.slug}-${number}`;
          table.put({ ...row, id, slug, name: slug, givenName: slug });
          transaction.objectStore('slugs').put({ slug, skillId: id, spaceId: 'personal' });
          const link = {
            ...{ id: `${id} ${row.revisionId}`, ownerId: id, origin: 'install', version: '', size: 0 },
            revisionId: row.revisionId,
            state: 'published',
            source: row.source,
            createdAt: 0,
          };
          transaction.objectStore('history').put(link);
        }
        await result(transaction, 'complete');
      },
      [name, count],
    );
  }

  /** Installs a userscript on `<name>.test` that runs, in its own scope, the functions that tests hand it. */
  installProbe(name, ...tags) {
    const body =
      'unsafeWindow.probes = { ...unsafeWindow.probes, [GM_info.script.name]: (source, argument) => eval(source)(argument) };';
    return this.install(userscript(name, body, `@match http://${name}.test/*`, ...tags));
  }

  async openProbe(name, url = `http://${name}.test/`) {
    const page = await this.open(url);
    const run = async (action, argument) => {
      await page.waitForFunction((name) => window.probes?.[name], name, { polling: 20 });
      return page.evaluate(
        ([name, source, argument]) => probes[name](source, argument),
        [name, String(action), argument],
      );
    };
    await run(() => {});
    return { page, run };
  }

  /** Opens the popup as a tab, for the given one. */
  async openPopup(page) {
    await page.bringToFront();
    return this.open(this.url('popup'));
  }

  /** The text on the toolbar button while a page is in front. */
  readBadge(page) {
    return this.evaluate(async (url) => {
      const [{ id }] = (await chrome.tabs.query({})).filter((tab) => tab.url === url);
      return chrome.action.getBadgeText({ tabId: id });
    }, page.url());
  }

  /** What the switches in the extension's details set. */
  async setAccess(settings) {
    const page = await this.open('chrome://extensions');
    await page.evaluate((update) => chrome.developerPrivate.updateExtensionConfiguration(update), {
      extensionId: this.id,
      ...settings,
    });
    await page.close().catch(() => {});
  }

  closePages(...spared) {
    return Promise.all(
      this.context
        .pages()
        .slice(1)
        .filter((page) => page !== this.#apiPage && !spared.includes(page))
        .map((page) => page.close()),
    );
  }

  /** Installs a userscript with the skills grant on `<name>.test`, and opens that page. */
  async driver(name, ...tags) {
    await this.install(driverSource(name, ...tags));
    return openDriver(this.context, name);
  }

  prompts() {
    return this.context.pages().filter((page) => page.url().startsWith(this.url('approval')));
  }

  async prompt() {
    await vi.waitFor(() => expect(this.prompts().length).toBe(1), { timeout: 15_000 });
    const [page] = this.prompts();
    await page.getByRole('button', { name: 'Deny', exact: true }).waitFor();
    return page;
  }

  /** Answers the open prompt, and gives what it said. */
  async answer(button) {
    const page = await this.prompt();
    const text = await page.locator('main').innerText();
    const closed = page.waitForEvent('close');
    // The window may close before the click is confirmed.
    await Promise.race([
      closed,
      page.getByRole('button', { name: button, exact: typeof button === 'string' && /^Deny/.test(button) }).click(),
    ]).catch(() => {});
    await closed;
    return text;
  }

  /** Answers the one prompt that a call opens, and gives the call's result. */
  async approved(call, button = 'Always allow') {
    return (await Promise.all([call, this.answer(button)]))[0];
  }

  /** Allows for good, and on all sites, whatever a call asks. Gives its result. */
  async allowed(call) {
    const stop = answerPrompts(
      this.context,
      { origin: `chrome-extension://${this.id}`, call: this.api.bind(this) },
      ({ kind }) => (kind === 'site' || kind === 'code' ? 'always everywhere' : 'always'),
    );
    return call.finally(stop);
  }

  /** Puts the service worker's date forward, for what no reload ends. Its timers are left alone. */
  passMinutes(minutes) {
    return this.context.serviceWorkers()[0].evaluate((ms) => {
      const now = Date.now;
      Date.now = () => now() + ms;
    }, minutes * 60_000);
  }

  async configure(skill, fill) {
    const page = await this.openOptions('skills');
    await page.getByRole('button', { name: `Configure ${skill}`, exact: true }).click();
    await fill(page.getByRole('dialog'));
    await page.getByRole('button', { name: 'Save' }).click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await page.close();
  }

  stopServiceWorker() {
    return stopServiceWorker(this.context.pages()[0]);
  }

  /** Waits until the browser's pages and Workers have stopped using the processor. */
  async untilCalm() {
    const session = await this.context.browser().newBrowserCDPSession();
    const cpuSeconds = async () => {
      const { processInfo } = await session.send('SystemInfo.getProcessInfo');
      return new Map(processInfo.filter(({ type }) => type === 'renderer').map(({ id, cpuTime }) => [id, cpuTime]));
    };
    const busiestShare = async () => {
      const before = await cpuSeconds();
      await sleep(400);
      return Math.max(
        ...Array.from(await cpuSeconds(), ([id, seconds]) => (seconds - (before.get(id) ?? seconds)) / 0.4),
      );
    };
    await expect.poll(busiestShare).toBeLessThan(0.08);
    await session.detach();
  }
}

export function useExtension(options) {
  const extension = new Extension();
  beforeAll(() => extension.start(options));
  afterAll(() => extension.stop());
  return extension;
}

/** A browser for one test. */
export async function startExtension(options) {
  const extension = new Extension();
  onTestFinished(() => extension.stop());
  await extension.start(options);
  return extension;
}

/** A folder that is removed after the file's browsers have closed, if it is asked for before them. */
export function useFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'skillmonkey-'));
  afterAll(() => rmSync(folder, { recursive: true, maxRetries: 5 }));
  return folder;
}

export const grants = (...names) => names.map((name) => `@grant ${name}`);

/** Code that puts a result where `readReport` finds it, from any world. */
export const report = (expression) => `document.documentElement.dataset.report = JSON.stringify(${expression});`;

export async function readReport(pageOrFrame) {
  return JSON.parse(await pageOrFrame.locator('html[data-report]').getAttribute('data-report'));
}
