import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import CDP from 'chrome-remote-interface';
import type { LaunchOptions } from '../src/cli/browser/launch.ts';

/**
 * A headless browser whose debugger attaches only to the tabs that it opens. Playwright attaches to the service
 * worker too, which then never idles.
 */
export interface BareBrowser {
  client: CDP.Client;
  /** Resolves once the page matches `selector`. */
  open(url: string, selector: string): Promise<BarePage>;
  /** The types of what runs beside the tabs: the service worker, the offscreen document, its iframe and the Workers. */
  listRunning(): Promise<string[]>;
  close(): Promise<void>;
}

export interface BarePage {
  evaluate(code: string): Promise<unknown>;
  /** Resolves once the new document is there, and before it has loaded. */
  goto(url: string): Promise<unknown>;
}

export type BareOptions = Required<Omit<LaunchOptions, 'headless'>>;

export async function launchBare({
  executablePath,
  extensionDir,
  profileDir,
  args,
}: BareOptions): Promise<BareBrowser> {
  const flags = [
    ...['--headless', '--remote-debugging-port=0', '--no-first-run', '--disable-gpu', `--user-data-dir=${profileDir}`],
    ...['--disable-background-networking', '--disable-component-update', '--disable-sync'],
    ...[`--disable-extensions-except=${extensionDir}`, `--load-extension=${extensionDir}`],
    '--disable-component-extensions-with-background-pages',
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
  const child = spawn(executablePath, [...flags, ...args, 'about:blank'], { stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  const target = await new Promise<string>((resolve, reject) => {
    createInterface(child.stderr).on('line', (line) => line.match(/ws:\S+/)?.forEach(resolve));
    exited.then(() => reject(new Error('The browser did not start.')), reject);
  });
  const client = await CDP({ target, local: true });

  return {
    client,
    async open(url, selector): ReturnType<BareBrowser['open']> {
      const { targetId } = await client.send('Target.createTarget', { url: 'about:blank' });
      const { sessionId } = await client.send('Target.attachToTarget', { targetId, flatten: true });
      const evaluate = async (expression: string): Promise<unknown> => {
        const request = { expression, awaitPromise: true, returnByValue: true };
        const { result, exceptionDetails } = await client.send('Runtime.evaluate', request, sessionId);
        if (exceptionDetails) throw new Error(result.description);
        return result.value;
      };
      // Just after the browser's start, the scripts may not be registered yet.
      const appears = `new Promise((done) => setTimeout(() => done(!!document.querySelector(${JSON.stringify(selector)})), 1000))`;
      do await client.send('Page.navigate', { url }, sessionId);
      while (!(await evaluate(appears).catch(() => false)));
      return { evaluate, goto: (next) => client.send('Page.navigate', { url: next }, sessionId) };
    },
    async listRunning(): Promise<string[]> {
      const { targetInfos } = await client.send('Target.getTargets', {});
      const running = targetInfos.filter(({ type, url }) => type === 'worker' || url.startsWith('chrome-extension:'));
      return running.map(({ type }) => type).sort();
    },
    async close(): Promise<void> {
      await Promise.all([client.send('Browser.close').catch(() => {}), exited]);
    },
  };
}
