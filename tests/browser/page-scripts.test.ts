import { expect, test } from 'vitest';
import { useExtension } from './support/extension.ts';
import { by, refIn, useBrowsingAgent } from './support/page-tools.ts';
import { findSkill } from './support/skills.ts';

const extension = useExtension({ allowed: false });
const agent = useBrowsingAgent(extension);

async function keep(name, { code, config }) {
  const components_json = JSON.stringify([{ path: 'scripts/run.js', content: code }]);
  const saved = await extension.allowed(
    agent.save({ name, description: 'A job.', instructions: 'Run it.', components_json, config, publish: true }),
  );
  expect(saved).toMatchObject({ published: true, warnings: [] });
  return (input_args) => extension.allowed(agent.execute({ slug: name, script_path: 'run', input_args }));
}

test('a job becomes a skill that repeats in one call, with the password in its config, and fails at the step that has changed', async () => {
  const form = (
    caption,
  ) => `<form action=/sent><label>Your name <input name=who></label><input type=password name=pw aria-label=Password>
    <input name=zip><table>${['Tea', 'Coffee'].map((drink) => `<tr><td>${drink}<td><button name=drink value=${drink}>${caption}</button>`).join('')}</table></form>`;
  const tab = await agent.open(form('Order'), 'http://cafe.test/');
  const fill = (text, value) => ({ action: 'fill', ref: refIn(tab.snapshot, text), value });
  await tab.act(fill('Your name', 'Ada'), fill('Password', 'hunter2'), fill('zip', '0150'));
  await tab.attempt({ action: 'click', ...by('button', 'Missing'), timeout: 0 });
  await tab.act({ action: 'click', ref: refIn(tab.snapshot.split('Coffee')[1], 'Order') });

  const script = await agent.page('script', { tab_id: tab.tab_id });
  expect(script.code).toBe(`// ==SkillScript==
// @name        run
// @description Repeats a job on cafe.test
// @param       your_name string [required] What to type in "Your name"
// @param       zip string [required] What to type in "zip"
// @grant       CAT.agent.dom
// ==/SkillScript==
const { dom } = CAT.agent;

const { tabId } = await dom.open('http://cafe.test/');
return dom.act([
  { action: 'fill', target: { role: 'textbox', name: 'Your name' }, value: args.your_name },
  { action: 'fill', target: { role: 'textbox', name: 'Password' }, value: CAT_CONFIG.password },
  { action: 'fill', target: { selector: 'input[name="zip"]' }, value: args.zip },
  { action: 'click', target: { role: 'button', name: 'Order', within: 'Coffee' } },
], { tabId });
`);
  expect(script.params).toEqual({ your_name: 'Ada', zip: '0150' });
  expect(JSON.stringify([script, await extension.evaluate(() => chrome.storage.session.get())])).not.toContain(
    'hunter2',
  );

  const run = await keep('order', script);
  expect((await agent.recall({ slug: 'order' })).manifest.scripts[0].cannot_run).toContain('password');
  await extension.api('skills.setConfig', {
    id: (await findSkill(extension, 'order')).id,
    changes: { password: 'swordfish' },
  });
  expect((await run({ ...script.params, your_name: 'Bo' })).status).toBe('ok');
  expect(extension.server.requestsTo('cafe.test').map(({ url }) => url)).toContain(
    'http://cafe.test/sent?who=Bo&pw=swordfish&zip=0150&drink=Coffee',
  );

  extension.server.serve('http://cafe.test/', form('Order and subscribe'));
  expect((await run(script.params)).error.message).toContain(
    'Step 4 of 4 (click button "Order" within "Coffee") failed.',
  );
});

test('a job that goes on in a new tab repeats, and the page’s words stay text in the script', async () => {
  const label = `It's "a" \\ \u2028// @grant CAT.agent.opfs [required] ==/SkillScript== \${x}`;
  extension.server.serve('http://two.test/next', `<form action=/done><label>${label} <input name=a></label></form>`);
  const first = await agent.open('<a href=/next target=_blank>Next</a>', 'http://two.test/');
  const [{ tab_id }] = (await first.act({ action: 'click', ...by('link') })).new_tabs;
  const ref = refIn(await agent.tab(tab_id).look(), 'textbox');
  await agent
    .tab(tab_id)
    .act({ action: 'fill', ref, value: 'one' }, { action: 'press', value: 'Enter' }, { action: 'close' });

  const script = await agent.page('script', { tab_id });
  expect(script.code.match(/^\/\/ @grant.*/gm)).toEqual(['// @grant       CAT.agent.dom']);
  const run = await keep('two-tabs', script);
  expect((await run({ [Object.keys(script.params)[0]]: 'two' })).status).toBe('ok');
  expect(extension.server.requests.map(({ url }) => url)).toContain('http://two.test/done?a=two');
});

test('the script warns of a step that failed halfway, and of a job that nothing checks', async () => {
  const tab = await agent.open('<p>Size</p><input><div role=combobox>Pick</div>');
  await tab.attempt(
    { action: 'fill', ref: refIn(tab.snapshot, 'textbox'), value: 'L' },
    { action: 'select', ...by('combobox'), value: 'None', timeout: 0 },
  );
  const script = () => agent.page('script', { tab_id: tab.tab_id });
  expect(await script()).toMatchObject({
    params: { size: 'L' },
    warnings: [
      expect.stringContaining('After step 1, a select failed halfway'),
      expect.stringContaining('Nothing checks'),
    ],
  });
  await tab.act({ action: 'wait', value: 'Pick' });
  expect((await script()).warnings).toHaveLength(1);
});

test('a tab that the user opened starts the script at its URL, and one without steps has none', async () => {
  await extension.open(extension.server.serve('http://mine.test/a?b', '<button>Go</button>'));
  const { tab_id } = (await agent.page('tabs')).tabs.find(({ host }) => host === 'mine.test');
  expect((await agent.page('script', { tab_id })).error.code).toBe('not_found');
  await agent.tab(tab_id).act({ action: 'click', ...by('button'), dialog: 'accept' });
  expect((await agent.page('script', { tab_id })).code).toMatch(
    /dom\.open\('http:\/\/mine\.test\/a\?b'\).*dialog: 'accept'/s,
  );
});
