import { expect, test } from 'vitest';
import { batching } from '../../../../src/core/rpc/batch.ts';

/** Numbers can wait. Nothing can be posted whose numbers add up to more than 1,000. */
async function sendAll(...messages) {
  const outcome = { posted: [], unsent: [] };
  const send = batching({
    post(message) {
      if ([message].flat().reduce((sum, item) => sum + (Number(item) || 0), 0) > 1000) throw new Error('Too large.');
      outcome.posted.push(message);
    },
    canWait: (message) => typeof message === 'number',
    onUnsent: (message) => outcome.unsent.push(message),
  });
  messages.forEach(send);
  await null;
  return outcome;
}

test('what follows the first message leaves together, and nothing overtakes', async () => {
  expect((await sendAll(1, 2, 3, 'urgent', 4, 5)).posted).toEqual([1, [2, 3], 'urgent', [4, 5]]);
});

test('a batch holds at most 100', async () => {
  expect((await sendAll(...Array(250).fill(1))).posted.map(({ length }) => length)).toEqual([undefined, 100, 100, 49]);
});

test('of a batch that is too large, only what is so by itself fails', async () => {
  expect(await sendAll(1, 600, 2000, 700)).toEqual({ posted: [1, [600], [700]], unsent: [2000] });
});
