import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { buildExpression } from '../../tooling/build-expression.ts';
import { useExtension } from './support/extension.ts';
import { by, refIn, useBrowsingAgent, withoutRefs } from './support/page-tools.ts';

// The browser keeps a debugger out of a tab in which another extension has a frame.
const both = ['dist/extension', 'tests/fixtures/other-extension'].map((folder) => resolve(folder));
const extension = useExtension({
  allowed: false,
  args: [`--load-extension=${both}`, `--disable-extensions-except=${both}`],
});
const agent = useBrowsingAgent(extension);

const say = '<p id=out role=status></p><script>say = (text) => out.append(text + ";")</script>';
const click = (name, more) => ({ action: 'click', ...by('button', name), ...more });
const readFile = async (path) => (await extension.api('opfs.read', { path })).content;

describe.each([
  ['with the debugger', 'site.test', true],
  ['where another extension keeps the debugger out', 'guarded.test', false],
])('%s', (_, host, isTrusted) => {
  let count = 0;
  const open = (html) => agent.open(say + html, `http://${host}/steps/${++count}`);
  const said = (tab) => tab.page.locator('#out').textContent();

  test('a form is filled and sent in one call', async () => {
    const tab =
      await open(`<form action=/sent><label>Name <input name=n value=old></label><input name=gone value=x aria-label=Gone>
      <textarea name=t aria-label=Text></textarea><input type=date name=d aria-label=Day><input type=range name=r aria-label=Level>
      <select name=s aria-label=Size><option value=s>Small<option value=l>Large</select>
      <select name=m multiple aria-label=Many><option>a<option selected>b<option>c</select>
      <label><input type=checkbox name=c hidden> Agree</label><label><input type=checkbox name=k checked> Keep</label><button>Send</button></form>`);
    const acted = await tab.act(
      { action: 'fill', ref: refIn(tab.snapshot, 'Name'), value: 'Zoë & Ada' },
      { action: 'fill', ...by('textbox', 'Gone'), value: '' },
      { action: 'fill', ...by('textbox', 'Text'), value: 'a\nb' },
      { action: 'fill', ...by('textbox', 'Day'), value: '2030-01-02' },
      { action: 'fill', ...by('slider', 'Level'), value: 7 },
      { action: 'select', ...by('combobox', 'Size'), value: 'Large' },
      { action: 'select', ...by('listbox', 'Many'), value: ['a', 'c'] },
      { action: 'check', ...by('checkbox', 'Agree') },
      { action: 'check', ...by('checkbox', 'Keep'), value: true },
      { action: 'press', ...by('textbox', 'Name'), value: 'Enter' },
    );
    expect(acted).toMatchObject({ completed: 10, navigated: true, changes: 'A new page:' });
    expect(new URL(acted.url).search).toBe(
      '?n=Zo%C3%AB+%26+Ada&gone=&t=a%0D%0Ab&d=2030-01-02&r=7&s=l&m=a&m=c&c=on&k=on',
    );
  });

  test('the mouse clicks, double-clicks, hovers and drags', async () => {
    const tab =
      await open(`<button onclick="say(event.isTrusted)">One</button><button ondblclick="say('twice')">Two</button>
      <button oncontextmenu="say('menu'); return false">Three</button><p onmouseenter="setTimeout(say, 200, 'over')">Tip</p>
      <p draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</p>
      <p ondragover="return false" ondrop="say(event.dataTransfer.getData('text'))">Done</p>
      <p style="cursor:grab;width:99px" onmousedown="const from = event.x; onmouseup = ({ x }) => say(x - from)">Knob</p>`);
    await tab.act(
      click('One'),
      { ...click('Two'), action: 'double_click' },
      { ...click('Three'), action: 'right_click' },
      { action: 'hover', target: { name: 'Tip' } },
      { action: 'drag', ref: refIn(tab.snapshot, 'Card'), value: { name: 'Done' } },
      { action: 'drag', ref: refIn(tab.snapshot, 'Knob'), value: '40,0' },
    );
    expect(await said(tab)).toBe(`${isTrusted};twice;menu;over;card;40;`);
  });

  test('a dialog is dismissed and reported, unless the step accepts it', async () => {
    const tab = await open(
      `<button onclick="say(confirm('Delete ALL records?'))">Delete</button><button onclick="say(prompt('Name?'))">Name</button>`,
    );
    const { dialogs } = await tab.act(
      click('Delete'),
      click('Delete', { dialog: 'accept' }),
      click('Delete'),
      click('Name', { dialog: 'accept', answer: 'Ada' }),
    );
    expect(await said(tab)).toBe('false;true;false;Ada;');
    expect(dialogs.map(({ accepted }) => accepted)).toEqual([false, true, false, true]);
    expect(dialogs[0]).toEqual({ type: 'confirm', message: 'Delete ALL records?', accepted: false });
  });

  test('steps reach into a scrolled frame of another site, and its closed shadow root', async () => {
    extension.server.serve(
      'http://pay.test/far',
      `<div style="height:900px"></div><x-pay></x-pay><script>
      const root = document.querySelector('x-pay').attachShadow({ mode: 'closed' });
      root.innerHTML = '<input aria-label=Card><button>Pay</button>';
      root.lastChild.onclick = (event) => parent.postMessage(root.firstChild.value + event.isTrusted, '*')</script>`,
    );
    const tab = await open(`<script>onmessage = ({ data }) => say(data)</script><div style="height:2000px"></div>
      <iframe src=http://pay.test/far style="border:9px solid;padding:30px"></iframe>`);
    await tab.act({ action: 'fill', ...by('textbox', 'Card'), value: '4242' }, click('Pay'));
    expect(await said(tab)).toBe(`4242${isTrusted};`);
  });

  test('Vue’s fields and an editor take the text', async () => {
    extension.server.serve(`http://${host}/vue.js`, readFileSync('node_modules/vue/dist/vue.global.prod.js'));
    const tab =
      await open(`<div id=app><input v-model=name><p>Hello {{ name }}</p></div><div contenteditable aria-label=Story><p>Old</p></div>
      <script src=/vue.js></script><script>Vue.createApp({ data: () => ({ name: 'x' }) }).mount('#app')</script>`);
    const { changes } = await tab.act(
      { action: 'fill', target: { selector: 'input' }, value: 'Ada' },
      { action: 'fill', ...by('textbox', 'Story'), value: 'New.' },
    );
    expect(withoutRefs(changes)).toEqual([
      '- textbox [ref]: Ada',
      '- text: Hello Ada',
      '- textbox "Story" [ref]: New.',
    ]);
  });

  test('React’s controlled fields take their values', async () => {
    const { expression } = await buildExpression('tests/fixtures/react-form.js', 'esnext');
    extension.server.serve(
      `http://${host}/react.js`,
      `process = { env: { NODE_ENV: 'production' } }; (${expression}).mount(app)`,
    );
    const tab = await open('<div id=app></div><script src=/react.js></script>');
    const fills = Object.entries({ name: 'Ada', day: '2030-01-02', size: 'L' }).map(([name, value]) => ({
      action: 'fill',
      target: { name },
      value,
    }));
    expect((await tab.act(...fills)).changes).toContain('- text: Ada,2030-01-02,L');
  });

  test('a file goes to a field, through a button and onto a drop zone', async () => {
    await extension.api('opfs.write', { path: 'papers/receipt.txt', content: 'Paid' });
    const tab = await open(`<script>take = async ([file]) => say(file.name + file.type + await file.text())</script>
      <input type=file aria-label=Field onchange="take(files)"><input type=file id=f hidden onchange="take(files)"><button onclick="f.click()">Pick</button>
      <p ondragover="return false" ondrop="take(event.dataTransfer.files); return false">Drop here</p>`);
    const upload = (target) => ({ action: 'upload', ...target, value: 'papers/receipt.txt' });
    await extension.allowed(
      tab.act(upload(by('button', 'Field')), upload(by('button', 'Pick')), upload({ target: { name: 'Drop here' } })),
    );
    expect(await said(tab)).toBe('receipt.txttext/plainPaid;'.repeat(3));
  });

  test('downloads land in the workspace, and replace nothing', async () => {
    extension.server.serve(`http://${host}/a.txt`, 'Plain', { 'content-type': 'text/plain' });
    extension.server.serve(`http://${host}/export`, 'Sent', {
      'content-disposition': `attachment; filename=${host}.txt`,
    });
    const tab =
      await open(`<a href=/a.txt download=${host}.txt>Link</a><a href=/export>Export</a><a href=/export target=_blank>Away</a>
      <button onclick="const href = window.URL.createObjectURL(new Blob(['Made'])); Object.assign(document.createElement('a'), { href, download: '${host}.txt' }).click(); window.URL.revokeObjectURL(href)">Make</button>`);
    const { downloads } = await tab.act(
      ...['Link', 'Make', 'Export', 'Away'].map((name) => ({ action: 'click', target: { name } })),
    );
    expect(downloads.map(({ path }) => path)).toEqual(
      ['', ' (2)', ' (3)', ' (4)'].map((number) => `downloads/${host}${number}.txt`),
    );
    expect(await Promise.all(downloads.map(({ path }) => readFile(path)))).toEqual(['Plain', 'Made', 'Sent', 'Sent']);
  });
});

