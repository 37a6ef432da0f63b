import { expect, test } from '@playwright/test';
import { button, expectAccessible, openScenario } from './dashboard.ts';

test("the control plane's menu stops and delays one component, and undoes that", async ({ page }) => {
  await openScenario(page, { format: 1, nodes: 2, duration: '10s', steps: [] }, '10s');
  const sentence = page.getByRole('region', { name: 'What is happening' });
  const openMenu = () => button(page, /^Control plane/).click();

  await openMenu();
  await button(page, 'Stop').click();
  await expect(sentence).toContainText('The scheduler is stopped.');

  await openMenu();
  await page.getByLabel('One component').selectOption('replicaset-controller');
  await page.getByLabel('Kind', { exact: true }).selectOption('pods');
  await button(page, 'Delay watches').click();
  await expect(sentence).toContainText('The replicaset-controller hears of Pod changes 30s late.');

  await button(page, 'Control plane: 2 faults').click();
  await expect(button(page, 'Start the scheduler')).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Start the scheduler').click();
  await openMenu();
  await button(page, 'End the Pod delay of the replicaset-controller').click();
  await expect(button(page, 'Control plane')).toBeVisible();
  await expect(sentence).not.toContainText(/stopped|late/);
});
