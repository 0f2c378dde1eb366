import { skillMd, skillScript, userscript } from '../../fixtures/sources.ts';

const relay = `
addEventListener('message', async ({ data: { request, method, args } }) => {
  if (!request) return;
  try {
    postMessage({ reply: request, value: await CAT.agent.skills[method](...args) });
  } catch (error) {
    const { name, message, stack, code, errorCode } = error;
    postMessage({ reply: request, error: { name, message, stack, code, errorCode, isError: error instanceof Error } });
  }
});
document.documentElement.dataset.ready = '';`;

export const driverSource = (name, ...tags) =>
  userscript(name, relay, `@match http://${name}.test/*`, '@grant CAT.agent.skills', '@run-at document-end', ...tags);

/** Opens the page of an installed driver script. Tests call `CAT.agent.skills` through it, as does the page's `skills`. */
export async function openDriver(context, name) {
  const page = await context.newPage();
  const logs = [];
  page.on('console', (message) => logs.push(`${message.type()}: ${message.text().replace(/^%s /, '')}`));
  await page.addInitScript(() => {
    const pending = new Map();
    addEventListener('message', ({ data }) => pending.get(data.reply)?.(data));
    window.send = (method, args) =>
      new Promise((resolve) => {
        const request = pending.size + 1;
        pending.set(request, resolve);
        postMessage({ request, method, args });
      });
  });
  /** Loading the page again also ends its refusals. */
  const reload = async () => {
    await page.goto(`http://${name}.test/`);
    await page.waitForSelector('html[data-ready]', { state: 'attached' });
  };
  await reload();

  const method =
    (method) =>
    async (...args) => {
      const { value, error } = await page.evaluate(([method, args]) => send(method, args), [method, args]);
      if (error) throw Object.assign(new Error(), error);
      return value;
    };
  const [list, get, install, remove, call] = ['list', 'get', 'install', 'remove', 'call'].map(method);

  /** Installs a skill whose one script is called `main`. */
  const installScript = (skill, body, ...tags) => install(skillMd(skill), [skillScript('main', body, ...tags)]);
  const run = async (skill, body, ...tags) => {
    await installScript(skill, body, ...tags);
    return call(skill, 'main');
  };
  return { page, logs, reload, list, get, install, remove, call, installScript, run };
}

/** The error that a promise rejects with. Call it at once, so that the rejection is never unhandled. */
export const failure = (promise) =>
  promise.then(
    (value) => new Error(`Expected a rejection, but got ${JSON.stringify(value)}`),
    (error) => error,
  );
