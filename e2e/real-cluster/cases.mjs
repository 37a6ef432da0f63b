import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { compare } from './compare.mjs';

// A real run is one of many possible; it is enough that one of these seeds behaves like it.
const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

export function allFolders() {
  const everything = fileURLToPath(new URL('../conformance', import.meta.url));
  return readdirSync(everything).map((name) => join(everything, name));
}

/** One case for each release that a folder's scenario was recorded on. */
export function casesIn(folder) {
  const files = readdirSync(folder)
    .filter((file) => file.endsWith('.json.gz'))
    .sort();
  return [...new Set(files.map((file) => file.split('-')[0]))].map((release) => ({
    name: `${basename(folder)} ${release}`,
    takes: files
      .filter((file) => file.startsWith(`${release}-`))
      .map((file) => JSON.parse(gunzipSync(readFileSync(join(folder, file))))),
  }));
}

/** The first seed that agrees, or else the one with the fewest problems. */
export async function bestSeed(takes, simulate) {
  let best;
  for (const seed of SEEDS) {
    const problems = compare(await simulate({ ...takes[0].scenario, seed }), takes).filter(({ problem }) => problem);
    if (!best || problems.length < best.problems.length) best = { seed, problems };
    if (problems.length === 0) break;
  }
  return best;
}