test('a step says why it cannot be taken, and how far the call got', async () => {
  const rows = ['Ada', 'Bo', 'Cy'].map((name) => `<tr><td>${name}<td><button onclick="say('${name}')">Edit</button>`);
  const tab =
    await agent.open(`${say}<button id=h hidden onclick="say('hidden')">Submit</button><button disabled>Off</button><table>${rows.join('')}</table>
    <div style="position:relative"><button>Under</button><p style="position:absolute;inset:0;margin:0">We use cookies</p></div><input readonly aria-label=Fixed>`);
  const why = async (step) => (await tab.attempt({ timeout: 100, ...step })).error.message;
  expect(await why({ action: 'click', target: { selector: '#h' } })).toBe(
    'Step 1 of 1 (click #h) failed. It is hidden.',
  );
  expect(await why(click('Submit'))).toContain('Element not found');
  expect(await why(click('Off'))).toContain('It is disabled.');
  expect(await why(click('Under'))).toContain('It is covered by p "We use cookies".');
  expect(await why(click('Edi'))).toMatch(/The nearest:\n- button "Edit" \[ref=e\d+\]/);
  expect(await why({ action: 'fill', ...by('textbox'), value: 'x' })).toContain('read-only');
  expect(await why({ action: 'press', value: 'Control+V' })).toContain('clipboard');
  expect(withoutRefs(await why(click('Edit'))).slice(1)).toEqual(
    ['Ada', 'Bo', 'Cy'].map((name) => `- button "Edit" [ref] within "${name} Edit"`),
  );

  const edit = (more) => ({ action: 'click', ...by('button', 'edit', more), timeout: 100 });
  const stopped = await tab.attempt(edit({ within: 'Bo' }), edit({ nth: 3 }), edit({ within: 'Di' }), edit({ nth: 1 }));
  expect(stopped).toMatchObject({ completed: 2, changes: '- status: Bo;Cy;', error: { code: 'not_found' } });
  expect(stopped.error.message).toContain('Step 3 of 4 (click button "edit" within "Di") failed.');
});

