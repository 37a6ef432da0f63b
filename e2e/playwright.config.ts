import { defineConfig } from '@playwright/test';
import { findBrowser } from './browser.mjs';

const port = Number(process.env.KUBESIM_TEST_PORT ?? 7412);
const built = process.env.KUBESIM_TEST_BUILD ?? '../dist';

export default defineConfig({
  testMatch: '*.spec.ts',
  outputDir: `${built}/../test-results`,
  reporter: 'list',
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only the second time is listed as flaky, and is a fault to mend.
  retries: process.env.CI ? 1 : 0,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    baseURL: `http://localhost:${port}/`,
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: findBrowser(), args: ['--disable-quic', '--disable-gpu'] },
  },
  webServer: { command: `node ${built}/cli/kubesim.cjs --port ${port}`, port },
});
