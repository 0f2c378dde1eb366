import { expect, test } from 'vitest';
import { insertLines, replaceParts } from '../../../src/sandbox/worker/tool/text-edits.ts';

const text = 'a\nb\na\nc';

test.each([
  [
    [
      { startLine: 1, content: 'x' },
      { startLine: 3, content: 'y\n' },
    ],
    'x\na\nb\ny\na\nc',
  ],
  [[{ startLine: 5, content: 'end' }], 'a\nb\na\nc\nend'],
  [
    [
      { startLine: 1, content: 'x' },
      { startLine: 9, content: 'y' },
    ],
    undefined,
  ],
])('inserting %j counts the lines of the original', (edits, expected) =>
  expect(insertLines(text, edits)).toBe(expected),
);

test.each([
  [
    [
      { existingBlock: 'b', newBlock: '$&' },
      { startLine: 4, content: 'C' },
    ],
    'a\n$&\na\nC',
  ],
  [[{ existingBlock: 'a', newBlock: 'x', contextBefore: 'b' }], 'a\nb\nx\nc'],
  [[{ existingBlock: 'a', newBlock: 'x', contextAfter: 'b' }], 'x\nb\na\nc'],
  [[{ existingBlock: 'a', newBlock: 'x', startLineHint: 4 }], 'a\nb\nx\nc'],
  [[{ startLine: 2, content: 'x\ny' }], 'a\nx\ny\nc'],
  [[{ existingBlock: 'a', newBlock: 'x' }], undefined],
  [[{ existingBlock: '', newBlock: 'x' }], undefined],
  [
    [
      { existingBlock: 'b\na', newBlock: 'x' },
      { startLine: 3, content: 'y' },
    ],
    undefined,
  ],
])('replacing %j gives %j', (edits, expected) => expect(replaceParts(text, edits)).toBe(expected));