test('a step waits for its element, and for the timers and requests that it caused', async () => {
  extension.server.route('http://site.test/rows', (_, response) =>
    setTimeout(() => response.end('<tr><td>Page 2'), 400),
  );
  const tab =
    await agent.open(`<h1>Orders</h1><table id=t><tr><td>Page 1</table><button id=b disabled>Next</button><script>
    setTimeout(() => b.disabled = false, 600);
    (function tick() { setTimeout(tick, 100) })();
    b.onclick = () => setTimeout(async () => t.innerHTML = await (await fetch('/rows')).text(), 400)</script>`);
  expect(withoutRefs((await tab.act(click('Next'))).changes)).toEqual([
    '- table',
    '  - row: Page 2',
    '- button "Next" [ref]',
  ]);
});

test('wait ends at a text, an element or its going', async () => {
  const tab = await agent.open(
    `<button id=b onclick="setTimeout(() => b.outerHTML = '<p>All <a href=/>done</a></p>', 1600)">Go</button>`,
  );
  const wait = (more) => ({ action: 'wait', ...more });
  const { changes } = await tab.act(
    click('Go'),
    wait({ value: 'all done' }),
    wait(by('link', 'done')),
    wait({ ...by('button'), value: false }),
  );
  expect(withoutRefs(changes)).toEqual(['- text: All', '- link "done" [ref]', 'Gone: button "Go".']);
  expect((await tab.attempt(wait({ value: 'Never', timeout: 100 }))).error.code).toBe('timeout');
});

