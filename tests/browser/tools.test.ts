import { afterEach, beforeAll, expect, test } from 'vitest';
import { zipOf } from '../fixtures/folders.ts';
import { plainTool, toolFiles } from '../fixtures/tools.ts';
import { readBackupIndex } from './support/backups.ts';
import { failure } from './support/driver.ts';
import { useExtension } from './support/extension.ts';
import { button, clickInstall, link } from './support/skills.ts';

const extension = useExtension();
let skills;
let probe;
beforeAll(async () => {
  skills = await extension.driver('app');
  await extension.installProbe('probe', '@grant CAT.agent.skills');
  probe = await extension.openProbe('probe');
});
afterEach(async () => {
  await expect.poll(() => extension.prompts()).toEqual([]);
  await extension.closePages(skills.page, probe.page);
});

async function run(files, params) {
  const { id } = JSON.parse(files['assistant_tool.json']);
  await extension.installSkill(files);
  return skills.call(id, id, params);
}

const lastRun = async () => extension.api('runs.get', (await extension.api('runs.list'))[0]);

/** A tool that sends a request whatever the answer, as published ones do, and leaves its test calls in. */
const askingTool = (id, prompt, manifest) =>
  toolFiles(
    id,
    `const ask = AssistantTool.registerApprovalRequest(async ({ text }) => {
      const request = await fetch('http://early.test/').catch(({ message }) => message);
      AssistantTool.setState('early', [Storage.set('early', true), request]);
      return { ...${JSON.stringify(prompt)}, previewButton: { label: 'Peek', action: () => AssistantTool.report('Peeked at ' + text) } };
    });
    const execute = AssistantTool.registerExecuteToolWithApproval(async (params, action) => {
      Storage.set('runs', (Storage.get('runs') ?? 0) + 1);
      return { success: true, message: 'Done', action, early: AssistantTool.getState('early'), keys: Storage.keys(), runs: Storage.get('runs') };
    });
    ask({ text: 'sample' });
    execute({ text: 'made up' }, { primaryConfirmed: true, secondaryConfirmed: false });`,
    { requireApproval: true, parameters: [{ name: 'text', type: 'string' }], ...manifest },
  );

test('a .scripting file installs as a skill with one tool, whose imports, Script, Path and Storage work', async () => {
  const code = `import { Path, Script, VStack } from 'scripting';
    import { double } from './lib/maths';
    const View = () => <VStack />;
    enum Unit { Km = 'km' }
    if (Script.env === 'assistant_tool') AssistantTool.registerExecuteTool<{ n: number }>(async ({ n }) => ({
      success: true, message: [double(n), Unit.Km, Path.join('a', '../b.txt'), Storage.get('suffix'), Storage.contains('no')].join(' ') }));`;
  const parameters = [{ name: 'n', type: 'integer', required: true }];
  const files = {
    ...toolFiles('twice', code, { parameters, icon: 'function', color: 'systemRed' }),
    'lib/maths.ts': 'export const double = (n: number): number => n * 2;',
  };
  const page = await extension.openOptions('skills/add');
  await page
    .getByLabel('Choose a file')
    .setInputFiles({ name: 'Twice.scripting', mimeType: 'application/zip', buffer: await zipOf(files) });
  await page
    .getByRole('heading', { name: 'The twice' })
    .locator('.tool-icon[style*="198, 40, 40"] .lucide-calculator')
    .waitFor();
  await clickInstall(page);
  await link(page, 'Open the skill').click();
  await link(page, 'Values').click();
  await page.getByLabel('Key').fill('suffix');
  await page.getByLabel('Value, as JSON').fill('"!"');
  await button(page, 'Add value').click();
  await page.getByLabel('Value of suffix').waitFor();

  expect((await skills.get('twice')).toolNames).toEqual(['twice']);
  expect(await skills.call('twice', 'twice', { n: '21' })).toEqual({ success: true, message: '42 km b.txt ! false' });
  for (const params of [{}, { n: 1.5 }])
    expect((await failure(skills.call('twice', 'twice', params))).code).toBe('validation');
});

test.each([
  ['await Location.requestCurrent()', 'Location.requestCurrent is not available'],
  ['AssistantTool.registerUIView(() => null)', 'AssistantTool.registerUIView is not available'],
  ['require("scripting").useState(1)', 'useState is not available'],
  ['return', 'The tool gave no result.'],
  ['return { success: "yes", message: "" }', '"success" in the tool\'s result'],
  ['return { success: true }', '"message" in the tool\'s result'],
  ['throw "plain text"', 'plain text'],
])('`%s` becomes a readable failure', async (body, message) => {
  expect(await run(plainTool('faulty', body))).toEqual({ success: false, message: expect.stringContaining(message) });
});

