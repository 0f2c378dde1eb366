import { expect, test } from 'vitest';
import { failure } from './support/driver.ts';
import { useExtension } from './support/extension.ts';
import { codeOf, connectClient, createKey, envelopeOf } from './support/mcp.ts';
import { by, useBrowsingAgent, withoutRefs } from './support/page-tools.ts';
import { button, oneScript } from './support/skills.ts';

const extension = useExtension();
const agent = useBrowsingAgent(extension, { isApproved: false });
const serve = (host, html) =>
  extension.server.serve(`http://${host}/`, `<!doctype html><title>Private title</title>${html}`);
const answered = async (call, ...buttons) => {
  const texts = [];
  for (const name of buttons) texts.push(await extension.answer(name));
  return [await call, ...texts];
};
const tabOf = async (host) => (await agent.page('tabs')).tabs.find((tab) => tab.host === host);

test('a key without the scope reaches no page, and the form leaves it unticked', async () => {
  const plain = await connectClient(await createKey(extension, 'Plain'));
  expect(await codeOf(plain.page('tabs'))).toBe('forbidden 403');
  await plain.close();
  const options = await extension.openOptions('agents');
  await button(options, 'Add client').click();
  expect(await options.getByRole('checkbox', { name: 'browser' }).isChecked()).toBe(false);
});

test('a refused site gets no request, and its tab shows only its host', async () => {
  const [reply, text] = await answered(agent.page('open', { url: serve('no.test', '') }), 'Deny');
  expect([reply.error.code, extension.server.requestsTo('no.test')]).toEqual(['denied', []]);
  expect(text).toMatch(/Helper.*no\.test/s);

  await extension.open('http://no.test/?secret');
  const { tab_id, ...shown } = await tabOf('no.test');
  expect(shown).toEqual({ host: 'no.test', active: true });
  for (const [tool, more] of [['snapshot'], ['screenshot'], ['act', { steps: [{ action: 'close' }] }]])
    expect(await codeOf(agent.page(tool, { tab_id, ...more }))).toBe('denied 403');
});

test('once is one call, an hour is an hour, and both are for one host', async () => {
  const [{ tab_id }] = await answered(agent.open('Hello', 'http://hour.test/'), 'Allow once');
  await answered(agent.tab(tab_id).look(), 'Allow for an hour');
  expect(await tabOf('hour.test')).toMatchObject({ url: 'http://hour.test/' });
  await (await extension.openOptions('settings')).getByText(/pages of hour\.test\. Until/).waitFor();
  await extension.passMinutes(59);
  expect(await agent.tab(tab_id).look()).toBe('- text: Hello');
  expect((await answered(agent.page('open', { url: 'http://www.hour.test/' }), 'Deny'))[0].error.code).toBe('denied');
  await extension.passMinutes(2);
  expect((await answered(agent.page('snapshot', { tab_id }), 'Deny'))[0].error.code).toBe('denied');
});

