import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';

/** Puts the first take of each gallery entry's recordings on the site, as `recordings/ENTRY/RELEASE.json.gz`. */
export function recordings(scenarios: string, conformance: string): Plugin {
  function sources(): Map<string, string> {
    const sweeps: Record<string, { recordedAs: string; recordings: string[] }> = JSON.parse(
      readFileSync(join(scenarios, 'sweeps.json'), 'utf8'),
    );
    return new Map(
      Object.entries(sweeps).flatMap(([id, entry]) =>
        entry.recordings.map((release) => [
          `recordings/${id}/${release}.json.gz`,
          join(conformance, entry.recordedAs, `${release}-a.json.gz`),
        ]),
      ),
    );
  }
  return {
    name: 'recordings',
    applyToEnvironment: ({ name }) => name === 'client',
    generateBundle() {
      for (const [fileName, source] of sources())
        this.emitFile({ type: 'asset', fileName, source: readFileSync(source) });
    },
    configureServer({ middlewares }) {
      middlewares.use((request, response, next) => {
        const source = request.url?.startsWith('/recordings/') && sources().get(request.url.slice(1));
        if (source) response.end(readFileSync(source));
        else next();
      });
    },
  };
}