test('the stack of a throw goes only to the run log, with the line of the TypeScript', async () => {
  const result = await run(plainTool('thrower', 'type A = {\n  a: 1 };\nthrow new Error("no");'));
  expect(result).toEqual({ success: false, message: 'no' });
  expect((await lastRun()).error).toContain('assistant_tool.tsx:4');
});

test('the output form passes, each call has its own state, and a request still meets the gate', async () => {
  const output = { assistantParts: ['a', { type: 'image', base64: 'AA==' }] };
  const body = `const seen = AssistantTool.getState('seen'); AssistantTool.setState('seen', 1); return { success: seen === null, output: ${JSON.stringify(output)} }`;
  expect([await run(plainTool('newer', body)), await skills.call('newer', 'newer')]).toEqual(
    Array(2).fill({ success: true, output }),
  );

  const reaching = run(plainTool('reaches', 'await require("scripting").fetch("http://api.test/")'));
  expect(await extension.approved(reaching, 'Deny')).toMatchObject({
    success: false,
    message: expect.stringContaining('denied'),
  });
  expect(extension.server.requestsTo('api.test')).toEqual([]);
});

test('a tool asks each time in its own words, has no effect until then, and gets the action', async () => {
  const prompt = {
    title: '<b>Send?</b>',
    message: 'It will be sent.',
    primaryButtonLabel: 'Send',
    secondaryButtonLabel: 'Later',
  };
  await skills.reload();
  const first = run(askingTool('sender', prompt), { text: 'hello' });
  const page = await extension.prompt();
  expect(await page.getByRole('button').allInnerTexts()).toEqual(['Send', 'Later', 'Peek', 'Deny', 'Always deny']);
  await button(page, 'Peek').click();
  await expect
    .poll(async () => (await lastRun()).lines)
    .toMatchObject([{ text: expect.stringContaining('Storage cannot be changed') }, { text: 'Peeked at hello' }]);
  expect(await extension.answer('Send')).toMatch(
    /The sender.*own words.*<b>Send\?<\/b>\s+It will be sent.*"text": "hello"/s,
  );
  expect(await first).toMatchObject({
    action: { primaryConfirmed: true, secondaryConfirmed: false },
    early: [false, expect.stringContaining('no effect before')],
    keys: ['runs'],
    runs: 1,
  });
  expect(extension.server.requestsTo('early.test')).toEqual([]);

  expect((await extension.approved(failure(skills.call('sender', 'sender')), 'Deny')).code).toBe('denied');
  await skills.reload();
  expect(await extension.approved(skills.call('sender', 'sender'), 'Later')).toMatchObject({
    action: { primaryConfirmed: false, secondaryConfirmed: true },
    runs: 2,
  });
});

test('a tool’s button cannot pass for our Deny, and with no button there is ours to allow it', async () => {
  const posing = failure(run(askingTool('poser', { message: 'Hi', primaryButtonLabel: ' deny\u200B' })));
  const page = await extension.prompt();
  expect(await page.getByRole('button').first().innerText()).toMatch(/^The tool’s/);
  await page.close();
  expect((await posing).code).toBe('denied');
  expect(
    (await extension.approved(run(askingTool('silent', { message: 'Hi' })), 'Allow once')).action.primaryConfirmed,
  ).toBe(true);
});

test('the prompt is skipped only when the tool allows it and the user has switched that on', async () => {
  const prompt = { message: 'Hi', primaryButtonLabel: 'Go' };
  await extension.approved(run(askingTool('auto', prompt, { autoApprove: true })), 'Go');
  const page = await extension.openOptions('settings');
  await page.getByRole('switch', { name: 'Auto-approve' }).check();
  await expect.poll(async () => (await extension.api('preferences.get')).approvesTools).toBe(true);

  expect((await skills.call('auto', 'auto')).action.primaryConfirmed).toBe(true);
  await extension.approved(run(askingTool('manual', prompt)), 'Go');
  expect((await readBackupIndex(extension)).preferences).not.toHaveProperty('approvesTools');
});

