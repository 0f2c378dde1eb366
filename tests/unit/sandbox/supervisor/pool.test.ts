import { beforeEach, describe, expect, test, vi } from 'vitest';
import { parseSkillScript } from '../../../../src/core/skill/script-header.ts';
import { skillScript } from '../../../fixtures/sources.ts';
import { FakePool, pass, useFakeClock } from './fake-pool.ts';

// The figures are those of the docs, written out so that a change to a limit shows here.
useFakeClock();
let fake;
beforeEach(() => {
  fake = new FakePool();
});

describe('lanes', () => {
  test('a lane asks for its code once, and keeps its warm Worker to itself', () => {
    for (const lane of ['a', 'b', 'a', 'b']) {
      const run = fake.run(lane, { takesMs: 1 });
      pass(100);
      expect(fake.stateOf(run)).toBe('done');
    }
    expect(fake.sentOf('need-program').map(({ laneKey }) => laneKey)).toEqual(['a', 'b']);
    expect(fake.workers.map(({ lane, received }) => [lane, received.map(({ args }) => args.runId)])).toEqual([
      ['a', [1, 3]],
      ['b', [2, 4]],
    ]);
  });

  test('brisk runs go in order through one Worker', () => {
    const runs = fake.burst(200, 'a', { takesMs: 4 });
    pass(1100);
    expect(fake.sentOf('value').map(({ runId }) => runId)).toEqual(runs);
    expect(fake.workers).toHaveLength(1);
  });

  test('runs that only look slow from outside get no more Workers', () => {
    fake.burst(50, 'a', { takesMs: 12, tookMs: 1 });
    pass(1000);
    expect(fake.workers).toHaveLength(1);
  });

  test.each([6, undefined])('runs that take %s ms double the lane, up to 28 Workers', (takesMs) => {
    fake.burst(2000, 'a', { takesMs });
    pass(10);
    const sizes = Array.from({ length: 7 }, () => {
      const size = fake.alive().length;
      pass(20);
      return size;
    });
    expect(sizes).toEqual([1, 2, 4, 8, 16, 28, 28]);
  });

  test('a lane grows no larger than its work, and not while a Worker is still starting', () => {
    fake.burst(3, 'a');
    fake.burst(3, 'late');
    pass(1);
    fake.alive('late')[0].isStuck = true;
    pass(1000);
    expect([fake.alive('a').length, fake.alive('late').length]).toEqual([3, 1]);
  });
});

describe('the 32 Workers', () => {
  test('a burst leaves four places to other lanes, and the next lane waits for a place', () => {
    const burst = fake.burst(100, 'burst');
    pass(1000);
    const others = fake.spread(5, 'other');
    pass(1000);
    expect(fake.tally(burst)).toEqual({ running: 28, waiting: 72 });
    expect(others.map(fake.stateOf)).toEqual(['running', 'running', 'running', 'running', 'waiting']);

    fake.workerOf(burst[0]).finish();
    pass(5);
    expect(fake.stateOf(others[4])).toBe('running');
    expect(fake.mostAlive).toBe(32);
  });

  test('the Worker that has been idle longest makes room', () => {
    const runs = fake.spread(32, 'a');
    pass(10);
    const workers = runs.map((run) => fake.workerOf(run));
    for (const index of [7, 3, 20]) workers[index].finish();
    const run = fake.run('new');
    pass(5);
    expect(fake.stateOf(run)).toBe('running');
    expect(fake.workers.filter(({ isTerminated }) => isTerminated)).toEqual([workers[7]]);
  });

  test('many lanes with queues all finish', () => {
    const runs = [1, 2, 3].flatMap(() => fake.spread(100, 'a', { takesMs: 50 }));
    pass(5000);
    expect(fake.tally(runs)).toEqual({ done: 300 });
    expect(fake.mostAlive).toBe(32);
  });
});

