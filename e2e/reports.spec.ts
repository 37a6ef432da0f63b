import { expect, type Page, test } from '@playwright/test';
import { button, goTo, openEntry } from './dashboard.ts';

const nodes = (page: Page) => page.getByRole('region', { name: 'Nodes' });
const inspector = (page: Page) => page.getByRole('complementary', { name: 'Inspector' });

/** From a pod up to the workload that owns it. */
async function inspectOwner(page: Page, pod: RegExp, owner: string) {
  await button(nodes(page), pod).first().click();
  await button(inspector(page).getByRole('definition'), owner).click();
}

async function expectDescription(page: Page, text: RegExp) {
  await button(inspector(page), 'Describe').click();
  await expect(inspector(page).getByRole('textbox', { name: 'Output' })).toHaveValue(text);
}

test('96090: picked from the gallery, a pod on a dead node stays Terminating until it is forced', async ({ page }) => {
  await page.goto('./');
  await button(page, /^Gallery/).click();
  await page.getByRole('searchbox', { name: 'Search by symptom' }).fill('terminating grace period');
  await expect(page.getByRole('link', { name: /minReadySeconds/ })).toBeHidden();
  await page.getByRole('link', { name: 'A pod stays Terminating long past its grace period' }).click();
  await expect(page).toHaveURL(/#scenario=reports\/96090$/);
  await expect(page.getByRole('link', { name: 'Report 96090' })).toHaveAttribute('href', /issues\/96090$/);
  await page.getByRole('combobox', { name: 'Speed' }).selectOption('Fastest');
  await expect(button(page, '6 of 6 expectations met')).toBeVisible();
  await expect(button(page, 'Play')).toBeVisible();

  await button(nodes(page), 'web-1: Terminating in the API, but not running').click();
  await expect(inspector(page).getByRole('row', { name: 'app running, ready not running' })).toBeVisible();
  await expectDescription(page, /Terminating \(lasts/);
  await button(inspector(page), 'Summary').click();
  await button(inspector(page), 'Force-delete').click();
  await expect(button(nodes(page), /^web-1: (Ready|Available)$/)).toBeVisible();
});

test('111778: the last pod is missing on 1.19, and is there on 1.29', async ({ page }) => {
  await openEntry(page, 'reports/111778', '1m50s');
  await expect(button(nodes(page), 'test-sts-1: Terminating in the API, but still running')).toBeVisible();
  await expect(button(nodes(page), /^test-sts-2/)).toBeHidden();
  await inspectOwner(page, /^test-sts-0/, 'test-sts');
  await expect(inspector(page).getByText('0/3', { exact: true })).toBeVisible();
  await page.getByRole('combobox', { name: 'Kubernetes release' }).selectOption('1.29');
  await expect(button(nodes(page), /^test-sts-2/)).toBeVisible();
});

test('101319: pods that have been Ready for long enough are not counted, unless the fix is switched on', async ({
  page,
}) => {
  await openEntry(page, 'reports/101319', '1m30s');
  await expect(button(nodes(page), /: Ready$/).first()).toBeVisible();
  await expect(button(nodes(page), /: Available$/).first()).toBeVisible();
  await button(page, 'Release differences').click();
  await expect(page.getByRole('dialog')).toContainText('1.19 has not been checked against a real cluster');
  await page.getByRole('switch', { name: /exactAvailabilityCheck/ }).click();
  await expect(button(page, 'Reset 1 switch')).toBeEnabled();
  await page.keyboard.press('Escape');
  await expect(button(nodes(page), /: Available$/)).toHaveCount(4);
  await goTo(page, '5m');
  await expect(button(page, /^\d of 5 expectations unmet$/)).toBeVisible();
});

test('24039: Terminating pods pile up beside the first, and drain', async ({ page }) => {
  await openEntry(page, 'reports/24039', '8s');
  await expect(button(nodes(page), /: Terminating$/).nth(9)).toBeVisible();
  await expect(button(nodes(page), /^nginx-\w{5}: (Ready|Available)$/)).toBeVisible();
  await goTo(page, '1m');
  await expect(button(nodes(page), /^nginx-/)).toHaveCount(1);
});

test('36117: the Deployment has no new ReplicaSet, and its old pods serve', async ({ page }) => {
  await openEntry(page, 'reports/36117', '1m30s');
  await inspectOwner(page, /^fika-io.*: Available$/, 'fika-io');
  await expectDescription(page, /NewReplicaSet:\s+<none>/);
});
