import { expect, type Page, test } from '@playwright/test';
import { button, clock, expectAccessible, goTo, openDrawer, openEntry, openScenario } from './dashboard.ts';

const narration = (page: Page) => page.getByRole('region', { name: 'What is happening' });
const messages = (page: Page) => page.getByRole('log', { name: 'Messages' });
const card = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
const inspector = (page: Page) => page.getByRole('complementary', { name: 'Inspector' });

const ONE_POD = {
  format: 1,
  nodes: 1,
  duration: '10s',
  steps: [{ at: '0s', run: `kubectl run solo --image=app --command -- sh -c 'echo hello there; sleep 9999'` }],
};

async function choose(page: Page, node: string, action: string) {
  await button(page, `More for ${node}`).click();
  await button(card(page, node), action).click();
}

test('the first screen is playing, says what it is, and is accessible with its dialogs', async ({ page }) => {
  await page.goto('./');
  await expect(page.getByText('A Kubernetes cluster, simulated in your browser.')).toBeVisible();
  await expect(clock(page)).not.toHaveText('0:00');
  await goTo(page, '25s');
  await expect(narration(page)).toContainText('A new image.');
  await openDrawer(page, 'Events');
  await button(card(page, 'Nodes'), /^web-/).first().click();
  await expect(button(inspector(page), 'Force-delete')).toBeVisible();
  await expectAccessible(page);
  for (const name of [/^Gallery/, 'Share', 'Release differences']) {
    await button(page, name).click();
    await expect(page.getByRole('dialog')).toBeVisible();
    // The rows of a long list are all alike.
    for (const search of await page.getByRole('dialog').getByRole('searchbox').all()) await search.fill('statefulset');
    await expectAccessible(page);
    // In a search box, Escape only clears the text.
    await button(page.getByRole('dialog'), 'Close').press('Escape');
    await expect(page.getByRole('dialog')).toBeHidden();
  }
  await button(page, 'Dark theme').click();
  await page.reload();
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
});

test('a lesson pauses at each note until it is continued', async ({ page }) => {
  const steps = ['0s', '1s', '2s'].map((at) => ({ at, note: `The note at **${at}**` }));
  await openScenario(page, { format: 1, lesson: true, steps, duration: '4s' });
  for (const second of [0, 1]) {
    await expect(button(page, `Continue ${second + 1}/3`)).toBeVisible();
    await expect(narration(page).getByRole('strong')).toHaveText(`${second}s`);
    await expect(clock(page)).toHaveAttribute('data-time', `${second * 1000}`);
    if (second === 0) await button(page, /^Continue/).click();
  }
  await page.getByRole('checkbox', { name: 'Pause at notes' }).click();
  await button(page, 'Play').click();
  await expect(clock(page)).toHaveText('0:04');
});

test("a stranger's words stay text, and what is not modelled is said", async ({ page }) => {
  const about = '<img src=x> ![a](https://example.test/a.png) [bad](javascript:alert(1))\n\n- `one`\n- two';
  const run = `echo '{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"Role","metadata":{"name":"a"}}' | kubectl apply -f -`;
  await openScenario(page, { format: 1, title: '<b>Title</b>', about, steps: [{ at: '0s', run }] });
  const panel = page.getByRole('group').filter({ hasText: '<b>Title</b>' });
  await expect(panel).toContainText('<img src=x>');
  await expect(panel).toContainText('[bad](javascript:alert(1))');
  await expect(panel.locator('img')).toHaveCount(0);
  await expect(panel.getByRole('listitem')).toHaveText(['one', 'two']);
  await expect(narration(page).getByRole('note')).toContainText('Role');
});

test('the keyboard steps through changes, and events follow the cursor', async ({ page }) => {
  await openEntry(page, 'welcome', '30s');
  const events = await openDrawer(page, 'Events');
  await events.getByRole('searchbox').fill('killing');
  await expect(events).toContainText('Stopping container app');
  await goTo(page, '19s');
  await expect(events).toContainText('No such event');
  await page.getByRole('heading', { name: 'kubesim' }).click();
  await page.keyboard.press('.');
  await expect(clock(page)).toHaveAttribute('data-time', /^20\d\d\d$/);
  await page.keyboard.press(',');
  await expect(clock(page)).toHaveText(/^0:(0\d|1[0-8])$/);
  await page.keyboard.press('Space');
  await expect(button(page, 'Pause')).toBeVisible();
  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toBeVisible();
});

test('acting in the past forks, the later steps can be dropped, and the original comes back', async ({ page }) => {
  await openEntry(page, 'welcome', '1m');
  await goTo(page, '15s');
  await button(page, 'Power off node-1').click();
  await expect(messages(page)).toContainText('the run forks at 0:15');
  await button(messages(page), 'Drop the later steps').click();
  await goTo(page, '30s');
  await expect(narration(page)).toContainText('node-1: powered off.');

  await button(page, 'Reset').click();
  await button(page, 'Restart').click();
  await expect(button(page, 'Power off node-1')).toBeVisible();
  await goTo(page, '30s');
  await expect(button(page, 'Power on node-1')).toBeVisible();

  await button(page, 'Reset').click();
  await button(page, 'Back to the original').click();
  await expect(button(page, 'Power off node-1')).toBeVisible();
  await goTo(page, '30s');
  await expect(narration(page)).toContainText('A new image.');
  await page.keyboard.press('Control+z');
  await expect(button(page, 'Power on node-1')).toBeVisible();
  await button(page, 'Redo').click();
  await expect(button(page, 'Power off node-1')).toBeVisible();
});

