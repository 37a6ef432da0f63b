import { expect, test } from '@playwright/test';
import { button, expectAccessible, goTo, openEntry } from './dashboard.ts';

test('a flag is refused in place, set, mentioned in Compare, kept over a reload and reset', async ({ page }) => {
  const fetched: string[] = [];
  page.on('request', (request) => fetched.push(request.url()));
  await openEntry(page, 'reports/101319', '0s');
  expect(fetched.filter((url) => /real-names|configuring/.test(url))).toEqual([]);
  const openPanel = async () => {
    await button(page, 'Release differences').click();
    await page.getByRole('radio', { name: 'Gates and flags' }).click();
  };

  await openPanel();
  await page.getByRole('searchbox').fill('room for');
  const maxPods = page.getByRole('textbox', { name: 'kubelet max-pods' });
  await maxPods.fill('many');
  await maxPods.press('Enter');
  await expect(maxPods).toHaveAccessibleDescription(/must be a whole number from 1 to 10000, not "many"/);
  await expectAccessible(page);
  await maxPods.fill('1');
  await maxPods.press('Enter');
  await expect(button(page, 'Reset 1 setting')).toBeEnabled();
  await page.getByRole('searchbox').fill('TTLAfterFinished');
  await page.getByRole('combobox', { name: 'TTLAfterFinished' }).selectOption('true');
  await expect(button(page, 'Reset 2 settings')).toBeEnabled();
  await button(page.getByRole('dialog'), 'Close').click();
  await goTo(page, '20s');
  await expect(page.getByRole('region', { name: 'What is happening' })).toContainText('3 ready, 1 pending');

  await button(page, 'Compare').click();
  await expect(page.getByText('Both run with TTLAfterFinished=true, kubelet max-pods=1.')).toBeVisible();

  await page.reload();
  await openPanel();
  await expect(maxPods).toHaveValue('1');
  await button(page, 'Reset max-pods').click();
  await expect(maxPods).toHaveValue('');
  await button(page, 'Reset 1 setting').click();
  await expect(button(page, 'Reset the settings')).toBeDisabled();
});
