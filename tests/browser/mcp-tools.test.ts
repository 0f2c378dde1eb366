import { createHash } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { zip } from '../fixtures/backups.ts';
import { png } from '../fixtures/folders.ts';
import { skillMd, skillScript } from '../fixtures/sources.ts';
import { plainTool } from '../fixtures/tools.ts';
import { useExtension } from './support/extension.ts';
import { codeOf, connectClient, createKey, envelopeOf } from './support/mcp.ts';
import { oneScript } from './support/skills.ts';

const extension = useExtension({ allowed: false });
let agent;
beforeAll(async () => {
  agent = await connectClient(await createKey(extension, 'Helper'));
});
afterAll(() => agent.close());

const digestOf = (content) => `sha256:${createHash('sha256').update(content).digest('hex')}`;
const slugsFor = async (query) => (await agent.recall({ query })).skills.map(({ slug }) => slug);
const components = (files) => JSON.stringify(Object.entries(files).map(([path, content]) => ({ path, content })));
const run = (slug, more, options) => agent.execute({ slug, script_path: 'main', ...more }, options);

describe('recall', () => {
  test('a query finds at most ten published, enabled skills, also by their examples, and gives no bodies', async () => {
    const id = await extension.installSkill({ 'SKILL.md': skillMd('Rain Gauge', 'examples: [Do I need an umbrella]') });
    const [hit] = (await agent.recall({ query: 'should I take an umbrella?' })).skills;
    expect(hit).toEqual({
      skill_id: id,
      slug: 'rain-gauge',
      name: 'Rain Gauge',
      description: 'A skill for a test.',
      space: 'personal',
      revision_id: expect.stringMatching(/^[\da-f]{64}$/),
    });

    await extension.multiplySkill('Rain Gauge', 60);
    await agent.save({ name: 'rain-draft', instructions: 'Wait.' });
    await extension.api('skills.setEnabled', { ids: [id], enabled: false });
    const slugs = await slugsFor('rain gauge draft');
    expect(slugs).toHaveLength(10);
    expect(slugs.filter((slug) => !/\d$/.test(slug))).toEqual([]);
  });

  test('names that give the same slug get different ones, and any name gets one', async () => {
    for (const name of ['Café Menu', 'cafe-menu', '菜单']) await extension.installSkill({ 'SKILL.md': skillMd(name) });
    expect((await slugsFor('cafe')).sort()).toEqual(['cafe-menu', expect.stringMatching(/^cafe-menu-[\da-f]{8}$/)]);
    expect(await agent.recall({ slug: 'cafe-menu' })).toMatchObject({ name: 'Café Menu' });
    expect(await slugsFor('菜单')).toEqual([expect.stringMatching(/^[a-z\d-]+$/)]);
  });

  test('a root has a manifest, and a pinned resource keeps its bytes after an update', async () => {
    const tags = ['@description Checks.', '@param unit string[km,mi] [required] The unit', '@grant CAT.agent.dom'];
    const files = { ...oneScript('pinned', 'return 1', ...tags), 'references/a.md': '\uFEFFone\r\n' };
    await extension.installSkill(files);
    const root = await agent.recall({ slug: 'pinned' });
    expect(root).toMatchObject({ kind: 'root', slug: 'pinned', instructions: 'Follow the steps.', warnings: [] });
    expect(root.manifest).toEqual({
      files: Object.entries(files).map(([path, text]) => ({
        path,
        size: Buffer.byteLength(text),
        digest: digestOf(text),
      })),
      scripts: [
        {
          name: 'main',
          path: 'scripts/main.js',
          description: 'Checks.',
          input_schema: {
            type: 'object',
            properties: { unit: { type: 'string', description: 'The unit', enum: ['km', 'mi'] } },
            required: ['unit'],
          },
          requires_approval: true,
        },
      ],
    });

    await extension.installSkill({ ...files, 'references/a.md': 'two' });
    expect(
      await agent.recall({ skill_id: root.skill_id, revision_id: root.revision_id, resource: 'references/a.md' }),
    ).toMatchObject({
      kind: 'resource',
      content: '\uFEFFone\r\n',
      encoding: 'utf-8',
      mime_type: 'text/markdown',
      warnings: [expect.stringContaining('newer revision')],
    });
  });

  test('each mistake has its code', async () => {
    const id = await extension.installSkill(oneScript('faulty', 'return 1'));
    const { revision_id: archived } = await agent.recall({ slug: 'faulty' });
    await extension.installSkill(oneScript('faulty', 'return 2'));
    await extension.api('revisions.archive', { id, revisionId: archived });
    const { revision_id: current } = await agent.recall({ slug: 'faulty' });
    const { revision_id: draft } = await agent.save({ slug: 'faulty', instructions: 'Other steps.' });
    const { revision_id: foreign } = await agent.save({ name: 'unpublished', instructions: 'Wait.' });

    const cases = [
      [{}, 'validation 400'],
      [{ query: 7 }, 'validation 400'],
      [{ slug: 'faulty', resource: 'SKILL.cat.md' }, 'validation 400'],
      [{ slug: 'nothing' }, 'not_found 404'],
      [{ skill_id: 'nothing' }, 'not_found 404'],
      [{ slug: 'faulty', revision_id: 'f'.repeat(64) }, 'not_found 404'],
      [{ slug: 'faulty', revision_id: current, resource: '../SKILL.cat.md' }, 'not_found 404'],
      [{ slug: 'faulty', revision_id: foreign }, 'revision_mismatch 409'],
      [{ slug: 'faulty', revision_id: draft }, 'revision_blocked 409'],
      [{ slug: 'faulty', revision_id: archived }, 'revision_blocked 409'],
      [{ slug: 'unpublished' }, 'revision_blocked 409'],
    ];
    for (const [given, code] of cases) expect([given, await codeOf(agent.recall(given))]).toEqual([given, code]);
  });
});

