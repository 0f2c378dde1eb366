import { expect, test } from 'vitest';
import { checkArguments } from '../../../../src/core/skill/arguments.ts';
import { parseParamTag } from '../../../../src/core/skill/param-tag.ts';

const check = (declaration, params) =>
  checkArguments({ name: 'tool', params: [parseParamTag(declaration, { file: 'a.js' })] }, params);

test.each([
  ['number', ' -4.5e1 ', -45],
  ['number [required]', 0, 0],
  ['number[1,2.50]', '2.5', 2.5],
  ['boolean', 'False', false],
  ['string [required]', '', ''],
  ['string', 4, '4'],
  ['string', { a: [1] }, '{"a":[1]}'],
  ['string', new Date(0), '1970-01-01T00:00:00.000Z'],
  ['object', '{"a":1}', { a: 1 }],
  ['array[a,b]', '["b"]', ['b']],
])('%s takes %j', (type, given, value) => {
  expect(check(`p ${type}`, { p: given }).args).toEqual({ p: value });
});

test.each([
  ['number', ''],
  ['number', '1,5'],
  ['number', '0x10'],
  ['number', Number.NaN],
  ['number', true],
  ['boolean', 'maybe'],
  ['string', new Blob(['x'])],
  ['string[a,b]', 'A'],
  ['string [required]', null],
  ['object', [1]],
  ['object', '{broken'],
  ['array', { 0: 1 }],
  ['array[a,b]', ['a', 'c']],
])('%s refuses %j, naming the parameter', (type, given) => {
  expect(() => check(`p ${type}`, { p: given })).toThrow('The parameter "p" of "tool"');
});

test('an absent optional parameter is left out, and undeclared ones are reported', () => {
  expect(check('p string', { p: undefined, q: 1, r: undefined })).toStrictEqual({ args: {}, dropped: ['q'] });
});

test('inherited properties are not parameters', () => {
  expect(() => check('constructor string [required]', {})).toThrow('is required');
});
