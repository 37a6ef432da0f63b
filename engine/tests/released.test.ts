import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { run } from '../index.ts';

const RELEASED = new URL('fixtures/released/', import.meta.url);

// Their steps name generated pods, so these fail if a template hash or a pod's name changes.
describe.each(readdirSync(RELEASED))('what version %s made', (version) => {
  const read = (name) => readFileSync(new URL(`${version}/${name}`, RELEASED), 'utf8');
  const links = read('links.txt').trim().split('\n');
  const saved = Object.values(JSON.parse(read('local-storage.json'))).map((record) => JSON.parse(record).scenario);

  test.each([
    ...links.map((link, index) => [`link ${index + 1}`, link]),
    ...saved.map((scenario, index) => [`saved scenario ${index + 1}`, JSON.stringify(scenario)]),
  ])('%s opens, and every step exits 0', (_, input) => {
    const { steps } = run(input);
    expect(steps.length).toBeGreaterThan(0);
    expect(steps.filter(({ exitCode }) => exitCode !== 0)).toEqual([]);
  });
});
