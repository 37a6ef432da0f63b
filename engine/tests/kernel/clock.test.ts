import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Clock } from '../../kernel/clock.ts';

// Delays that meet at the same times from both sides of the wheel's reach.
const delay = fc.constantFrom(0, 0, 1, 2, 1023, 1024, 1025, 2047, 2048, 2049, 4096, 5_000_000_000);
const timers = fc.letrec((tie) => ({
  list: fc.array(fc.record({ delay, isCancelled: fc.boolean(), sets: tie('more') }), { maxLength: 4 }),
  more: fc.oneof({ maxDepth: 4 }, fc.constant([]), { arbitrary: tie('list'), weight: 3 }),
})).list;

test('timers fire at their times, and within a millisecond in the order in which they were set', () => {
  const holds = (first, budget) => {
    const clock = new Clock(1_700_000_000_000);
    const [wanted, fired] = [[], []];
    function set(list) {
      for (const { delay: wait, isCancelled, sets } of list) {
        const id = wanted.length;
        const timer = clock.schedule(wait, () => (fired.push({ id, time: clock.now }), set(sets)), { alive: true });
        if (isCancelled) timer.cancel();
        else wanted.push({ id, time: clock.now + wait });
      }
    }
    set(first);
    for (const step of [1500, 3000, 1e11]) for (const end = clock.now + step; !clock.runUntil(end, budget););
    expect(fired).toEqual(wanted.toSorted((a, b) => a.time - b.time));
    expect(clock.nextDue).toBe(Infinity);
  };
  fc.assert(fc.property(timers, fc.integer({ min: 1, max: 5 }), holds), { seed: 1, numRuns: 500 });
});