describe('nesting', () => {
  test('runs that can start others get 24 Workers, and one more for each level', () => {
    const top = fake.spread(30, 'top', { nestingDepth: 0 });
    pass(100);
    expect(fake.tally(top)).toEqual({ running: 24, waiting: 6 });
    for (let nestingDepth = 1; nestingDepth < 8; nestingDepth++) {
      const level = fake.burst(2, `level${nestingDepth}`, { nestingDepth });
      pass(100);
      expect(level.map(fake.stateOf)).toEqual(['running', 'waiting']);
    }
    const deepest = fake.run('deepest');
    pass(100);
    expect(fake.stateOf(deepest)).toBe('running');
  });

  test.each([1, 40])('40 chains in %i lanes, each 8 calls deep, all finish', (lanes) => {
    let unbegun = [];
    /** A run holds its Worker until the one that it calls has ended. */
    function call(lane, depth, onEnd = undefined) {
      const options = depth === 8 ? { takesMs: 10 } : { nestingDepth: depth };
      const run = fake.run(`${lane} ${depth}`, { ...options, onEnd });
      if (depth < 8) unbegun.push({ run, lane, depth });
      return run;
    }
    const chains = Array.from({ length: 40 }, (_, index) => call(index % lanes, 0));
    for (let step = 0; step < 2000; step++) {
      pass(10);
      const begun = unbegun.filter(({ run }) => fake.workerOf(run));
      unbegun = unbegun.filter((link) => !begun.includes(link));
      for (const { run, lane, depth } of begun) call(lane, depth + 1, () => fake.workerOf(run).finish());
    }
    expect(fake.tally(chains)).toEqual({ done: 40 });
    expect(fake.mostAlive).toBeLessThanOrEqual(32);
  });

  test('a lane that may not start does not keep a freed place from the lanes behind it', () => {
    fake.spread(25, 'top', { nestingDepth: 0 });
    const [busy] = [1, 2].flatMap(() => fake.spread(8, 'busy'));
    pass(100);
    const called = fake.run('called');
    pass(100);
    expect(fake.stateOf(called)).toBe('waiting');
    fake.workerOf(busy).finish();
    pass(100);
    expect(fake.stateOf(called)).toBe('running');
  });
});

describe('waiting calls', () => {
  const refusal = { code: 'denied', message: 'It is switched off.' };

  /** Whatever went before, exactly 10,000 can wait. */
  function expectRoomFor(count) {
    const runs = fake.burst(count + 1, 'filler');
    expect(fake.sentOf('error').filter(({ runId }) => runId >= runs[0])).toEqual([
      {
        type: 'error',
        runId: runs.at(-1),
        error: { code: 'limit_exceeded', message: 'No more than 10,000 calls can wait at once.' },
      },
    ]);
  }

  test('10,000 can wait, in all lanes together, and those that run do not count', () => {
    fake.burst(100, 'a');
    pass(1000);
    expectRoomFor(10_000 - 72);
  });

  test('a cancelled call that waits never runs, and costs no Worker', () => {
    const runs = fake.burst(3, 'a', { takesMs: 1 });
    fake.pool.cancel('a', runs[1]);
    fake.pool.cancel('lone', fake.run('lone'));
    pass(100);
    expect(fake.sentOf('value').map(({ runId }) => runId)).toEqual([runs[0], runs[2]]);
    expect(fake.workers).toMatchObject([{ lane: 'a', isTerminated: false }]);
    expectRoomFor(10_000);
  });

  test('cancelling a run ends its Worker and no other, and the queue goes on', () => {
    const runs = fake.burst(29, 'a');
    pass(1000);
    const worker = fake.workerOf(runs[5]);
    fake.pool.cancel('a', runs[5]);
    fake.pool.cancel('a', runs[5]);
    fake.pool.cancel('unknown', runs[6]);
    worker.finish();
    pass(100);
    expect(fake.workers.filter(({ isTerminated }) => isTerminated)).toEqual([worker]);
    expect(fake.tally(runs.filter((run) => run !== runs[5]))).toEqual({ running: 28 });
    expect(fake.sent.filter(({ runId }) => runId === runs[5])).toEqual([]);
  });

  test('refusing a skill’s waiting calls spares those that have begun, and other skills', () => {
    const runs = ['off one', 'off two', 'on'].map((lane) => fake.burst(2, lane, { takesMs: 10 }));
    pass(5);
    fake.pool.refuseWaiting('off ', refusal);
    pass(100);
    expect(runs.map((lane) => lane.map(fake.stateOf))).toEqual([
      ['done', 'denied'],
      ['done', 'denied'],
      ['done', 'done'],
    ]);
    expectRoomFor(10_000);
  });

  test('when the service worker is lost, its runs stop unanswered, and warm Workers stay', () => {
    fake.run('warm', { takesMs: 1 });
    fake.burst(40, 'lost');
    pass(1000);
    fake.pool.abandonRuns();
    pass(1000);
    expect(fake.alive()).toMatchObject([{ lane: 'warm' }]);
    expect([...fake.sentOf('value'), ...fake.sentOf('error')]).toHaveLength(1);
    expectRoomFor(10_000);
  });

  test('a call that goes back to the queue is counted as waiting again', () => {
    fake.run('a', { takesMs: 1 });
    pass(10);
    fake.run('a');
    fake.workers[0].say({ type: 'spoiled' });
    expectRoomFor(9999);
  });
});