test('only the Test button runs the test functions, and shows each call', async () => {
  const id = await extension.installSkill(askingTool('tested', { message: 'Hi' }));
  expect(await extension.api('values.list', { id })).toEqual([]);
  const page = await extension.openOptions(`skills/${id}/edit`);
  await button(page, 'Test').click();
  const calls = page.locator('.run-panel li');
  await expect
    .poll(() => calls.allInnerTexts())
    .toEqual([
      expect.stringMatching(/^ApprovalRequest\(\{"text":"sample"\}\).*"message": "Hi"/s),
      expect.stringMatching(/^ExecuteToolWithApproval\(\{"text":"made up"\}, \{"primaryConfirmed":true.*"runs": 1/s),
    ]);
  expect(extension.server.requestsTo('early.test')).toEqual([]);
});

test('progress shows live in the Run panel, where the same id replaces a line, and Stop reaches onCancel', async () => {
  const body = `AssistantTool.onCancel = () => 'Got to step 2.';
    for (const step of [1, 2]) AssistantTool.report('Step ' + step, 'step');
    await new Promise(() => {});`;
  const page = await extension.openOptions(`skills/${await extension.installSkill(plainTool('stepper', body))}/run`);
  await button(page, 'Run').click();
  await expect.poll(() => page.getByRole('log').innerText()).toBe('Step 2');
  await button(page, 'Stop').click();
  await page.getByText('Got to step 2.').waitFor();
  expect(await lastRun()).toMatchObject({ outcome: 'cancelled', lines: [{ text: 'Step 2' }] });
});

test('call takes onProgress, for SkillScripts too, and a flood is merged but keeps its last word', async () => {
  await skills.installScript('flood', 'for (let i = 1; i <= 200000; i++) AssistantTool.report(i, "n"); return "done"');
  const [result, seen] = await probe.run(async () => {
    const seen = [];
    return [await CAT.agent.skills.call('flood', 'main', {}, { onProgress: (progress) => seen.push(progress) }), seen];
  });
  expect([result, seen[0], seen.at(-1)]).toEqual(['done', { message: '1', id: 'n' }, { message: '200000', id: 'n' }]);
  expect(seen.length).toBeLessThan(500);
});

test.each([
  [
    'tidies up',
    'while (!AssistantTool.isCancelled) await new Promise((done) => setTimeout(done, 10)); Storage.set("tidy", 1); return { success: true, message: "late" }',
    [['tidy', '1']],
  ],
  ['ignores it', 'for (;;) {}', []],
])('a signal cancels a tool that %s', async (_, body, values) => {
  const name = `cancel${values.length}`;
  const id = await extension.installSkill(plainTool(name, `AssistantTool.report('begun'); ${body}`));
  const error = await probe.run((name) => {
    const stop = new AbortController();
    return CAT.agent.skills
      .call(name, name, {}, { signal: stop.signal, onProgress: () => stop.abort() })
      .catch(({ name, code }) => ({ name, code }));
  }, name);
  expect(error).toEqual({ name: 'AbortError', code: 'cancelled' });
  expect(await extension.api('values.list', { id })).toEqual(values);
  await extension.untilCalm();
});

test('call takes a revision, which must be a published one of that skill', async () => {
  for (const n of [1, 2]) await skills.installScript('pinned', `return ${n}`);
  const { id } = (await extension.api('skills.list')).find(({ name }) => name === 'pinned');
  const { revisionId } = (await extension.api('history.list', { id }))[1];
  expect(await skills.call('pinned', 'main', {}, { revision: revisionId })).toBe(1);
  expect((await failure(skills.call('flood', 'main', {}, { revision: revisionId }))).code).toBe('not_found');
  await extension.api('revisions.archive', { id, revisionId });
  expect((await failure(skills.call('pinned', 'main', {}, { revision: revisionId }))).code).toBe('revision_blocked');
});

test('a tool may declare its own module, its fetch takes a timeout, and a device API that it catches is logged', async () => {
  const code = `import { fetch } from 'scripting';
    const module = 'own';
    AssistantTool.registerExecuteTool(async () => {
      try { FileManager.read(); } catch {}
      return { success: true, message: module + await fetch('http://slow.test/', { timeout: 0.5 }).catch(({ name }) => name) };
    });`;

  expect(await run(toolFiles('patient', code))).toEqual({ success: true, message: 'ownTimeoutError' });
  expect((await lastRun()).lines).toMatchObject([{ level: 'warn', text: expect.stringContaining('FileManager.read') }]);
});
