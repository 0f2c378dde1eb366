import { expect, test } from 'vitest';
import { askedWaitMs } from '../../../src/background/platform/http/retry-after.ts';

const date = ['date', 'Tue, 01 Jan 2030 10:00:00 GMT'];

test.each([
  [429, '120', 120_000],
  [503, '0', 0],
  [429, '1.5', 1500],
  [503, 'Tue, 01 Jan 2030 10:00:07 GMT', 7000],
  [503, 'Tuesday, 01-Jan-30 10:00:07 GMT', 7000],
  [503, 'Tue Jan  1 10:00:07 2030', 7000],
  [429, 'Tue, 01 Jan 2030 09:00:00 GMT', 0],
  [429, '9'.repeat(30), 30 * 86_400_000],
  [429, '-1', undefined],
  [429, 'soon', undefined],
  [429, '', undefined],
  [404, '5', undefined],
])('status %i with Retry-After %j asks for %s ms', (status, value, expected) => {
  expect(askedWaitMs({ status, headers: [date, ['retry-after', value]] })).toBe(expected);
});
