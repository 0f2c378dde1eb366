import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describeChanges } from '../../../src/core/page/changes.ts';
import { parseKey } from '../../../src/core/page/keys.ts';
import { cut } from '../../../src/core/page/lines.ts';
import { writeScript } from '../../../src/core/page/write-script.ts';
import { parsePackage } from '../../../src/core/skill/parse-package.ts';
import { skillMd } from '../../fixtures/sources.ts';

describe('a key', () => {
  test.each([
    ['Enter', { key: 'Enter', keyCode: 13, text: '\r' }],
    ['return', { key: 'Enter' }],
    ['down', { key: 'ArrowDown', code: 'ArrowDown', text: '' }],
    [' ', { key: ' ', code: 'Space', text: ' ' }],
    ['Ctrl+A', { key: 'a', code: 'KeyA', keyCode: 65, ctrlKey: true, text: '' }],
    ['Shift+a', { key: 'A', shiftKey: true, text: 'A' }],
    ['+', { key: '+', text: '+' }],
    ['Control++', { key: '+', ctrlKey: true }],
    ['é', { text: 'é' }],
  ])('%j is read', (written, key) => expect(parseKey(written)).toMatchObject(key));

  test.each(['', 'Hello', 'Hyper+a', 'constructor', 'Meta+v', 'Control+Shift+V'])('%j is refused', (written) =>
    expect(() => parseKey(written)).toThrow(/is no key|clipboard/),
  );
});

describe('changes', () => {
  const text = (value, depth = 0) => ({ depth, role: 'text', value });
  const button = (name, ref, depth = 0) => ({ depth, role: 'button', name, ref });
  const row = { depth: 0, role: 'row' };
  const dialog = { depth: 0, role: 'dialog', name: 'Sure?' };

  test.each([
    [
      'what is new, with what holds it',
      [dialog],
      [dialog, button('Yes', 'e1', 1)],
      ['- dialog "Sure?"', '  - button "Yes" [ref=e1]'],
    ],
    ['only the outermost of what has gone', [dialog, button('Yes', 'e1', 1)], [], ['Gone: dialog "Sure?".']],
    ['no text that other text has replaced', [text('1 item')], [text('2 items')], ['- text: 2 items']],
    [
      'which row has gone',
      [{ ...row }, text('Ada', 1), row, text('Bo', 1)],
      [row, text('Bo', 1)],
      ['Gone: row "Ada".'],
    ],
    [
      'a new order beside another change',
      [text('a'), text('b')],
      [text('b'), text('a'), text('c')],
      ['- text: c', 'In a new order:', '- text: b', '- text: a'],
    ],
    ['one more of the same', [text('a')], [text('a'), text('a')], ['- text: a']],
    ['a new order', [text('a'), text('b')], [text('b'), text('a')], ['In a new order:', '- text: b', '- text: a']],
  ])('show %s', (_, before, after, expected) => expect(describeChanges(before, after)).toEqual(expected));
});

test('a cut keeps to its length, and its offset always leads on', () => {
  const lines = fc.array(fc.string({ minLength: 1, maxLength: 400, size: 'max' }), { minLength: 1 });
  const property = fc.property(lines, (texts) => {
    const shown = cut(texts, 300, 0, (next) => `Next: ${next}`);
    expect(shown.length).toBeLessThanOrEqual(300);
    expect(shown === texts.join('\n') || Number(/Next: (\d+)\]$/.exec(shown)[1]) > 0).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});

test('whatever a page calls its fields, the script is sound, has one grant, and repeats the steps', async () => {
  const word = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('constructor', '__proto__', '1st', "\\'", '\n// @grant GM_log', '[a,b]', '姓名'),
  );
  const property = fc.asyncProperty(fc.array(word, { minLength: 1, maxLength: 4 }), async (labels) => {
    const steps = labels.map((name) => ({ action: 'fill', target: { role: 'textbox', name }, value: `${name}!` }));
    const { code, params } = writeScript([
      { tabId: 1, opened: [], step: { action: 'open', value: 'https://a.test/' } },
      ...steps.map((step) => ({ tabId: 1, opened: [], step, field: { label: step.target.name, isSecret: false } })),
    ]);
    const files = Object.entries({ 'SKILL.md': skillMd('job'), 'scripts/run.js': code }).map(([path, text]) => ({
      path,
      bytes: Buffer.from(text),
    }));
    const [script] = parsePackage({ files }).manifest.scripts;
    expect([script.grants, script.params.map(({ name, values }) => values ?? name)]).toEqual([
      ['CAT.agent.dom'],
      Object.keys(params),
    ]);
    const dom = { open: async () => ({ tabId: 1 }), act: (taken) => taken };
    expect(await new (async () => {}).constructor('CAT', 'args', code)({ agent: { dom } }, params)).toEqual(steps);
  });
  await fc.assert(property, { seed: 1 });
});
