import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { composeSkillMd } from '../../../../src/core/skill/compose-skill-md.ts';

const header = [
  '# Ours',
  'name: a',
  'description: "Old."',
  'version: 1.10',
  'config:',
  '  key: {secret: true, default: 007}',
];
const clean = ['---', ...header, '---', '', 'Steps.', ''].join('\n');
const change = (text, parts) =>
  composeSkillMd({ previous: { path: 'SKILL.md', text }, name: '', description: '', instructions: '', ...parts });

test.each([clean, `\uFEFF${clean.replaceAll('\n', '\r\n')}`])('only what is given changes', (text) => {
  expect(change(text, { description: 'New.' })).toBe(clean.replace('"Old."', 'New.'));
  expect(change(text, { name: 'a', instructions: 'Other.' })).toBe(clean.replace('Steps.', 'Other.'));
});

test.each(['123', 'null', 'a: b # c', 'one\n---\nname: other', '"quoted"', '- item', '网页'])(
  '%j stays text',
  (text) => {
    const [, yaml] = composeSkillMd({ name: 'a', description: text, instructions: 'b' }).split(/^---$/m);
    expect(parse(yaml)).toEqual({ name: 'a', description: text });
  },
);
