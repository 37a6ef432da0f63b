import { readFile } from 'node:fs/promises';
import { expect, type Locator, type Page, test } from '@playwright/test';
import { clock, expectAccessible, goTo, openEntry } from './dashboard.ts';

const chart = (page: Page, name: string): Locator => page.getByRole('region', { name, exact: true });
const picture = (region: Locator): Locator => region.getByRole('img');
const now = async (page: Page): Promise<number> =>
  Math.round(Number(await clock(page).getAttribute('data-time')) / 5000) * 5;

async function middleOf(locator: Locator): Promise<{ x: number; y: number }> {
  await expect(locator).toBeVisible();
  const { x = 0, y = 0, width = 0, height = 0 } = (await locator.boundingBox()) ?? {};
  return { x: x + width / 2, y: y + height / 2 };
}

async function exported(page: Page, title: string, item: string): Promise<string> {
  await page.getByRole('button', { name: `Export ${title}` }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: item }).click();
  return readFile(await (await download).path(), 'utf8');
}

test('pods that are counted late are called out, and exported', async ({ page }) => {
  await openEntry(page, 'reports/101319', '2m20s');
  const delay = chart(page, 'Availability delay');
  await expect(picture(delay)).toHaveAccessibleName(/[23] of 4 late.* 4 desired, 4 ready, 4 available/);
  await expect(picture(delay)).toContainText(/\d\ds late/);
  await expect(picture(delay)).toContainText('on time');
  await expect(chart(page, 'Termination progress')).toContainText('No pod is stopping');
  await expectAccessible(page);

  const pods = (await exported(page, 'Availability delay', 'Pods (CSV)')).trim().split('\r\n');
  expect(pods[0]).toContain('ready_s,due_s,counted_s');
  expect(pods).toHaveLength(5);
  expect(await exported(page, 'Availability delay', 'Counts (CSV)')).toMatch(/,4,4,4\r\n$/);

  const svg = await exported(page, 'Availability delay', 'Picture (SVG)');
  expect(svg).not.toContain('var(');
  await page.goto(`data:image/svg+xml,${encodeURIComponent(svg)}`);
  for (const text of ['Availability delay', 'Counted', 'on time', '1:00'])
    await expect(page.getByText(text, { exact: true }).first()).toBeVisible();
});

test('in the past, a heading tells only what has happened by then', async ({ page }) => {
  await openEntry(page, 'reports/101319', '2m20s');
  const delay = chart(page, 'Availability delay');
  await expect(delay).toContainText(/[23] of 4 late/);
  await goTo(page, '30s');
  await expect(delay).toContainText('4 pods, none late (by 0:30)');
  await expect(picture(delay)).toHaveAccessibleName(/none late. At 0:30: 4 desired, 4 ready, 0 available/);
});

test('a stuck pod says what it waits for, and opens by mouse and keyboard', async ({ page }) => {
  await openEntry(page, 'reports/96090', '3m');
  const termination = chart(page, 'Termination progress');
  await expect(picture(termination)).toContainText(/overdue, waiting for its kubelet \(node-\d powered off\)/);
  await expect(picture(chart(page, 'Pod lifecycles'))).toContainText('its process is dead');

  const { x, y } = await middleOf(termination.getByRole('button', { name: 'Inspect web-1' }));
  await page.mouse.move(x, y);
  await expect(page.getByRole('tooltip')).toContainText('Grace period for 30s');
  await page.mouse.click(x, y);
  await expect(page.getByRole('heading', { name: /web-1/ })).toBeVisible();
  await chart(page, 'Pod lifecycles').getByRole('button', { name: 'Inspect web-0' }).press('Enter');
  await expect(page.getByRole('heading', { name: /web-0/ })).toBeVisible();
});

test('the pointer names steps and drags the time, and the axis zooms', async ({ page }) => {
  await openEntry(page, 'welcome', '55s');
  const lifecycles = chart(page, 'Pod lifecycles');
  const tick = (text: string): Locator => lifecycles.locator('text').getByText(text, { exact: true });
  const [early, late] = [await middleOf(tick('0:20')), await middleOf(tick('0:40'))];
  await page.mouse.move(early.x, early.y - 30);
  await expect(page.getByRole('tooltip')).toContainText('kubectl set image');
  await page.mouse.click(early.x, early.y);
  await expect.poll(() => now(page)).toBe(20);
  await page.mouse.down();
  await page.mouse.move(late.x, late.y, { steps: 3 });
  await expect.poll(() => now(page)).toBe(40);
  await page.mouse.up();

  await lifecycles.getByRole('combobox', { name: 'Zoom' }).selectOption('10s window');
  await expect(tick('0:00')).toBeHidden();
  await expect(tick('0:40')).toBeVisible();
  await goTo(page, '2s');
  await expect(tick('0:00')).toBeVisible();
  await expect(picture(lifecycles)).toHaveAccessibleName(/4 pods/);
});

test('a crowd of pods folds to counts, and each can still be found', async ({ page }) => {
  await openEntry(page, 'reports/24039', '20s');
  const lifecycles = chart(page, 'Pod lifecycles');
  await page.setViewportSize({ width: 1280, height: 720 });
  await expect(picture(lifecycles)).toHaveAccessibleName(/\d\d Terminating/);
  await lifecycles.getByRole('button', { name: 'List every pod' }).click();
  const first = lifecycles.getByRole('list', { name: 'Lanes' }).getByRole('button').first();
  const name = (await first.getAttribute('aria-label')) ?? '';
  await first.press('PageDown');
  await expect(first).not.toHaveAccessibleName(name);
  await expectAccessible(page);

  await lifecycles.getByRole('combobox', { name: 'Charted workload' }).selectOption('ReplicationController nginx');
  await expect(picture(lifecycles)).toHaveAccessibleName(/: 1 pod\./);
});