test('a frame is asked for, and until it is approved is out of snapshots, steps, keys, dialogs and pictures', async () => {
  serve(
    'bank.test',
    '<body style="background:#f00"><input aria-label=Secret autofocus><button>Transfer</button><script>console.error("Secret"); onmessage = () => alert("Secret")</script>',
  );
  const html =
    '<body style="margin:0;background:#00f"><iframe title=Bank src=http://bank.test/ style="display:block;border:0"></iframe><button onclick="frames[0].postMessage(1, `*`)">Ping</button>';
  const [tab, , text] = await answered(agent.open(html, 'http://shop.test/'), 'Always allow', 'Deny');
  expect(text).toMatch(/bank\.test.*In a frame on\s+shop\.test/s);
  expect(withoutRefs(tab.snapshot)).toEqual(['- iframe "Bank" [not approved: bank.test]', '- button "Ping" [ref]']);
  expect((await tab.attempt({ action: 'click', ...by('button', 'Transfer'), timeout: 0 })).error.message).toContain(
    'bank.test are not approved',
  );
  for (const step of [{ action: 'click' }, { action: 'press', value: 'a' }])
    expect((await tab.attempt({ ...step, target: { selector: 'iframe' }, timeout: 0 })).error.code).toBe('page_error');
  await tab.page.frames()[1].locator('input').focus();
  expect((await tab.attempt({ action: 'press', value: 'a' })).error.code).toBe('denied');
  const seen = [
    await tab.act({ action: 'click', ...by('button', 'Ping') }, { action: 'wait', value: 300 }),
    await agent.page('snapshot', { tab_id: tab.tab_id, console: true }),
  ];
  expect(JSON.stringify(seen)).not.toContain('Secret');

  for (const full_page of [false, true]) {
    const reply = await agent.client.callTool({
      name: 'page_screenshot',
      arguments: { tab_id: tab.tab_id, full_page },
    });
    expect(envelopeOf(reply).status).toBe('ok');
    const colours = await extension.evaluate(async (data) => {
      const pen = new OffscreenCanvas(400, 200).getContext('2d');
      pen.drawImage(await createImageBitmap(new Blob([Uint8Array.fromBase64(data)])), 0, 0);
      return [280, 330].map((x) =>
        [...pen.getImageData(x, 130, 1, 1).data.slice(0, 3)].map((part) => Math.round(part / 128)),
      );
    }, reply.content[1].data);
    expect(colours).toEqual([
      [1, 1, 1],
      [0, 0, 2],
    ]);
  }
});

test('a link or a redirect to another site shows nothing of it until that is approved', async () => {
  serve('away.test', 'Secret');
  extension.server.serve('http://from.test/go', '', { location: 'http://away.test/?secret' }, 302);
  const [tab] = await answered(agent.open('<a href=/go>Go</a>', 'http://from.test/'), 'Always allow');
  const [acted] = await answered(tab.attempt({ action: 'click', ...by('link') }), 'Deny');
  expect(acted).toMatchObject({
    status: 'ok',
    url: 'http://away.test/',
    title: '',
    changes: '[The tab is on away.test, which is not approved.]',
  });
  expect(await codeOf(agent.page('open', { url: 'http://from.test/go' }))).toBe('denied 403');
});

test('an upload is asked for by the name of its file', async () => {
  await extension.api('opfs.write', { path: 'tax.pdf', content: 'x' });
  const [tab] = await answered(agent.open('<input type=file>', 'http://upload.test/'), 'Always allow');
  const [{ error }, text] = await answered(
    tab.attempt({ action: 'upload', ...by('button'), value: 'tax.pdf' }),
    'Deny',
  );
  expect([error.code, await tab.page.locator('input').inputValue()]).toEqual(['denied', '']);
  expect(text).toMatch(/upload\.test.*tax\.pdf/s);
});

test('a skill is asked for each site, for code and for the list of tabs, and Always deny outranks All sites', async () => {
  const body = 'return eval(args.code)';
  await extension.installSkill(oneScript('surf', body, '@grant CAT.agent.dom', '@param code string'));
  const run = async (code) => {
    const { result, error } = await agent.execute({
      slug: 'surf',
      script_path: 'main',
      input_args: { code: `const { dom } = CAT.agent; (async () => ${code})()` },
    });
    return error?.message ?? result;
  };
  const read = (host) => run(`(await dom.readPage(await dom.navigate('http://${host}/'))).url`);
  expect((await answered(read('one.test'), 'Always allow', 'Always allow'))[0]).toBe('http://one.test/');
  expect(await read('one.test')).toBe('http://one.test/');
  expect((await answered(read('never.test'), 'Always deny'))[0]).toContain('denied');

  const [sum, codeText] = await answered(
    run(`dom.executeScript('return 1 + 1', await dom.navigate('http://one.test/'))`),
    'Allow once',
  );
  expect([sum, codeText]).toEqual([2, expect.stringContaining('can send data anywhere')]);
  expect((await answered(run('(await dom.listTabs()).length > 0'), 'Allow once'))[1]).toContain('See all your tabs?');

  const widened = read('two.test');
  await (await extension.prompt()).getByRole('checkbox', { name: 'All sites' }).check();
  await answered(widened, 'Always allow');
  expect([await read('three.test'), await read('never.test')]).toEqual([
    'http://three.test/',
    expect.stringContaining('denied'),
  ]);
});

