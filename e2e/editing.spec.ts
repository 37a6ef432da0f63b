import { expect, test } from '@playwright/test';
import { clock, expectAccessible, goTo, openDrawer, openEntry, openScenario } from './dashboard.ts';

const POD =
  'apiVersion: v1\nkind: Pod\nmetadata: {name: solo, namespace: shop}\nspec: {containers: [{name: a, image: nginx}]}';
const OLD_DEPLOYMENT = `apiVersion: extensions/v1beta1
kind: Deployment
metadata: {name: old}
spec: {template: {metadata: {labels: {app: old}}, spec: {containers: [{name: a, image: nginx}]}}}`;

/** CodeMirror, rather than the text box that stands in for it. */
const editorIn = (page, name = 'Manifest') => page.getByRole('textbox', { name, exact: true }).and(page.locator('div'));
const verdict = (page) => page.getByRole('status', { name: 'About the manifest' });
const picker = (page) => page.getByRole('combobox', { name: 'Workload', exact: true });

async function type(terminal, command) {
  await terminal.getByRole('textbox', { name: 'Command' }).fill(command);
  await terminal.getByRole('textbox', { name: 'Command' }).press('Enter');
  return terminal.getByRole('article', { name: command.split('\n')[0], exact: true }).last();
}

test('quick controls are commands, and the editor follows the object', async ({ page }) => {
  // After the scenario's own change of image, which would swap the image's controls in mid-use.
  await openEntry(page, 'welcome', '25s');
  const panel = page.getByRole('region', { name: 'Workload' });
  await panel.getByLabel('Replicas').fill('6');
  await expect(panel).toContainText('kubectl scale deployment/web --replicas=6');
  await panel.getByLabel('Replicas').press('Enter');
  await expect(editorIn(page)).toContainText('replicas: 6');
  await panel.getByLabel('Strategy').selectOption('Recreate');
  await expect(panel.getByLabel('Max surge')).toBeHidden();
  await panel.getByLabel('minReadySeconds').fill('-1');
  await panel.getByLabel('minReadySeconds').press('Enter');
  await expect(page.getByRole('log', { name: 'Messages' })).toContainText('must be greater than or equal to 0');
  await expect(panel.getByLabel('minReadySeconds')).toHaveValue('5');
  await panel.getByRole('button', { name: 'Image behaviour' }).click();
  await expect(panel.getByLabel('Healthy after')).toHaveValue('4s');
  await panel.getByLabel('Stops after').fill('never');
  await panel.getByLabel('Stops after').press('Enter');
  await expect(page.getByRole('log', { name: 'Messages' })).toContainText('stopsAfter=never');
  await expectAccessible(page);
});

test('the editor completes, marks faults, keeps a draft and applies it', async ({ page }) => {
  await openEntry(page, 'welcome', '15s');
  const editor = editorIn(page);
  await editor.getByText('replicas').click();
  await page.keyboard.press('End');
  await page.keyboard.type('\nrevisionH');
  await page.getByRole('option', { name: /revisionHistoryLimit/ }).click();
  await page.keyboard.type('-3');
  await page.keyboard.press('Control+Enter');
  await expect(verdict(page)).toContainText(/Line 7:.*spec.revisionHistoryLimit: Invalid value/);
  await expect(clock(page)).toHaveAttribute('data-time', '15000');
  await expectAccessible(page);
  await page.keyboard.press('Tab');
  await expect(editor).not.toBeFocused();

  await picker(page).selectOption('New / paste…');
  await picker(page).selectOption('Deployment web');
  await page.reload();
  await expect(editor).toContainText('revisionHistoryLimit: -3');
  await verdict(page).getByRole('button', { name: 'Line 7' }).click();
  for (const key of ['Backspace', 'Backspace', '3', 'Control+Enter']) await page.keyboard.press(key);
  await expect(verdict(page)).toContainText('deployment.apps/web configured');
  await expect(page.getByText('not applied')).toBeHidden();
  await expect(editor).toContainText('revisionHistoryLimit: 3');
});

test('a paste gets its namespace, its release, or is opened', async ({ page }) => {
  await openEntry(page, 'welcome', '15s');
  const paste = async (text) => {
    await picker(page).selectOption('New / paste…');
    await editorIn(page).fill(text);
  };
  await paste(POD);
  await expect(verdict(page)).toContainText('The namespace shop did not exist');
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(picker(page)).toHaveValue('Pod shop/solo');

  await paste(OLD_DEPLOYMENT);
  await page.getByRole('button', { name: 'Switch to 1.15' }).click();
  await expect(verdict(page)).toContainText('kubectl apply -f');
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(picker(page)).toHaveValue('Deployment default/old');

  await paste('format: 1\ntitle: A pasted scenario');
  await page.getByRole('button', { name: 'Open', exact: true }).click();
  await expect(page.getByRole('banner')).toContainText('A pasted scenario');
});

