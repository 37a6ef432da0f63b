import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, type Page, test } from '@playwright/test';
import sirv from 'sirv';
import { BUILT, button, clock, goTo, kubesim, openEntry, openScenario, shareLink } from './dashboard.ts';

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

const digestOn = (page: Page) => page.getByRole('status', { name: 'Digest' });

const runOf = (link: string) => JSON.parse(kubesim(['run', link, '--json']));

async function copied(page: Page, name: string) {
  await button(page, name).click();
  await expect(page.getByRole('status').filter({ hasText: 'Copied' })).toHaveCount(1);
  return page.evaluate(() => navigator.clipboard.readText());
}

test('an edit and a power cut replay in another browser, and on the command line', async ({ page, browser }) => {
  await openEntry(page, 'welcome', '1m');
  await page
    .getByRole('region', { name: 'Workload' })
    .getByRole('textbox')
    .and(page.locator('div'))
    .getByText('replicas')
    .click();
  for (const key of ['End', 'Backspace', '6', 'Control+Enter']) await page.keyboard.press(key);
  await expect(page.getByText('3 nodes, 6 pods')).toBeVisible();
  await button(page, 'Power off node-2').click();
  await page.getByRole('combobox', { name: 'Speed' }).selectOption('Fastest');
  await expect(button(page, 'Play')).toBeVisible();
  const link = await shareLink(page);
  await expect(page.getByRole('dialog')).toContainText('This link points at localhost');
  const digest = runOf(link).digest;
  await expect(digestOn(page)).toHaveText(digest);
  const end = await clock(page).textContent();

  const other = await (await browser.newContext()).newPage();
  await other.goto(link);
  await expect(button(other, 'Pause')).toBeVisible();
  await other.getByRole('combobox', { name: 'Speed' }).selectOption('Fastest');
  await expect(clock(other)).toHaveText(end ?? '');
  await expect(other.getByRole('region', { name: 'node-2' })).toContainText('NotReady');
  await expect(other.getByText('another outcome')).toBeHidden();
  await shareLink(other);
  await expect(digestOn(other)).toHaveText(digest);
  await other.context().close();
});

test('a link can start at the moment on screen, and is embedded without touching saved work', async ({ page }) => {
  await openEntry(page, 'reports/96090', '3m');
  const link = await shareLink(page);
  await page.getByRole('checkbox', { name: 'Start at 3:00' }).check();
  await expect(page.getByRole('textbox', { name: 'Link' })).not.toHaveValue(link);
  const [, source] = /src="(.*?)"/.exec(await copied(page, 'Copy embed code')) ?? [];
  await page.goto(source);
  await expect(page.getByRole('link', { name: 'Open in kubesim' })).toBeVisible();
  await expect(clock(page)).toHaveText(/^[3-7]:/);
  const stored = () => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  const before = await stored();
  await button(page, /^Power on/).click();
  await expect(button(page, 'Undo').last()).toBeEnabled();
  await page.reload();
  expect(await stored()).toBe(before);
});

test('Secrets are blanked in the link, the report and the digest, unless they are asked for', async ({ page }) => {
  const steps = [
    { at: '0s', run: 'kubectl create secret generic login --from-literal=password=hunter2' },
    { at: '1s', run: `kubectl get secret login -o jsonpath='{.data.password}'` },
  ];
  await openScenario(page, { format: 1, steps, duration: '5s' }, '5s');
  const link = await shareLink(page);
  expect(JSON.stringify(runOf(link).scenario)).not.toContain('hunter2');
  await expect(digestOn(page)).toHaveText(runOf(link).digest);
  const report = await copied(page, 'Copy as Markdown');
  expect(report).toContain('secret/login created');
  expect(report).not.toMatch(/hunter2|aHVudGVyMg/);
  await page.getByRole('checkbox', { name: 'Keep the values of Secrets' }).check();
  await expect(page.getByRole('textbox', { name: 'Link' })).not.toHaveValue(link);
  expect(JSON.stringify(runOf(await copied(page, 'Copy link')).scenario)).toContain('hunter2');
});

test('no link is made while a value of a Secret would be left in it', async ({ page }) => {
  const run = 'A=hunter; kubectl create secret generic login --from-literal=password=${A}22';
  const scenario = { format: 1, steps: [{ at: '1s', run }], duration: '5s' };
  await openScenario(page, scenario, '5s');
  await button(page, 'Share').click();
  const [dialog, link] = [page.getByRole('dialog'), page.getByRole('textbox', { name: 'Link' })];
  const keep = page.getByRole('checkbox', { name: 'Keep the values of Secrets' });
  await expect(dialog.getByRole('alert')).toContainText('Step 1 (at 1s) builds the value of "password"');
  await keep.check();
  await expect(link).toHaveValue(/#s1\./);
  await keep.uncheck();
  await expect(link).toHaveValue('');
  await expect(dialog).not.toContainText('are blanked');
  for (const name of ['Copy link', 'Copy as Markdown', 'Copy embed code', 'Download the file'])
    await expect(button(page, name)).toBeDisabled();
  const input = JSON.stringify(scenario);
  const refusal = spawnSync(process.execPath, [`${BUILT}/cli/kubesim.cjs`, 'link', '-'], { input, encoding: 'utf8' });
  expect(refusal).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('Step 1 (at 1s)') });
});

