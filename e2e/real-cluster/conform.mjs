#!/usr/bin/env node
// Runs kubesim on recorded scenarios and compares. Call it from the project's root, after `npm run build`.
// Usage: conform.mjs [SCENARIO-FOLDER...]     (default: every folder in ../conformance)
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { allFolders, bestSeed, casesIn } from './cases.mjs';

const { bin } = JSON.parse(readFileSync('package.json', 'utf8'));

function simulate(scenario) {
  return new Promise((resolve, reject) => {
    const child = execFile(
      process.execPath,
      [bin.kubesim ?? bin, 'run', '-', '--json'],
      { maxBuffer: 2 ** 28, timeout: 30_000 },
      (error, stdout, stderr) =>
        stdout.startsWith('{') && !error?.killed
          ? resolve(stdout)
          : reject(new Error(stderr.trim() || 'no JSON printed')),
    );
    child.stdin.on('error', () => {}).end(JSON.stringify(scenario));
  }).then(JSON.parse);
}

const folders = process.argv.length > 2 ? process.argv.slice(2) : allFolders();
const cases = folders.flatMap(casesIn);
const waiting = cases.values();
const agreeingSeeds = [];
await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    for (const { name, takes } of waiting) {
      const { seed, problems } = await bestSeed(takes, simulate).catch((error) => ({
        problems: [{ what: 'run', problem: error.message }],
      }));
      if (problems.length === 0) agreeingSeeds.push(seed);
      else
        console.log(
          [name, ...problems.map(({ what, problem }) => `  ${what}: ${problem.replaceAll('\n', '\n      ')}`)].join(
            '\n',
          ),
        );
    }
  }),
);
const onFirst = agreeingSeeds.filter((seed) => seed === 1).length;
console.log(
  `${agreeingSeeds.length} of ${cases.length} agree with the real cluster on one of ten seeds, ${onFirst} on seed 1`,
);
process.exit(cases.length > 0 && agreeingSeeds.length === cases.length ? 0 : 1);