test('the terminal completes, recalls, streams and interrupts', async ({ page }) => {
  await openEntry(page, 'welcome', '15s');
  const terminal = await openDrawer(page, 'Terminal');
  const prompt = terminal.getByRole('textbox', { name: 'Command' });
  await prompt.fill('kubectl get deploy w');
  await prompt.press('Tab');
  await expect(prompt).toHaveValue('kubectl get deploy web ');

  const watch = await type(terminal, 'kubectl get pods -w');
  await terminal.getByRole('button', { name: 'New terminal' }).click();
  for (const line of ['kubectl apply -f - <<EOF', POD.replace(', namespace: shop', '')]) await type(terminal, line);
  await type(terminal, 'EOF');
  await expect(terminal).toContainText('pod/solo created');
  await terminal.getByRole('button', { name: 'Terminal 1' }).click();
  await expect(watch).toContainText(/solo +1\/1 +Running/);
  await prompt.press('Control+c');
  await expect(watch).toContainText('interrupted');
  await expect(await type(terminal, 'echo "<b>text</b>" | tr a-z A-Z')).toContainText('<B>TEXT</B>');
  await expectAccessible(page);

  await type(terminal, 'clear');
  await expect(terminal.getByRole('article')).toHaveCount(0);
  await prompt.press('ArrowUp');
  await expect(prompt).toHaveValue('clear');
  await type(terminal, 'kubectl edit node/node-2');
  await expect(editorIn(page)).toContainText('kind: Node');
  await expect(editorIn(page)).toBeFocused();
});

test('a reading command follows the cursor, and its output becomes an expectation', async ({ page }) => {
  await openEntry(page, 'welcome', '40s');
  const terminal = await openDrawer(page, 'Terminal');
  const answer = await type(terminal, 'kubectl get deployment web -o wide');
  await expect(answer).toContainText('web:2');
  await goTo(page, '10s');
  await expect(answer).toContainText('web:1');
  await expect(page.getByRole('button', { name: 'Undo' })).toBeDisabled();
  await answer.getByRole('button', { name: 'Expect this output' }).click();
  const scaled = await type(terminal, 'kubectl scale deployment web --replicas=5');
  await scaled.getByRole('button', { name: 'Expect this output' }).click();
  await expect(scaled).toContainText('Met');
  await expect(await openDrawer(page, 'Steps')).toContainText('3 expectations met');
});

test('steps are edited, moved, deleted and added, and a failure leads to its moment', async ({ page }) => {
  const steps = [
    { at: '1s', run: 'echo one' },
    { at: '5s', run: 'echo two', expect: 'three' },
  ];
  await openScenario(page, { format: 1, steps }, '20s');
  const drawer = await openDrawer(page, 'Steps');
  await drawer.getByRole('button', { name: 'At 0:05, it printed "two"' }).click();
  await expect(clock(page)).toHaveAttribute('data-time', '5000');

  await drawer.getByRole('button', { name: 'Edit step 2' }).click();
  await page.getByLabel('Until').fill('soon');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('"until" must be a duration');
  await expectAccessible(page);
  await page.getByLabel('Until').clear();
  await page.getByLabel('Expect', { exact: true }).fill('two');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(drawer).toContainText('1 expectation met');

  await drawer.getByRole('button', { name: 'Move step 2 up' }).click();
  await expect(drawer.getByRole('listitem')).toHaveText([/0:01echo two/, /0:05echo one/]);
  await drawer.getByRole('button', { name: 'Delete step 1' }).click();
  await drawer.getByRole('button', { name: 'Add a step' }).click();
  await page.getByLabel('Command').fill('false');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(drawer.getByRole('listitem')).toHaveText([/echo one/, /false.*exit code 1/]);
  await expectAccessible(page);
});

test('of thousands of steps, only those in view are drawn', async ({ page }) => {
  const steps = Array.from({ length: 5000 }, (_, i) => ({ at: `${i}ms`, run: `echo ${i}`, expect: `${i % 4990}` }));
  await openScenario(page, { format: 1, steps }, '10s');
  const drawer = await openDrawer(page, 'Steps');
  await drawer.getByRole('button', { name: '10 unmet' }).click();
  await expect(drawer.getByText('echo 4990')).toBeInViewport();
  expect(await drawer.getByRole('listitem').count()).toBeLessThan(40);
});

test('the scenario is edited as text, and a fault loses nothing', async ({ page }) => {
  await openEntry(page, 'welcome', '15s');
  await page.getByRole('button', { name: 'Scenario text' }).click();
  const editor = editorIn(page, 'Scenario');
  await expect(editor).toContainText('title: A rolling update');
  await editor.fill('format: 1\ntitle: Rewritten\nnodez: 2');
  await editor.press('Control+Enter');
  await expect(page.getByRole('dialog')).toContainText(/Line 3:.*Did you mean "nodes"/);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Close', exact: true }).click();
  await page.getByRole('button', { name: 'Scenario text' }).click();
  await expect(editor).toContainText('nodez');
  await editor.fill('format: 1\ntitle: Rewritten\nnodes: 2');
  await page.getByRole('dialog').getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByRole('banner')).toContainText('Rewritten');
  await expect(await openDrawer(page, 'Steps')).toContainText('0 steps');
});