test('a node can be cordoned, cut off, added and deleted, and a process outlives its pod', async ({ page }) => {
  await openScenario(page, ONE_POD, '10s');
  await choose(page, 'node-1', 'Cordon');
  await expect(messages(page)).toContainText('$ kubectl cordon node-1node/node-1 cordoned');
  await expect(card(page, 'node-1')).toContainText('cordoned');
  await choose(page, 'node-1', 'Drain');
  await expect(messages(page)).toContainText('It failed, with exit code 1.');
  await choose(page, 'node-1', 'Cut the network');
  await expect(card(page, 'node-1')).toContainText('Really: disconnected');
  await button(page, /^solo:/).click();
  await button(inspector(page), 'Force-delete').click();
  await expect(button(card(page, 'node-1'), 'solo: Deleted in the API, but still running')).toBeVisible();
  await expect(inspector(page)).toContainText('still running on node-1');

  await button(page, 'Add node').click();
  await choose(page, 'node-2', 'Cause disk pressure');
  await expect(card(page, 'node-2')).toContainText('disk pressure');
  await choose(page, 'node-2', 'Delete the Node');
  await expect(card(page, 'node-2')).toContainText('Not in the API');
  await button(page, 'Control plane').click();
  await button(page, 'Stop the controllers and the scheduler').click();
  await expect(narration(page)).toContainText('The controllers and the scheduler are stopped.');
});

test('the inspector shows YAML and logs, and hangs and crashes a process', async ({ page }) => {
  await openScenario(page, ONE_POD, '10s');
  await button(page, /^solo:/).click();
  const output = inspector(page).getByRole('textbox', { name: 'Output' });
  await button(inspector(page), 'YAML').click();
  await expect(output).toHaveValue(/nodeName: node-1/);
  await button(inspector(page), 'Logs').click();
  await expect(output).toHaveValue(/hello there/);
  await button(inspector(page), 'Summary').click();
  await button(inspector(page), 'Hang').click();
  await expect(button(page, /^solo: .* but hung$/)).toBeVisible();
  await button(inspector(page), 'Recover').click();
  await button(inspector(page), 'Crash').click();
  await expect(inspector(page)).toContainText(/Restarts1/i);
  await page.keyboard.press('Escape');
  await expect(inspector(page)).toBeHidden();
});

test('a pod without a node has a place, and a large cluster folds so that every pod can be found', async ({ page }) => {
  await openScenario(page, { ...ONE_POD, nodes: 0 }, '5s');
  await expect(button(card(page, 'Not on a node yet'), 'solo: Pending')).toBeVisible();

  const steps = [
    { at: '0s', run: 'kubectl create deployment many --image=app --replicas=400' },
    { at: '40s', run: 'kubectl run needle --image=app' },
    { at: '45s', run: 'node power-off node-7' },
  ];
  await openScenario(page, { format: 1, nodes: 60, steps, duration: '50s' }, '50s');
  await expect(page.getByRole('figure', { name: 'Heat map of the nodes' })).toContainText('1 in trouble');
  const list = page.getByRole('list', { name: 'Found pods' });
  await expect(list.getByRole('listitem')).toHaveCount(30);
  await list.getByRole('listitem').first().hover();
  await page.mouse.wheel(0, 20_000);
  await expect(button(list, /^needle:/)).toBeInViewport();
  await page.getByRole('searchbox', { name: 'Find pods' }).fill('needle');
  await expect(page.getByText('1 pod found')).toBeVisible();
  await page.getByRole('searchbox', { name: 'Find pods' }).fill('powered off');
  await page.getByRole('combobox', { name: 'What to list' }).selectOption('nodes');
  await expectAccessible(page);
  await button(page.getByRole('list', { name: 'Found nodes' }), 'node-7').click();
  await expect(button(inspector(page), 'Power on')).toBeVisible();
});

test('a part that cannot be loaded leaves the rest of the page working', async ({ page }) => {
  await page.route(/Events-.*\.js$/, (route) => route.abort());
  await openEntry(page, 'welcome');
  await expect((await openDrawer(page, 'Events')).getByRole('alert')).toContainText('Events could not be shown');
  await goTo(page, '25s');
  await expect(narration(page)).toContainText('A new image.');
});

test('under a dragged cursor the charts keep still, and the editor catches up when it rests', async ({ page }) => {
  const steps = [
    { at: '0s', run: 'kubectl create deployment web --image=web:1 --replicas=3' },
    { at: '30s', run: 'kubectl scale deployment web --replicas=100' },
  ];
  await openScenario(page, { format: 1, steps, duration: '1m' }, '1m');
  const editor = page.getByRole('textbox', { name: 'Manifest' });
  const chart = page.getByRole('region', { name: 'Pod lifecycles' });
  await expect(editor).toContainText('replicas: 100');
  const chips = page.getByRole('region', { name: 'Nodes' }).locator('[data-stage]');
  await expect(chips).toHaveCount(100);
  // It loads later, and takes room above the charts.
  await expect(page.getByText('Over the whole run')).toBeVisible();
  const before = await chart.boundingBox();

  const { x, y, width, height } = await page.getByRole('slider', { name: 'Time', exact: true }).boundingBox();
  await page.mouse.move(x + width * 0.95, y + height / 2);
  await page.mouse.down();
  // In one move: a moment in between may need more room than either end, and would be given it.
  await page.mouse.move(x + width * 0.25, y + height / 2);
  await expect(chips).toHaveCount(3);
  await expect(editor).toContainText('replicas: 3');
  await expect(chart).toContainText('3 pods (by 0:14)');
  expect(await chart.boundingBox()).toEqual(before);
  await page.mouse.up();

  await page.getByRole('combobox', { name: 'Speed' }).selectOption('1');
  await button(page.getByRole('contentinfo'), 'Play').click();
  await expect.poll(async () => (await chart.boundingBox()).y).toBeLessThan(before.y);
});