describe('a warm Worker', () => {
  let worker;
  beforeEach(() => {
    const run = fake.run('a');
    pass(10);
    worker = fake.workerOf(run);
    worker.finish();
  });

  test('ends after 30 idle seconds, and leaves no timer and no code behind', () => {
    pass(29_999);
    expect(worker.isTerminated).toBe(false);
    expect(worker.received.filter(({ type }) => type === 'ping')).toHaveLength(30);
    pass(1001);
    expect([worker.isTerminated, vi.getTimerCount()]).toEqual([true, 0]);

    const run = fake.run('a', { takesMs: 1 });
    pass(10);
    expect([fake.stateOf(run), fake.sentOf('need-program').length]).toEqual(['done', 2]);
  });

  test('counts those seconds from its last run', () => {
    pass(20_000);
    fake.run('a', { takesMs: 1 });
    pass(29_000);
    expect(worker.isTerminated).toBe(false);
  });

  test('is ended when it gets stuck while idle', () => {
    pass(5000);
    worker.isStuck = true;
    pass(1500);
    expect(worker.isTerminated).toBe(true);
  });

  test('is ended when it says that it is spoiled', () => {
    worker.say({ type: 'spoiled' });
    expect(worker.isTerminated).toBe(true);
  });

  test('that is stuck hands its call to a new Worker, with all of its time', () => {
    worker.isStuck = true;
    const run = fake.run('a', { takesMs: 900, timeoutSeconds: 1 });
    pass(550);
    expect([worker.isTerminated, fake.stateOf(run)]).toEqual([true, 'running']);
    pass(900);
    expect(fake.stateOf(run)).toBe('done');
  });

  test('that is spoiled hands its call back to the front of the queue', () => {
    const runs = fake.burst(3, 'a', { takesMs: 1 });
    worker.say({ type: 'spoiled' });
    pass(100);
    expect(fake.sentOf('value').map(({ runId }) => runId)).toEqual([1, ...runs]);
  });
});

describe('a Worker that fails', () => {
  test('to start fails its call after 20 seconds, and the next call gets another', () => {
    const runs = fake.burst(2, 'a', { takesMs: 1 });
    pass(1);
    fake.workers[0].isStuck = true;
    pass(19_999);
    expect(runs.map(fake.stateOf)).toEqual(['waiting', 'waiting']);
    pass(100);
    expect(runs.map(fake.stateOf)).toEqual(['crashed', 'done']);
  });

  test.each([
    ['an unknown message', 1, () => ({ type: 'other' })],
    ['a flood of lines', 600, () => ({ type: 'log', line: { level: 'log', text: '' } })],
    ['pongs that nobody asked for', 600, () => ({ type: 'pong' })],
  ])('by sending %s is ended', (_, count, message) => {
    const run = fake.run('a');
    pass(10);
    for (let sent = 0; sent < count; sent++) fake.workers[0].say(message());
    expect([fake.stateOf(run), fake.alive()]).toEqual(['limit_exceeded', []]);
  });
});

describe('the timeout', () => {
  /** The run has begun at this moment. */
  function begin(timeoutSeconds) {
    const run = fake.run('a', { timeoutSeconds });
    pass(2);
    expect(fake.stateOf(run)).toBe('running');
    return run;
  }

  function expectTimeoutIn(ms, run) {
    const worker = fake.workerOf(run);
    pass(ms - 1);
    expect(fake.stateOf(run)).toBe('running');
    pass(1);
    expect([fake.stateOf(run), worker.isTerminated]).toEqual(['timeout', true]);
  }

  test('ends the Worker on time, and the next run works', () => {
    expectTimeoutIn(2000, begin(2));
    expect(fake.sent.at(-1).error.message).toBe('SkillScript "a" timed out after 2s');
    const next = fake.run('a', { takesMs: 1 });
    pass(10);
    expect(fake.stateOf(next)).toBe('done');
  });

  test('is five minutes for a script that names none', () => {
    const { script } = parseSkillScript('scripts/a.js', skillScript('a', '').code, []);
    expectTimeoutIn(300_000, begin(script.timeoutSeconds));
  });

  test('does not count time in the queue', () => {
    const [first] = fake.spread(32, 'busy');
    const run = fake.run('a', { timeoutSeconds: 1 });
    pass(60_000);
    fake.workerOf(first).finish();
    pass(1);
    expectTimeoutIn(1000, run);
  });

  test('of a run that has ended does not reach the next run of its Worker', () => {
    fake.workerOf(begin(1)).finish();
    const next = fake.run('a', { timeoutSeconds: 5 });
    pass(1);
    expectTimeoutIn(5000, next);
  });

  test('waits for a prompt, for five minutes at most', () => {
    const run = begin(300);
    fake.pool.runnerOf('a', run).setAsking(true);
    expectTimeoutIn(600_000, run);
  });

  test('does not wait for a prompt while the script computes', () => {
    const run = begin(1);
    fake.workerOf(run).isStuck = true;
    fake.pool.runnerOf('a', run).setAsking(true);
    expectTimeoutIn(1000, run);
  });
});