describe('save', () => {
  test('a draft is kept when publishing is denied, and publishing shows the diff', async () => {
    const script = skillScript('main', 'return "first"').code;
    const components_json = JSON.stringify([
      { path: 'scripts/main.js', content: script },
      { type: 'asset', name: 'dot.png', content: png.toString('base64'), encoding: 'base64' },
    ]);
    const draft = await agent.save({
      name: 'made',
      description: 'a: "b"\n---\nc',
      instructions: 'One.',
      components_json,
    });
    expect(draft).toMatchObject({ kind: 'saved', slug: 'made', published: false, description: 'a: "b"\n---\nc' });
    expect(await codeOf(extension.approved(agent.save({ slug: 'made', publish: true }), 'Deny'))).toBe('denied 403');
    await extension.passMinutes(5);
    const { revision_id, published } = await extension.approved(
      agent.save({ slug: 'made', publish: true }),
      'Allow once',
    );
    expect([revision_id, published]).toEqual([draft.revision_id, true]);
    expect(await agent.recall({ slug: 'made', revision_id, resource: 'assets/dot.png' })).toMatchObject({
      content: png.toString('base64'),
      encoding: 'base64',
      mime_type: 'image/png',
    });

    const change = {
      slug: 'made',
      components_json: components({ 'scripts/main.js': script.replace('first', 'second') }),
    };
    const saving = agent.save({ ...change, publish: true, expected_revision_id: revision_id });
    await (await extension.prompt()).locator('.cm-deletedChunk', { hasText: 'first' }).waitFor();
    expect(await extension.answer('Allow once')).toMatch(/MCP client\s+Helper/);
    await saving;
    expect([(await run('made')).result, (await run('made', { revision_id })).result]).toEqual(['second', 'first']);
    expect(await codeOf(agent.save({ ...change, expected_revision_id: revision_id }))).toBe('revision_mismatch 409');
  });

  test('a draft of the user’s stays in the workbench, and a skill that moves during the prompt is not overwritten', async () => {
    const id = await extension.installSkill({ 'SKILL.md': skillMd('shared', 'license: MIT') });
    const own = await extension.api('skills.saveDraft', {
      id,
      files: [{ path: 'SKILL.md', content: skillMd('shared') }],
    });
    const saving = agent.save({ slug: 'shared', instructions: 'Mine.', publish: true });
    await extension.prompt();
    expect((await extension.api('skills.get', { id })).draft.revisionId).toBe(own.revisionId);
    await extension.api('revisions.publish', own);
    expect(await codeOf(extension.approved(saving, 'Allow once'))).toBe('revision_mismatch 409');
    expect(await agent.recall({ slug: 'shared' })).toMatchObject({ revision_id: own.revisionId });
  });

  test('an address is fetched only once its host is approved, and without cookies', async () => {
    const url = extension.server.serve('http://import.test/SKILL.md', skillMd('imported'));
    await extension.context.addCookies([{ name: 'session', value: 'private', url }]);
    expect(await codeOf(extension.approved(agent.save({ url }), 'Deny'))).toBe('denied 403');
    expect(extension.server.requestsTo('import.test')).toEqual([]);
    await extension.passMinutes(5);
    expect(await extension.approved(agent.save({ url }), 'Allow once')).toMatchObject({ slug: 'imported' });
    expect(extension.server.requestsTo('import.test').map(({ headers }) => headers.cookie)).toEqual([undefined]);
  });

  test('a GitHub folder needs approval of the archive’s host alone, and is not asked for again', async () => {
    const archive = await zip({ 'r-main/a/SKILL.md': skillMd('hub-a'), 'r-main/b/SKILL.md': skillMd('hub-b') });
    extension.server.serve('https://codeload.github.com/o/r/zip/main', archive);
    const save = (folder) => agent.save({ url: `https://github.com/o/r/tree/main/${folder}` });
    expect(await extension.approved(save('a'))).toMatchObject({ slug: 'hub-a' });
    expect(await save('b')).toMatchObject({ slug: 'hub-b' });
    expect(extension.server.requestsTo('github.com')).toEqual([]);
  });

  test('a save goes on from the last one, also where that was a revert, or from the revision that it names', async () => {
    const slug = 'week-plan';
    const instructions = async () => (await agent.recall({ slug })).instructions;
    await extension.approved(agent.save({ instructions: '---\nname: Week Plan\n---\nOne', publish: 'true' }));
    await agent.save({ name: slug, instructions: 'Two', publish: true });
    await agent.save({ name: slug, slug, instructions: 'One' });
    expect(await instructions()).toBe('Two');
    const { revision_id, warnings } = await agent.save({ slug, publish: true });
    expect([await instructions(), warnings.at(-1)]).toEqual(['One', expect.stringContaining('unpublished draft')]);

    await agent.save({ slug, instructions: 'Unwanted' });
    await agent.save({ slug, description: 'Plans.', expected_revision_id: revision_id, publish: true });
    expect(await instructions()).toBe('One');
    expect(await codeOf(agent.save({ slug, name: 'Other Name' }))).toBe('validation 400');
  });

  test('a lone tool can be revised', async () => {
    await extension.installSkill(plainTool('lone_tool', ''));
    expect(await agent.save({ slug: 'Lone-Tool', instructions: 'Use it.', components_json: [] })).toMatchObject({
      name: 'lone_tool',
      description: 'A tool for a test.',
    });
  });

  test('bad input stores nothing', async () => {
    const broken = components({ 'scripts/main.js': skillScript('main', 'return (').code });
    const save = (components_json) => agent.save({ name: 'bad', instructions: 'x', components_json });
    expect(await codeOf(agent.save({ name: 'bad' }))).toBe('validation 400');
    expect(await codeOf(save('[{'))).toBe('validation 400');
    expect(await codeOf(save(components({ '../up.md': '' })))).toBe('validation 400');
    expect((await save(broken)).error.message).toContain('scripts/main.js:4');
    expect(await codeOf(agent.recall({ slug: 'bad' }))).toBe('not_found 404');
  });
});

