import { expect, type Page } from '@playwright/test';
import { button, goTo, openDrawer, openEntry, openScenario } from './dashboard.ts';
import { test } from './sub-path.ts';

const now = (page: Page) => page.getByRole('region', { name: 'What is happening' });
const release = (page: Page) => page.getByRole('combobox', { name: 'Kubernetes release' });

test("a report's notes, claims and evidence go on a release without the bug, and come back", async ({ page }) => {
  await openEntry(page, 'reports/111778', '70s');
  const script = [
    now(page).getByText('pod 2 is never tried'),
    page.getByText('is never created'),
    page.getByText('Shows on 1.11–1.27'),
  ];
  for (const words of script) await expect(words).toBeVisible();
  await release(page).selectOption('1.29');
  await expect(now(page)).toContainText('This run differs from the script here.');
  await expect(page.getByText('The symptom does not show in this run.')).toBeVisible();
  for (const words of script) await expect(words).toBeHidden();
  await release(page).selectOption('1.27');
  for (const words of script) await expect(words).toBeVisible();
  await expect(page.getByText('The status stays')).toBeHidden();
});

test('an embedded lesson leaves out the hints about panels', async ({ page }) => {
  await openEntry(page, 'lessons/02-rolling-update', '15s');
  await expect(now(page)).toContainText('Open Structure below');
  await page.goto('./?embed#scenario=lessons/02-rolling-update');
  await button(page, /^Continue/).waitFor();
  await goTo(page, '15s');
  await expect(now(page)).toContainText('Now we ask for version 2');
  await expect(now(page)).not.toContainText('Structure');
});

test('unmet expectations say why, and a sweep warns of a generated name', async ({ page }) => {
  const steps = [
    { at: '0s', run: 'kubectl logs web-cf97f7765-mqw7z', expect: '< 2' },
    { at: '1s', run: 'sleep 60', expect: '' },
  ];
  await openScenario(page, { format: 1, duration: '5s', steps }, '5s');
  await expect(button(page, '2 of 2 expectations unmet')).toBeVisible();
  await expect(await openDrawer(page, 'Steps')).toContainText(/the command failed.*still running when the run ended/s);
  await button(page, 'Sweep').click();
  await expect(page.getByRole('dialog')).toContainText('holds the generated name "web-cf97f7765-mqw7z"');
});

test("under a sub-path, a report's recording and its sweep load", async ({ page, site }) => {
  await page.goto(`${site.url}#scenario=more-reports/43811`);
  await button(page, 'Checked against a real 1.34 cluster').click();
  await expect(page.getByRole('dialog').getByRole('table')).toBeVisible();
  await page.keyboard.press('Escape');
  await button(page, 'Sweep').click();
  await expect(button(page, /^1\.19: met on [1-9]/)).toBeVisible();
  expect(site.missing).toEqual([]);
});
