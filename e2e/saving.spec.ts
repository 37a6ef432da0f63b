import { expect, type Page, test } from '@playwright/test';
import { button, clock, goTo, openEntry } from './dashboard.ts';

async function powerOff(page: Page, node: string) {
  await button(page, `Power off ${node}`).click();
  await expect(button(page, `Power on ${node}`)).toBeVisible();
}

async function yourWork(page: Page) {
  await button(page, /^Gallery/).click();
  return button(page.getByRole('region', { name: 'Your work' }), 'A rolling update');
}

const breakWorker = (page: Page) => page.workers()[0].evaluate(() => reportError(new Error('on purpose')));

test('a reload restores the scenario and the moment, and what is opened over it keeps it', async ({ page }) => {
  await openEntry(page, 'welcome', '30s');
  await powerOff(page, 'node-1');
  await goTo(page, '55s');
  await page.reload();
  await expect(clock(page)).toHaveAttribute('data-time', '55000');
  await expect(button(page, 'Power on node-1')).toBeVisible();

  await page.goto('./#scenario=reports/24039');
  await expect(page).toHaveTitle(/fight over pods/);
  await (await yourWork(page)).click();
  await expect(clock(page)).toHaveAttribute('data-time', '55000');
  await expect(button(page, 'Power on node-1')).toBeVisible();
});

test('two tabs on the same work each keep their own, and newer data is left alone', async ({ page, context }) => {
  await openEntry(page, 'welcome', '1m');
  const newer = JSON.stringify({ version: 2, scenario: { title: 'A rolling update' }, time: 0 });
  await page.evaluate((record) => localStorage.setItem('kubesim.work.newer', record), newer);
  await powerOff(page, 'node-1');
  const second = await context.newPage();
  await second.goto('./');
  await button(second, 'Go back to it').click();
  await expect(button(second, 'Power on node-1')).toBeVisible();
  await powerOff(second, 'node-2');
  await powerOff(page, 'node-3');

  await second.reload();
  await expect(button(second, /^Power on/)).toHaveCount(2);
  await expect(button(second, 'Power off node-3')).toBeVisible();
  await page.reload();
  await expect(button(page, /^Power on/)).toHaveCount(2);
  await expect(button(page, 'Power off node-2')).toBeVisible();
  await expect(await yourWork(page)).toHaveCount(2);
  expect(await page.evaluate(() => localStorage.getItem('kubesim.work.newer'))).toBe(newer);
});

test('forbidden storage is said once, with a download', async ({ page }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException('Access is denied', 'SecurityError');
    };
    for (const area of ['localStorage', 'sessionStorage']) Object.defineProperty(window, area, { get });
  });
  await openEntry(page, 'welcome');
  await powerOff(page, 'node-1');
  const alert = page.getByRole('alert');
  await expect(alert).toContainText('your work is not being saved');
  const download = page.waitForEvent('download');
  await button(alert, 'Download the scenario').click();
  expect(String(Buffer.concat(await (await (await download).createReadStream()).toArray()))).toContain(
    'node power-off node-1',
  );
  await button(alert, 'Dismiss').click();
  await powerOff(page, 'node-2');
  await expect(alert).toBeHidden();
});

test('a worker that dies is replaced and its run restored, but not for ever', async ({ page }) => {
  await openEntry(page, 'welcome', '30s');
  await powerOff(page, 'node-1');
  await goTo(page, '55s');
  await breakWorker(page);
  await expect(page.getByRole('alert')).toContainText('has been restored');
  await expect(button(page.getByRole('contentinfo'), 'Undo')).toBeDisabled();
  await expect(clock(page)).toHaveAttribute('data-time', '55000');
  await expect(button(page, 'Power on node-1')).toBeVisible();
  await breakWorker(page);
  await expect(clock(page)).toHaveText('0:00');
  await expect(page.getByRole('region', { name: 'node-1' })).toBeVisible();
  await breakWorker(page);
  await expect(page.getByRole('alert')).toContainText('has been closed');
  await expect(button(page, 'Download the scenario')).toBeVisible();
  await expect(page.getByRole('main')).toContainText('Nothing is running');
});

test('a worker that stops answering is replaced', async ({ page }) => {
  await page.clock.install();
  await openEntry(page, 'welcome', '30s');
  await page.workers()[0].evaluate(() => void setTimeout(() => self.close()));
  await expect(async () => {
    await page.clock.runFor(5000);
    await expect(page.getByRole('alert')).toContainText('it stopped answering', { timeout: 100 });
  }).toPass();
  await goTo(page, '1m');
});
