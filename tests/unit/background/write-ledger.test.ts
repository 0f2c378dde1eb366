import { expect, test } from 'vitest';
import { WriteLedger } from '../../../src/background/features/values/write-ledger.ts';

function openLedger() {
  const ledger = new WriteLedger();
  const made = [];
  const send = (sequence, { oldestOpen = 1, owner = 'script', outcome = async () => sequence * 10 } = {}) =>
    ledger.once(owner, { writer: 'page', sequence, oldestOpen }, () => {
      made.push(sequence);
      return outcome();
    });
  return { send, made };
}

test('a write is made once, and each copy gets its version', async () => {
  const { send, made } = openLedger();
  expect(await Promise.all([send(1), send(2), send(1)])).toEqual([10, 20, 10]);
  expect(await send(2)).toBe(20);
  expect(made).toEqual([1, 2]);
});

test('each copy of a failed write fails, while it is open and after later writes', async () => {
  const { send, made } = openLedger();
  const copies = await Promise.allSettled([send(1, { outcome: () => Promise.reject(new Error('full')) }), send(1)]);
  expect(copies.map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  await send(2);
  await expect(send(1)).rejects.toThrow('full');
  expect(made).toEqual([1, 2]);
});

test('a write that was overtaken is refused, unless by another script of its document', async () => {
  const { send, made } = openLedger();
  await send(3);
  await expect(send(1)).rejects.toThrow('not stored');
  await send(2, { owner: 'other' });
  expect(made).toEqual([3, 2]);
});

test('a late copy of a write that has been answered undoes nothing', async () => {
  const { send, made } = openLedger();
  await send(1);
  await send(2, { oldestOpen: 2 });
  await send(1);
  expect(made).toEqual([1, 2]);
});
