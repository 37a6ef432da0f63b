import { describe, expect, test } from 'vitest';
import { run } from '../engine/index.ts';
import { allFolders, bestSeed, casesIn } from './real-cluster/cases.mjs';

describe('agrees with the real cluster', () => {
  test.each(
    allFolders()
      .flatMap(casesIn)
      .map(({ name, takes }) => [name, takes]),
  )('%s', async (_, takes) => {
    expect((await bestSeed(takes, run)).problems).toEqual([]);
  });
});
