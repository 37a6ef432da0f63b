import { describe, expect, test } from 'vitest';
import { run } from '../engine/index.ts';
import { allFolders, casesIn, problemsOf } from './real-cluster/cases.mjs';

describe('agrees with the real cluster', () => {
  test.each(
    allFolders()
      .flatMap(casesIn)
      .map(({ name, takes }) => [name, takes]),
  )('%s', async (_, takes) => {
    expect(await problemsOf(takes, run)).toEqual([]);
  });
});