test('a link that is too long says so, and the file is offered', async ({ page }) => {
  const noise = (length: number) => createHash('shake256', { outputLength: length }).digest('base64');
  for (const [length, warning] of [
    [3000, 'longer than many chats allow'],
    [60_000, 'too long for a GitHub comment'],
  ] as const) {
    await openScenario(page, { format: 1, files: { noise: noise(length) } });
    await shareLink(page);
    await expect(page.getByRole('dialog')).toContainText(warning);
  }
  const download = page.waitForEvent('download');
  await button(page, 'Download the file').click();
  expect(readFileSync(await (await download).path(), 'utf8')).toContain(noise(60_000));
});

test('a damaged or newer link runs nothing, and one with another outcome says so', async ({ page }) => {
  // A scenario titled "Whole", with a digest that no run has.
  const fragment =
    's1.RYyxCsAgEEP_JXMRXf2RzmKvKlQP9DqJ_15v6pTkkWRiRGqhF4afuLnXIPDugBR5CB5n5q1LQd3ZHuBXIqufP7tKorGHYMnUtU4tlaYH1jhjsT4.8572368f';
  await page.goto(`./#${fragment.slice(0, -12)}`);
  await expect(page.getByRole('alert')).toContainText('cut off or damaged');
  await expect(page.getByRole('main')).toContainText('Nothing is running');
  await page.goto(`./#${fragment.replace('s1', 's2')}`);
  await expect(page.getByRole('alert')).toContainText('Use a newer kubesim');
  await page.goto(`./#${fragment}).%20`);
  await expect(page).toHaveTitle('Whole · kubesim');
  await expect(page.getByRole('alert')).toBeHidden();
  await expect(page.getByRole('note')).toContainText('another outcome');
});

test('a file is opened by the picker or by dropping it, and a bad one leaves the run as it was', async ({ page }) => {
  await openEntry(page, 'welcome');
  await button(page, /^Gallery/).click();
  const chooser = page.waitForEvent('filechooser');
  await button(page, 'Open a file').click();
  const manifest =
    '\ufeffapiVersion: v1\r\nkind: Pod\r\nmetadata: {name: picked}\r\nspec: {containers: [{name: a, image: a}]}\r\n';
  await (await chooser).setFiles({ name: 'pod.yaml', mimeType: 'text/yaml', buffer: Buffer.from(manifest, 'utf16le') });
  await expect(button(page, /^picked:/)).toBeVisible();

  async function drop(name: string, text: string) {
    const dataTransfer = await page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([file.text], file.name));
        return transfer;
      },
      { name, text },
    );
    await page.getByRole('banner').dispatchEvent('drop', { dataTransfer });
  }
  await drop('bad.yaml', 'format: 1\nstepz: []');
  await expect(page.getByRole('alert')).toContainText('bad.yaml, line 2');
  await expect(button(page, /^picked:/)).toBeVisible();
  await drop('good.yaml', 'format: 1\ntitle: Dropped');
  await expect(page).toHaveTitle('Dropped · kubesim');

  await button(page, /^Gallery/).click();
  const download = page.waitForEvent('download');
  await button(page, 'Download this scenario').click();
  expect((await download).suggestedFilename()).toBe('dropped.yaml');
  expect(readFileSync(await (await download).path(), 'utf8')).toContain('title: Dropped');
});

test('it works under a base path, asks for nothing outside it, and forbids inline scripts', async ({ page }) => {
  const files = sirv(`${BUILT}/web`);
  const server = createServer((request, response) => {
    request.url = request.url?.startsWith('/deep/er/') ? request.url.slice('/deep/er'.length) : '/outside';
    files(request, response);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const base = `http://127.0.0.1:${server.address().port}/deep/er/`;
  const faults: string[] = [];
  page.context().on('request', (request) => request.url().startsWith(base) || faults.push(request.url()));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', ({ message }) => faults.push(message));
  try {
    await page.goto(base);
    await button(page, /^Gallery/).click();
    await page.getByRole('link', { name: 'Replicas wait for minReadySeconds twice' }).click();
    await expect(page).toHaveTitle(/minReadySeconds/);
    await goTo(page, '2m');
    expect(await shareLink(page)).toContain(`${base}#s1.`);
    expect(faults).toEqual([]);
    await expect(page.addScriptTag({ content: 'document.title = "ran"' })).rejects.toThrow(/Content Security Policy/);
  } finally {
    server.close().closeAllConnections();
  }
});