test('a trusted click by selector does not go into a frame that is not approved', async () => {
  serve('framed.test', '<script>onclick = () => window.wasClicked = true</script>');
  const page = await extension.open(serve('framing.test', '<iframe src=http://framed.test/></iframe>'));
  await extension.installSkill(
    oneScript('clicker', "await CAT.agent.dom.click('iframe', { trusted: true })", '@grant CAT.agent.dom'),
  );
  const [{ status }] = await answered(
    agent.execute({ slug: 'clicker', script_path: 'main' }),
    'Allow once',
    'Allow once',
  );
  expect([status, await page.frames()[1].evaluate('window.wasClicked')]).toEqual(['ok', undefined]);
});

test('a userscript’s own grant asks nothing', async () => {
  await extension.installProbe('own', '@grant CAT.agent.dom');
  const { run } = await extension.openProbe('own');
  serve('free.test', '<button>Go</button>');
  const shown = await run(async () => {
    const { tabId, snapshot } = await CAT.agent.dom.open('http://free.test/');
    const failed = await CAT.agent.dom
      .act([{ action: 'click', target: { name: 'Stay' }, timeout: 0 }], { tabId })
      .catch(({ code, message }) => [code, message]);
    return [snapshot, ...failed];
  });
  expect(shown).toEqual([
    '- button "Go" [ref=e1]',
    'not_found',
    expect.stringContaining('Step 1 of 1 (click "Stay") failed.'),
  ]);
});

test.each(['the page', 'the popup'])(
  'Stop in %s ends the call, frees the tab, and holds for a minute',
  async (place) => {
    const [tab] = await answered(agent.open('Hello', `http://${place.slice(4)}.test/`), 'Always allow');
    const waiting = tab.attempt({ action: 'wait', value: 'Never' });
    const banner = tab.page.locator('html > div');
    if (place === 'the page') {
      const { x, y, width, height } = await banner.boundingBox();
      await tab.page.mouse.click(x + width - 30, y + height / 2);
    } else {
      const popup = await extension.openPopup(await extension.open('http://other.test/'));
      await popup.getByText('“Helper” is using tabs on popup.test.').waitFor();
      await button(popup, 'Stop').dblclick();
    }
    expect((await waiting).error).toMatchObject({ code: 'denied', message: expect.stringContaining('pressed Stop') });
    await banner.waitFor({ state: 'detached' });
    expect(await codeOf(agent.page('open', { url: tab.url }))).toBe('denied 403');
    await extension.passMinutes(1);
    expect(await tab.look()).toBe('- text: Hello');
  },
);

test('a call that the client cancels takes no further step', async () => {
  const [tab] = await answered(
    agent.open('<button onclick="this.remove()">Go</button>', 'http://cancel.test/'),
    'Always allow',
  );
  const steps = [
    { action: 'wait', value: 700 },
    { action: 'click', ...by('button') },
  ];
  await failure(agent.page('act', { tab_id: tab.tab_id, steps }, { signal: AbortSignal.timeout(200) }));
  expect((await tab.act({ action: 'wait', value: 900 })).changes).toBe('Nothing changed.');
});

test('a tab is let go a minute after the last call', { tags: ['soak'], timeout: 120_000 }, async () => {
  const tab = await extension.allowed(agent.open('Hello', 'http://idle.test/'));
  await tab.page.locator('html > div').waitFor({ state: 'detached', timeout: 90_000 });
  const command = (tabId) =>
    chrome.debugger.sendCommand({ tabId }, 'Page.getFrameTree').catch(({ message }) => message);
  await expect.poll(() => extension.evaluate(command, tab.tab_id)).toContain('not attached');
});