describe('execute', () => {
  test('a script gives its result, its progress, and its images as image content', async () => {
    const dataUrl = `data:image/png;base64,${png.toString('base64')}`;
    const body = `AssistantTool.report('Half way'); return { twice: args.n * 2, picture: '${dataUrl}', text: new Blob(['a'], { type: 'text/csv' }) }`;
    await extension.installSkill(oneScript('painter', body, '@param n number'));
    const messages = [];
    const reply = await agent.client.callTool(
      {
        name: 'execute_cloud_skill',
        arguments: { slug: 'painter', script_path: 'scripts/main.js', input_args: { n: 21 }, revision_id: null },
      },
      { onprogress: ({ message }) => messages.push(message) },
    );
    expect(envelopeOf(reply)).toMatchObject({
      kind: 'execution',
      result: { twice: 42, text: 'data:text/csv;base64,YQ==' },
    });
    expect(reply.content.slice(1)).toEqual([{ type: 'image', mimeType: 'image/png', data: png.toString('base64') }]);
    expect(messages).toEqual(['Half way']);
  });

  test('arguments count as they are meant, and a reply past the limit leaves the connection open', async () => {
    await extension.installSkill(oneScript('sized', 'return "x".repeat(args.n)', '@param n number'));
    expect(await codeOf(run('sized', { input_args: { n: 6e6 } }))).toBe('limit_exceeded 413');
    expect(await run('sized', { input_args: '{"n": 2}', timeout_seconds: '30' })).toMatchObject({ result: 'xx' });
    expect((await run('sized', { args: { n: 2 } })).error.message).toContain('"args" is wrong');
  });

  test('a cancel and timeout_seconds stop the run', async () => {
    await extension.installSkill(oneScript('endless', 'AssistantTool.report("Started"); await new Promise(() => {})'));
    const cancel = new AbortController();
    await expect(run('endless', {}, { signal: cancel.signal, onprogress: () => cancel.abort() })).rejects.toThrow();
    await expect
      .poll(async () => (await extension.api('runs.list'))[0])
      .toMatchObject({ outcome: 'cancelled', caller: { kind: 'client', name: 'Helper' } });
    expect(await codeOf(run('endless', { timeout_seconds: 0.2 }))).toBe('timeout 504');
  });

  test('a tool runs by its name, and its failure is an error that has the result too', async () => {
    await extension.installSkill(plainTool('my_tool', 'return { success: false, message: "No luck." }'));
    expect(await run('my-tool', { script_path: 'my_tool' })).toMatchObject({
      result: { success: false, message: 'No luck.' },
      error: { code: 'script_error', message: 'No luck.' },
    });
    await extension.installSkill(
      plainTool('my_tool', 'return { success: false, output: { userParts: ["In parts."] } }'),
    );
    expect((await run('my-tool', { script_path: 'my_tool' })).error.message).toBe('In parts.');
  });

  test('approval is asked as for any caller, and other languages can only be read', async () => {
    await extension.installSkill({
      ...oneScript('powerful', 'return 1', '@grant CAT.agent.dom'),
      'scripts/a.py': 'print(1)',
    });
    expect(await codeOf(extension.approved(run('powerful'), 'Deny'))).toBe('denied 403');
    expect((await run('powerful')).error.message).toContain('That holds for 5 minutes.');
    await extension.passMinutes(5);
    expect(await extension.approved(run('powerful'))).toMatchObject({ result: 1 });
    expect((await agent.recall({ slug: 'powerful' })).manifest.scripts).toMatchObject([{ requires_approval: false }]);
    expect((await run('powerful', { script_path: 'scripts/a.py' })).error.message).toMatch(
      /not JavaScript.*only be read/,
    );
    expect(await codeOf(run('powerful', { script_path: 'other' }))).toBe('not_found 404');
  });
});