test('select opens a list that the page draws, with roles or without, and one that answers typing', async () => {
  const tab =
    await agent.open(`${say}<a href=/away>Pear</a><script>show = (html) => setTimeout(() => menu.innerHTML = html, 100)</script>
    <div role=combobox aria-label=Colour onclick="show('<p role=option>Red<p role=option>Blue')">Pick</div>
    <div style="cursor:pointer" onclick="show('<p>Fig<p>Pear')">Fruit</div>
    <input role=combobox aria-label=City onkeyup="show('<p role=option>' + value)">
    <div id=menu onclick="say(event.target.textContent); innerHTML = ''"></div>`);
  const select = (role, name, value) => ({ action: 'select', ...by(role, name), value });
  await tab.act(
    select('combobox', 'Colour', 'Blue'),
    select('clickable', 'Fruit', 'Pear'),
    select('combobox', 'City', 'Oslo'),
  );
  expect(await tab.page.locator('#out').textContent()).toBe('Blue;Pear;Oslo;');
});

test('a field that swallows keys still gets the whole text, and one that types them itself gets it once', async () => {
  const tab = await agent.open(
    `<input onkeydown="return false" value=9><input onkeydown="value += event.key; return false">`,
  );
  await tab.act(...[1, 2].map((nth) => ({ action: 'fill', target: { role: 'textbox', nth }, value: '-3' })));
  expect(withoutRefs(await tab.look())).toEqual(['- textbox [ref]: -3', '- textbox [ref]: -3']);
});

test('select searches in the field that a list opens, scrolls a list that draws few options, and takes several', async () => {
  const tab =
    await agent.open(`${say}<script>pick = ({ target }) => target.matches('p') && say(target.textContent)</script>
    <div role=combobox aria-label=Customer onclick="finder.hidden = false; finder.firstChild.focus()">Pick</div>
    <div id=finder hidden onclick="pick(event); hidden = true"><input oninput="nextSibling.textContent = value"><p role=option>Acme</p></div>
    <div role=combobox aria-label=Numbers onclick="list.hidden = !list.hidden">Pick</div>
    <div id=list hidden style="height:100px;overflow:auto" onclick="pick(event)" onscroll="firstChild.innerHTML = '<p style=position:sticky;top:0>Part ' + Math.floor(scrollTop / 100)"><div style="height:900px"><p>Part 0</div></div>`);
  const select = (name, value) => ({ action: 'select', ...by('combobox', name), value });
  await tab.act(select('Customer', 'Globex'), select('Numbers', 'Part 3'));
  expect(await tab.page.locator('#out').textContent()).toBe('Globex;Part 3;');

  const many =
    await agent.open(`${say}<button role=combobox onclick="list.hidden = !list.hidden; ariaExpanded = !list.hidden" onblur="list.hidden = true">Skills</button>
    <div id=list hidden onmousedown="return false" onclick="say(event.target.textContent)"><p>Java<p>Rust</div>`);
  await many.act({ action: 'select', ...by('combobox'), value: ['Java', 'Rust'] });
  expect(withoutRefs(await many.look())).toEqual(['- status: Java;Rust;', '- combobox "Skills" [ref] [expanded]']);
});

test('an editor that moves the caret, and one that hides its field, get the text as it was given', async () => {
  const tab =
    await agent.open(`<div contenteditable aria-label=Note oninput="getSelection().collapse(this, 0)">Old</div>
    <div><div style="height:0;overflow:hidden"><textarea id=keys oninput="code.textContent = value">old</textarea></div><pre id=code onclick="keys.focus()">old</pre></div>`);
  const { changes } = await tab.act(
    { action: 'fill', ...by('textbox'), value: 'Dear Bob\nPay 12345' },
    { action: 'fill', ...by('clickable'), value: 'select 42' },
  );
  expect(withoutRefs(changes)).toEqual([
    '- textbox "Note" [ref]: Dear Bob\\nPay 12345',
    '- clickable "select 42" [ref]',
  ]);
});

