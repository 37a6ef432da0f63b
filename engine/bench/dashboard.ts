import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { ALL_RELEASES } from '../analysis/sweep/sweep.ts';
import { MINUTE } from '../kernel/task.ts';
import { button, mainThreadWork, open, playFastest, reach } from './browser.ts';
import { percentile, round, type Row, seconds, timed } from './measure.ts';
import { fleet, LARGEST } from './workloads.ts';

const ROLL = 'kubectl set image deployment --all app=web:2';

export async function firstLoad(page: Page, site: string): Promise<Row[]> {
  const requests: { path: string; at: number }[] = [];
  page
    .context()
    .on('request', (request) => requests.push({ path: new URL(request.url()).pathname, at: performance.now() }));
  // The worker cannot run without its script, so what is asked for while that is held back is all that the start needs.
  let started = Infinity;
  await page.context().route(/worker-.*\.js$/, async (route) => {
    await page.waitForTimeout(1500);
    started = performance.now();
    await route.continue();
  });
  await page.goto(site);
  await page.getByRole('img', { name: /^Pod lifecycles/ }).waitFor();
  const scripts = new Set(
    requests.filter(({ path, at }) => path.endsWith('.js') && at < started).map(({ path }) => path),
  );
  const size = [...scripts].reduce((sum, path) => sum + gzipSync(readFileSync(`dist/web${path}`)).length, 0) / 1000;
  return [
    {
      work: 'First load: gzipped script before a scenario runs',
      figure: `${round(size)} kB`,
      target: '390 kB',
      met: size <= 390,
    },
  ];
}

export async function sweep(page: Page, site: string): Promise<Row[]> {
  const load = await timed(async () => {
    await page.goto(`${site}#scenario=reports/101319`);
    await page.getByRole('img', { name: /^Pod lifecycles/ }).waitFor();
  });
  await button(page, 'Pause').click();
  const first = await timed(async () => {
    await button(page, 'Sweep').click();
    await page.getByRole('button', { name: /^1\.34: met on \d+ of [1-9]/ }).waitFor();
  });
  // A locator would look only twice a second by then.
  const isDone = () => document.querySelector('dialog output')?.textContent.startsWith('Done: ');
  const rest = await timed(() => page.waitForFunction(isDone, undefined, { polling: 20 }));
  const runs = (await page.getByText(/^Done: /).innerText()).replace('Done: ', '');
  const ratio = first.wall / load.wall;
  const figure = `${round(ratio)}× a page load (${seconds(first.wall)} against ${seconds(load.wall)}); ten seeds and the cause, ${runs}, in ${seconds(first.wall + rest.wall)}`;
  return [
    {
      work: `Sweep ${ALL_RELEASES.length} releases of a 5-minute scenario`,
      figure,
      target: 'about 1×',
      met: ratio < 1.5,
    },
  ];
}

export async function busyDashboard(page: Page, site: string): Promise<Row[]> {
  // One rollout after another, so that a fast machine is still busy when it is paused.
  const steps = [9, 26, 43].map((minute) => ({ at: `${minute}m`, run: `${ROLL}.${minute}` }));
  await open(page, site, fleet(10_000, { steps, duration: '1h' }));
  const pauses: number[] = [];
  await playFastest(page);
  await reach(page, 8 * MINUTE);
  const { tasks } = await mainThreadWork(page, () => reach(page, 15 * MINUTE));
  for (let i = 0; i < 10; i++) {
    pauses.push(await pause(page));
    await button(page, 'Play').click();
    await page.waitForTimeout(300);
  }
  await pause(page);
  const seeking = await mainThreadWork(page, () => drag(page, 0.25, 0.05, 30));
  const longest = Math.max(...pauses);
  return [
    tasksRow('10,000 pods changing: main-thread tasks', tasks),
    {
      work: '  pause answers, the slowest of ten',
      figure: `${round(longest)} ms`,
      target: '100 ms',
      met: longest <= 100,
    },
    tasksRow('  while dragging the cursor back', seeking.tasks),
  ];
}

/** Tasks under a millisecond are left out: there are so many that they would hide the rest. */
const tasksRow = (work: string, tasks: number[], target = 50): Row =>
  lengthsRow(
    work,
    tasks.filter((length) => length >= 1),
    target,
  );

function lengthsRow(work: string, lengths: number[], target: number): Row {
  const [median, high] = [percentile(lengths, 0.5), percentile(lengths, 0.99)];
  return {
    work,
    figure: `${round(high)} ms at the 99th percentile (median ${round(median)} ms)`,
    target: `${target} ms`,
    met: high <= target,
  };
}

/** Milliseconds from the click until the page shows that it has paused. */
function pause(page: Page): Promise<number> {
  return button(page, 'Pause').evaluate(async (element: HTMLElement) => {
    const start = performance.now();
    const changed = new Promise((resolve) =>
      new MutationObserver(resolve).observe(element, { attributeFilter: ['aria-label'] }),
    );
    element.click();
    await changed;
    return performance.now() - start;
  });
}

async function drag(page: Page, from: number, to: number, steps: number): Promise<void> {
  const {
    x = 0,
    y = 0,
    width = 0,
    height = 0,
  } = (await page.getByRole('slider', { name: 'Time', exact: true }).boundingBox()) ?? {};
  await page.mouse.move(x + width * from, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * to, y + height / 2, { steps });
  await page.mouse.up();
}

export async function scrubbing(page: Page, site: string): Promise<Row[]> {
  await open(
    page,
    site,
    fleet(100, { steps: [{ at: '4m', run: ROLL }], images: { web: { healthyAfter: '30s' } }, duration: '10m' }),
  );
  await playFastest(page);
  await reach(page, 10 * MINUTE);
  await drag(page, 0.98, 0.02, 30);
  const { tasks, frames } = await mainThreadWork(page, async () => {
    await drag(page, 0.02, 0.98, 150);
    await drag(page, 0.98, 0.02, 150);
  });
  return [
    lengthsRow('Dragging the cursor through 10 minutes of 100 pods: frames', frames, 16),
    tasksRow('  single tasks', tasks, 16),
  ];
}

export async function largestInBrowser(page: Page, site: string): Promise<Row[]> {
  // At 20 creates a second, with room to spare.
  const length = LARGEST * 52 + MINUTE;
  const { wall } = await timed(async () => {
    await open(page, site, fleet(LARGEST, { duration: `${length}ms` }));
    await playFastest(page);
    await reach(page, length);
  });
  const search = await timed(async () => {
    await page.getByRole('searchbox', { name: 'Find pods' }).fill(`app-${LARGEST / 100 - 1}-`);
    await page.getByText('100 pods found').waitFor();
  });
  const figure = `finishes in ${seconds(wall)}; a search answers in ${seconds(search.wall)}`;
  return [{ work: `${LARGEST} pods in Chromium`, figure, target: 'finishes', met: true }];
}
