import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readInput } from '../scenario/input.ts';
import { runToEnd } from '../simulation/result.ts';

const FOLDER = new URL('../../public/scenarios/', import.meta.url);
const LESSON_SEEDS = [1, 2, 3];

const gallery = readdirSync(FOLDER, { recursive: true })
  .filter((file) => file.endsWith('.yaml'))
  .map((file) => ({ file, scenario: readInput(readFileSync(new URL(file, FOLDER), 'utf8'), file).scenario }));
const lessons = gallery.filter(({ file }) => file.startsWith('lessons'));

/** A step with an `expect` is judged by that alone, as `grep -c` fails when it counts 0. One that is cut short by `until` has not failed. */
const failuresOf = (scenario) =>
  runToEnd(scenario).steps.filter(({ met, exitCode = 0 }, index) =>
    met === undefined ? exitCode !== 0 && !scenario.steps[index].until : !met,
  );

test.each(gallery)('$file does what it says', ({ scenario }) => {
  expect(scenario.steps.some((step) => step.expect !== undefined)).toBe(true);
  for (const seed of scenario.lesson ? LESSON_SEEDS : [scenario.seed])
    expect({ seed, failures: failuresOf({ ...scenario, seed }) }).toEqual({ seed, failures: [] });
});

test.each(lessons)('$file is a lesson that ends with something to try', ({ scenario }) => {
  expect(scenario).toMatchObject({ lesson: true, title: expect.any(String), about: expect.any(String) });
  expect(scenario.steps.at(-1).note).toContain('Try it');
});