test('a download that breaks off is not saved, and a failing server is named', async () => {
  extension.server.route('http://site.test/broken', (_, response) =>
    response
      .writeHead(200, { 'content-disposition': 'attachment', 'content-length': 99_999 })
      .write('a'.repeat(2000), () => setTimeout(() => response.destroy(), 100)),
  );
  extension.server.serve('http://site.test/down', 'Sorry', {}, 502);
  const tab = await agent.open('<a href=/broken>Export</a><a href=/down>On</a>');
  const { downloads, changes } = await tab.act(
    ...['Export', 'On'].map((name) => ({ action: 'click', target: { name } })),
  );
  expect([downloads, changes]).toEqual([[], expect.stringMatching(/status 502.*broke after 2000 of 99999 bytes/s)]);
});

test('a step whose page leaves before it could act does not count as done', async () => {
  const tab = await agent.open(
    `<button onmouseover="location.href = '/elsewhere'; this.style.marginLeft = '200px'; this.disabled = true">Go</button>`,
  );
  expect(await tab.attempt(click('Go'))).toMatchObject({ status: 'error', completed: 0 });
});

test('scrolling brings more of an endless list', async () => {
  const tab = await agent.open(
    `<div style="height:200px;overflow:auto" onscroll="this.append('More')"><p style="height:900px">First</p></div>`,
  );
  expect((await tab.act({ action: 'scroll', value: 'bottom' })).changes).toContain('More');
});

test('a file chooser that is in no document takes an upload, and a click opens none', async () => {
  await extension.api('opfs.write', { path: 'a.txt', content: 'A' });
  const tab = await agent.open(
    `${say}<button onclick="Object.assign(document.createElement('input'), { type: 'file', onchange() { say(this.files[0].name) } }).click()">Pick</button>`,
  );
  expect((await tab.act(click('Pick'))).changes).toContain('Use the action upload');
  expect((await extension.allowed(tab.act({ action: 'upload', ...by('button'), value: 'a.txt' }))).changes).toBe(
    '- status: a.txt;',
  );
});

test('the answer to a posted form is saved without a second request', async () => {
  const bytes = Buffer.from(Array.from({ length: 3_000_000 }, (_, index) => index % 251));
  extension.server.serve('http://once.test/report', bytes, { 'content-type': 'application/pdf' });
  const tab = await agent.open('<form method=post action=http://once.test/report><button>Report</button></form>');
  expect(await tab.act(click('Report'))).toMatchObject({
    navigated: false,
    downloads: [{ path: 'downloads/report', size: bytes.length }],
  });
  expect(extension.server.requestsTo('once.test')).toHaveLength(1);
});

test('a new tab is reported, and a tab goes back, forward and closes', async () => {
  extension.server.serve('http://site.test/second', '<title>Second</title><a href=/third>On</a>');
  const tab = await agent.open('<a href=/second target=_blank>Away</a>');
  const { new_tabs: opened } = await tab.act({ action: 'click', ...by('link') });
  expect(opened).toEqual([{ tab_id: expect.any(Number), url: 'http://site.test/second' }]);
  const second = agent.tab(opened[0].tab_id);
  expect(await second.act({ action: 'click', ...by('link') }, { action: 'back' })).toMatchObject({ title: 'Second' });
  expect(await second.act({ action: 'forward' })).toMatchObject({ url: 'http://site.test/third' });
  expect(await second.act({ action: 'close' })).toMatchObject({ changes: '[The tab is closed.]' });
  expect((await second.attempt({ action: 'back' })).error.code).toBe('not_found');
});

test('steps as models send them, with nulls or as JSON text, are understood', async () => {
  const { tab_id, snapshot } = await agent.open(`${say}<button onclick="say(1)">Go</button>`);
  const steps = JSON.stringify([{ action: 'click', ref: `[ref=${refIn(snapshot, 'Go')}]`, target: null, value: null }]);
  expect(await agent.page('act', { tab_id: String(tab_id), steps })).toMatchObject({ changes: '- status: 1;' });
});
