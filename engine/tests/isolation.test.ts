import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { run } from '../index.ts';

const texts = ['engine/tests/tours', 'public/scenarios/lessons'].flatMap((folder) =>
  readdirSync(folder).map((file) => [file, readFileSync(`${folder}/${file}`, 'utf8')]),
);

/** Every object and list below a value, with the path at which it was first met. */
function partsOf(value, path = '', parts = new Map()) {
  if (typeof value !== 'object' || value === null || parts.has(value)) return parts;
  parts.set(value, path);
  for (const [key, part] of Object.entries(value)) partsOf(part, `${path}.${key}`, parts);
  return parts;
}

test.each(texts)('two runs of %s share nothing, so changing one result leaves the next alone', (_, text) => {
  const first = run(text);
  const { digest } = first;
  const parts = partsOf(first);
  for (const part of parts.keys()) for (const key of Object.keys(part)) part[key] = 'changed';
  const second = run(text);
  expect([...partsOf(second)].filter(([part]) => parts.has(part)).map(([, path]) => path)).toEqual([]);
  expect(second.digest).toBe(digest);
});
