import { fileURLToPath } from 'node:url';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vitest/config';
import manifest from './package.json' with { type: 'json' };

const path = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

const built = process.env.KUBESIM_TEST_BUILD ?? path('dist');

export default defineConfig({
  root: path('web'),
  publicDir: path('public'),
  // Relative, so that the site works under any path.
  base: './',
  envPrefix: 'KUBESIM_PUBLIC_',
  plugins: [react(), tailwindcss()],
  worker: { format: 'es' },
  logLevel: 'warn',
  environments: {
    client: { build: { outDir: `${built}/web`, emptyOutDir: true, chunkSizeWarningLimit: 800 } },
    // One minified file with its dependencies inside, because starting up is most of a short run.
    cli: {
      consumer: 'server',
      resolve: { noExternal: true, mainFields: ['module', 'main'], conditions: ['import', 'default'] },
      build: {
        outDir: `${built}/cli`,
        emptyOutDir: true,
        copyPublicDir: false,
        minify: true,
        rolldownOptions: { input: path('engine/cli/main.ts'), output: { entryFileNames: 'kubesim.js' } },
      },
    },
    library: {
      consumer: 'server',
      resolve: { external: Object.keys(manifest.dependencies) },
      build: {
        outDir: `${built}/library`,
        emptyOutDir: true,
        copyPublicDir: false,
        rolldownOptions: { input: path('engine/index.ts') },
      },
    },
  },
  // Conformance and property tests play whole scenarios, and CI may be slow.
  test: { root: path('.'), include: ['{engine,e2e}/**/*.test.{ts,mjs}'], testTimeout: 300_000 },
});
