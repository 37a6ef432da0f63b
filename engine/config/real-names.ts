import names from './real-names.generated.json' with { type: 'json' };

/**
 * Every name that real components take, as `e2e/real-cluster/generate-names.mjs` lists them. The dashboard's worker is
 * built with `web/worker/real-names.ts` in place of this file, so that the lists are no part of its first load.
 */
export const readRealNames = (): typeof names => names;