test('the skills extension lists every skill in pages, with digests that its resources match', async () => {
  const request = (method, params) => agent.client.request({ method, params }, z.looseObject({}));
  const own = skillMd('portable', 'license: MIT');
  await extension.installSkill({ 'SKILL.md': own, 'references/a b.md': 'text' });
  await extension.installSkill(oneScript('Paged Skill', 'return 1'));
  await extension.multiplySkill('Paged Skill', 50).then(() => extension.installSkill(oneScript('last', '')));

  const uris = [];
  let page = {};
  do {
    page = await request('skills/list', { cursor: page.nextCursor });
    uris.push(...page.skills.map(({ uri }) => uri));
  } while (page.nextCursor);
  expect(uris).toContain('skill://personal/portable/SKILL.md');
  expect((await agent.client.listResources()).resources.map(({ uri }) => uri)).toEqual(uris);

  for (const [name, frontmatter] of [
    ['portable', { license: 'MIT' }],
    ['paged-skill', {}],
  ]) {
    const { skill } = await request('skills/get', { uri: `skill://personal/${name}/SKILL.md` });
    expect(skill.frontmatter).toEqual({ name, description: 'A skill for a test.', ...frontmatter });
    expect(skill.resources.length).toBeGreaterThan(1);
    for (const { uri, digest } of skill.resources)
      expect(digestOf((await agent.client.readResource({ uri })).contents[0].text)).toBe(digest);
  }
  await expect(request('skills/get', { uri: 'skill://personal/nothing/SKILL.md' })).rejects.toMatchObject({
    code: -32602,
  });
});

test('an uploaded image that a result names is shown, if the script may read the workspace', async () => {
  await extension.api('opfs.write', { path: 'uploads/dot.png', content: `data:;base64,${png.toString('base64')}` });
  const body = "return { attachments: [{ attachmentId: 'dot.png' }] }";
  await extension.installSkill(oneScript('with-files', body, '@grant CAT.agent.opfs'));
  await extension.installSkill(oneScript('without-files', body));
  const typesOf = async (slug) =>
    (
      await agent.client.callTool({ name: 'execute_cloud_skill', arguments: { slug, script_path: 'main' } })
    ).content.map(({ type }) => type);
  expect(await extension.approved(typesOf('with-files'))).toEqual(['text', 'image']);
  expect(await typesOf('without-files')).toEqual(['text']);
});
