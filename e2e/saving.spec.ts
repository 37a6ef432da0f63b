import { readFileSync } from 'node:fs';
import { expect, type Page, test } from '@playwright/test';
import { button, clock, expectAccessible, goTo, openDrawer, openEntry, shareLink } from './dashboard.ts';

async function powerOff(page: Page, node: string) {
  await button(page, `Power off ${node}`).click();
  await expect(button(page, `Power on ${node}`)).toBeVisible();
}

async function yourWork(page: Page) {
  await button(page, /^Gallery/).click();
  return button(page.getByRole('region', { name: 'Your work' }), 'A rolling update');
}

const cards = (page: Page) => page.getByRole('region', { name: 'Your work' }).getByRole('listitem');
const messages = (page: Page) => page.getByRole('log', { name: 'Messages' });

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
  await button(page, 'Undo').click();
  await expect(button(page, 'Power off node-1')).toBeVisible();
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
  await expect(cards(page)).toContainText([/power-off node-3/, /power-off node-2/]);
  await expectAccessible(page);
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

test('with storage full nothing is called kept, and Back and Forward return to each work', async ({ page }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException('The quota has been exceeded', 'QuotaExceededError');
    };
  });
  await openEntry(page, 'welcome', '30s');
  await powerOff(page, 'node-1');
  await page.goto('./#scenario=reports/24039');
  await expect(page.getByRole('alert')).toContainText('What you had changed before is not saved');
  await expect(messages(page)).toBeEmpty();
  await page.goBack();
  await expect(button(page, 'Power on node-1')).toBeVisible();
  await page.goForward();
  await expect(page).toHaveTitle(/fight over pods/);
  await yourWork(page);
  await expect(cards(page)).toContainText(['Not saved']);
});

test('what version 0.1.0 stored opens whole, and the gallery finds a report by its number', async ({ page }) => {
  const file = new URL('../engine/tests/fixtures/released/0.1.0/local-storage.json', import.meta.url);
  await page.addInitScript((items) => Object.assign(localStorage, items), JSON.parse(readFileSync(file, 'utf8')));
  await page.goto('./');
  await button(page, /^Gallery/).click();
  await expect(cards(page)).toContainText(['kubectl scale deployment/web --replicas=5']);
  await button(cards(page), 'Deployment').click();
  await expect(clock(page)).toHaveAttribute('data-time', '219428');
  const steps = await openDrawer(page, 'Steps');
  await expect(steps).toContainText('6 steps');
  await expect(steps).toContainText('pod "web-cf97f7765-mqw7z" deleted');
  await button(page, /^Gallery/).click();
  await page.getByRole('searchbox').fill('#96090');
  await expect(page.getByRole('dialog').getByRole('listitem')).toContainText(['Report 96090']);
});

test('a sweep cell is a copy, and leaves the saved work as it was', async ({ page }) => {
  await openEntry(page, 'welcome', '1m');
  await powerOff(page, 'node-1');
  await button(page, 'Sweep').click();
  await page.getByRole('combobox', { name: 'Seeds' }).selectOption('1');
  await button(page, /^1.30: met/).click();
  const release = page.getByRole('combobox', { name: 'Kubernetes release' });
  await expect(release).toHaveValue('1.30');
  const stored = await page.evaluate(() => Object.values(localStorage).map((record) => JSON.parse(record).scenario));
  expect(stored).toMatchObject([{ kubernetes: '1.34' }]);
  await button(page, 'Back to my scenario').click();
  await expect(release).toHaveValue('1.34');
  await expect(button(page, 'Power on node-1')).toBeVisible();
});

test('a shared moment is held and marked', async ({ page }) => {
  await openEntry(page, 'welcome', '25s');
  const fromStart = await shareLink(page);
  await page.getByRole('checkbox', { name: 'Start at 0:25' }).check();
  const field = page.getByRole('textbox', { name: 'Link' });
  await expect(field).not.toHaveValue(new RegExp(`^$|${fromStart.slice(-8)}$`));
  const link = await field.inputValue();
  await page.goto('about:blank');
  await page.goto(link);
  await expect(messages(page)).toContainText('paused there');
  await expect(clock(page)).toHaveAttribute('data-time', '25000');
  await expect(button(page.getByRole('contentinfo'), 'Play')).toBeVisible();
  await goTo(page, '5s');
  await button(page, 'Shared moment, 0:25').click();
  await expect(clock(page)).toHaveAttribute('data-time', '25000');
});

test('a worker that dies is replaced and its run restored, but not for ever', async ({ page }) => {
  await openEntry(page, 'welcome', '30s');
  await powerOff(page, 'node-1');
  await goTo(page, '55s');
  await breakWorker(page);
  await expect(page.getByRole('alert')).toContainText('has been restored');
  await expect(button(page.getByRole('contentinfo'), 'Undo')).toBeEnabled();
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
