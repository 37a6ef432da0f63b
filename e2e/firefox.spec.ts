// Playwright drives only its own build of Firefox, so Puppeteer drives the system's, over WebDriver BiDi.
import { expect } from '@playwright/test';
import { launch } from 'puppeteer-core';
import { findFirefox } from './browser.mjs';
import { kubesim } from './dashboard.ts';
import { test } from './sub-path.ts';

/** No updates, telemetry or background traffic. Without name look-ups, only the test's own address can be reached. */
const QUIET = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'app.normandy.enabled': false,
  'app.update.disabledForTesting': true,
  'extensions.update.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'browser.region.update.enabled': false,
  'browser.safebrowsing.malware.enabled': false,
  'browser.safebrowsing.phishing.enabled': false,
  'dom.push.connection.enabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.usage.uploadEnabled': false,
  'toolkit.telemetry.enabled': false,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
};

test('in Firefox, an edit and a power cut come to the digest that Node gives', async ({ site }) => {
  test.slow();
  const executablePath = findFirefox();
  expect(executablePath, 'Firefox is missing. Run "node e2e/browser.mjs", or set FIREFOX_PATH.').toBeTruthy();
  const browser = await launch({
    browser: 'firefox',
    executablePath,
    extraPrefsFirefox: QUIET,
    // A released Firefox ignores `services.settings.server` without this.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },
    defaultViewport: { width: 1440, height: 900 },
    timeout: 120_000,
  });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(60_000);
    const errors: unknown[] = [];
    page.on('pageerror', (error) => errors.push(error));
    const click = (name: string) => page.locator(`::-p-aria([name="${name}"][role="button"])`).click();
    const see = (text: string) => page.waitForFunction((wanted) => document.body.innerText.includes(wanted), {}, text);

    await page.goto(site.url);
    await page.waitForSelector('.cm-line');
    await page.locator('select[aria-label="Speed"]').fill('Infinity');
    await see('Your turn');
    await page.waitForSelector('footer button[aria-label="Play"]');
    await page.locator('.cm-line ::-p-text(replicas)').click();
    for (const key of ['End', 'Backspace', '6'] as const) await page.keyboard.press(key);
    await click('Apply');
    await see('3 nodes, 6 pods');
    await click('Power off node-2');
    await see('NotReady');
    await click('Share');
    const digest = await page
      .locator('output[aria-label="Digest"]')
      .map((output) => output.textContent)
      .wait();
    const link = await page.$$eval('dialog input', (inputs) =>
      inputs.map(({ value }) => value).find((value) => value.includes('#s')),
    );

    expect(link).toContain(`${site.url}#s`);
    const replayed = JSON.parse(kubesim(['run', link, '--json']));
    expect(replayed.steps.at(-1).run).toBe('node power-off node-2');
    expect(digest).toBe(replayed.digest);
    expect({ errors, missing: site.missing }).toEqual({ errors: [], missing: [] });
  } finally {
    await browser.close();
  }
});
