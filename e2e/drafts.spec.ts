import { expect, test } from '@playwright/test';
import { button, expectAccessible, goTo, openDrawer, openEntry, openScenario } from './dashboard.ts';

const POD = 'apiVersion: v1\nkind: Pod\nmetadata: {name: solo}\nspec: {containers: [{name: a, image: nginx}]}';

/** CodeMirror, rather than the text box that stands in for it. */
const editorIn = (page, name = 'Manifest') => page.getByRole('textbox', { name, exact: true }).and(page.locator('div'));
const messages = (page) => page.getByRole('log', { name: 'Messages' });
const picker = (page) => page.getByRole('combobox', { name: 'Workload', exact: true });
const line = (page, key) => editorIn(page).locator('.cm-line', { hasText: key });

async function retype(page, key, digit) {
  await line(page, key).click();
  for (const pressed of ['End', 'Backspace', digit]) await page.keyboard.press(pressed);
}

async function control(page, label, value) {
  const field = page.getByRole('region', { name: 'Workload' }).getByLabel(label, { exact: true });
  await field.fill(value);
  await field.press('Enter');
  await expect(messages(page)).toContainText(new RegExp(`=(web:)?${value.at(-1)}`));
}

test('a draft merges with the quick controls, asks about a conflict, and Ctrl+Z mixes no texts', async ({ page }) => {
  await openEntry(page, 'welcome', '1m');
  await retype(page, 'replicas', '7');
  await button(page, 'Discard').click();
  await editorIn(page).press('Control+z');
  await expect(line(page, 'replicas')).toHaveText('  replicas: 7');

  await retype(page, 'minReadySeconds', '9');
  await control(page, 'Replicas', '6');
  await editorIn(page).press('Control+Enter');
  await expect(page.getByText('spec.replicas: yours is 7, the newer is 6')).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Use the newer').click();
  await expect(page.getByText('not applied')).toBeHidden();
  await editorIn(page).press('Control+z');
  await expect(line(page, 'replicas')).toHaveText('  replicas: 6');
  await expect(line(page, 'minReadySeconds')).toHaveText('  minReadySeconds: 9');

  await button(page, 'Earlier texts').click();
  await button(page, /^Applied at/).click();
  await expect(line(page, 'replicas')).toHaveText('  replicas: 7');
});

test('to undo a paste takes all of it back, and gives its text', async ({ page }) => {
  await openEntry(page, 'welcome', '1m');
  await editorIn(page).fill(POD.replace('solo', 'solo, namespace: shop'));
  await button(page, 'Apply').click();
  await expect(picker(page)).toHaveValue('Pod shop/solo');
  await button(page, 'Undo').click();
  await expect(picker(page)).toHaveValue('new');
  await expect(editorIn(page)).toContainText('name: solo');
  await expect(button(page, 'Undo')).toBeDisabled();
});

test('a draft belongs to one scenario, outlives its tab, and keeps newer steps', async ({ page, context }) => {
  const untitled = (run) => ({ format: 1, steps: [{ at: '0s', run }], duration: '5s' });
  await openScenario(page, untitled('echo first'), '5s');
  await button(page, 'Scenario text').click();
  await editorIn(page, 'Scenario').press('Control+End');
  await page.keyboard.type('about: Typed');
  await openScenario(page, untitled('echo second'));
  await button(page, 'Scenario text').click();
  await expect(editorIn(page, 'Scenario')).toContainText('echo second');
  await page.close();

  const next = await context.newPage();
  await next.goto('./');
  await button(next, 'Go back to it').click();
  await expect(next).toHaveTitle(/Untitled/);
  await button(next, 'Power off node-1').click();
  await button(next, 'Scenario text').click();
  await button(next.getByRole('dialog'), 'Apply').click();
  await expect(next.getByRole('main')).toContainText('Typed');
  await expect((await openDrawer(next, 'Steps')).getByRole('listitem')).toContainText(['echo first', 'power-off']);
  // A toast's Undo goes when another change comes.
  await expect(button(messages(next), 'Undo')).toBeVisible();
  await next.getByRole('combobox', { name: 'Kubernetes release' }).selectOption('1.30');
  await expect(button(messages(next), 'Undo')).toBeHidden({ timeout: 5000 });
});

test('a script gives way to a newcomer and says so, beside the charts', async ({ page }) => {
  await openEntry(page, 'welcome', '8s');
  await control(page, 'Image', 'web:7');
  await expect(messages(page)).toContainText('would overwrite your change');
  const [toasts, chart] = await Promise.all(
    [messages(page), page.getByRole('region', { name: 'Pod lifecycles' })].map((part) => part.boundingBox()),
  );
  expect(toasts.x + toasts.width).toBeLessThanOrEqual(chart.x);
  await goTo(page, '30s');
  await expect(editorIn(page)).toContainText('web:7');
  await button(messages(page), 'Keep the step').click();
  await expect(editorIn(page)).toContainText('web:2');
});
