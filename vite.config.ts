import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import type { Plugin } from 'vite';
import { defineConfig } from 'vitest/config';
import { requiredOnDemand } from './engine/cli/plugins.ts';
import manifest from './package.json' with { type: 'json' };
import { recordings } from './web/compare/plugin.ts';
import { catalogue } from './web/gallery/plugin.ts';
import { wordsOnDemand, workerPlugins } from './web/worker/plugins.ts';

const path = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

const built = process.env.KUBESIM_TEST_BUILD ?? path('dist');

/** Inline styles are allowed because CodeMirror injects its own. They can load nothing from outside. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "connect-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** In the page itself, so that it holds on any host. The development server needs inline scripts. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [{ tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: POLICY } }],
};

/**
 * Plays the reports, so that the command line starts with the code that a run needs already compiled. V8 also saves which
 * functions grew hot, and compiles those further at their first call. That pays only for what is hot in most runs, so a
 * plain rollout alone decides it.
 */
const savedCode: Plugin = {
  name: 'saved-code',
  applyToEnvironment: ({ name }) => name === 'launcher',
  writeBundle() {
    chmodSync(`${built}/cli/kubesim.cjs`, 0o755);
    const play = (file: string, saved: 'bytecode' | 'all'): unknown =>
      execFileSync(process.execPath, [`${built}/cli/kubesim.cjs`, 'run', path(file)], {
        env: { ...process.env, KUBESIM_SAVE_CODE: saved },
      });
    for (const report of readdirSync(path('public/scenarios/reports')))
      play(`public/scenarios/reports/${report}`, 'bytecode');
    play('engine/cli/typical-run.yaml', 'all');
  },
};

export default defineConfig({
  root: path('web'),
  publicDir: path('public'),
  // Relative, so that the site works under any path.
  base: './',
  envPrefix: 'KUBESIM_PUBLIC_',
  plugins: [
    react(),
    tailwindcss(),
    catalogue(path('public/scenarios'), path('e2e/conformance')),
    recordings(path('public/scenarios'), path('e2e/conformance')),
    contentSecurityPolicy,
    requiredOnDemand,
    { ...wordsOnDemand, applyToEnvironment: ({ name }) => name === 'cli' },
    savedCode,
  ],
  worker: {
    format: 'es',
    plugins: workerPlugins,
    // No module does anything by being imported, so each goes where it is used, not where it is first named.
    rolldownOptions: { treeshake: { moduleSideEffects: false }, output: { comments: false } },
  },
  logLevel: 'warn',
  environments: {
    client: {
      build: {
        outDir: `${built}/web`,
        emptyOutDir: true,
        chunkSizeWarningLimit: 800,
        modulePreload: { polyfill: false },
      },
    },
    // Minified, with its dependencies inside, because starting up is most of a short run.
    cli: {
      consumer: 'server',
      resolve: { noExternal: true, mainFields: ['module', 'main'], conditions: ['import', 'default'] },
      build: {
        outDir: `${built}/cli`,
        emptyOutDir: true,
        copyPublicDir: false,
        rolldownOptions: {
          input: path('engine/cli/main.ts'),
          output: {
            format: 'cjs',
            strict: true,
            entryFileNames: 'main.cjs',
            chunkFileNames: '[name].cjs',
            dynamicImportInCjs: false,
            // Wrapped here, so that the launcher need not copy a megabyte to do it.
            postBanner: '(function (require, exports, __filename) {',
            postFooter: '})',
            minify: { compress: true, mangle: true, codegen: { removeWhitespace: true, asciiOnly: true } },
          },
        },
      },
    },
    launcher: {
      consumer: 'server',
      build: {
        outDir: `${built}/cli`,
        emptyOutDir: false,
        copyPublicDir: false,
        rolldownOptions: {
          input: path('engine/cli/launch.ts'),
          output: { format: 'cjs', entryFileNames: 'kubesim.cjs' },
        },
      },
    },
    library: {
      consumer: 'server',
      resolve: { external: Object.keys(manifest.dependencies) },
      build: {
        outDir: `${built}/library`,
        emptyOutDir: true,
        copyPublicDir: false,
        rolldownOptions: { input: { index: path('engine/index.ts'), server: path('engine/http/index.ts') } },
      },
    },
  },
  test: {
    root: path('.'),
    include: ['{engine,e2e}/**/*.test.{ts,mjs}'],
    // Conformance and property tests play whole scenarios, and CI may be slow.
    testTimeout: 600_000,
    // The engine keeps no state between runs, so test files can share one load of it.
    isolate: false,
    maxWorkers: '100%',
  },
});
