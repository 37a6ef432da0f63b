import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type Browser, chromium, type Locator, type Page } from '@playwright/test';
import { findBrowser } from '../../e2e/browser.mjs';
import type { Scenario } from '../scenario/format.ts';
import { toFragment } from '../scenario/to-link.ts';
import type { Row } from './measure.ts';

const PAGE_TIMEOUT = 15 * 60_000;

/** Serves the built dashboard, and gives a measurement a page that is at its address. */
export async function inBrowser(measure: (page: Page, site: string) => Promise<Row[]>): Promise<Row[]> {
  const server = spawn(process.execPath, ['dist/cli/kubesim.cjs', '--port', '0']);
  let browser: Browser | undefined;
  try {
    const site = /http:\S+/.exec(String(await once(server.stdout, 'data')))?.[0] ?? '';
    browser = await chromium.launch({ executablePath: findBrowser(), args: ['--disable-gpu'] });
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(PAGE_TIMEOUT);
    return await measure(page, site);
  } finally {
    await browser?.close();
    server.kill();
  }
}

export const button = (page: Page, name: string): Locator => page.getByRole('button', { name, exact: true });

export async function open(page: Page, site: string, scenario: Scenario): Promise<void> {
  await page.goto(`${site}#${toFragment({ scenario, time: 0 })}`);
  await page.getByRole('img', { name: /^Pod lifecycles/ }).waitFor();
}

export async function playFastest(page: Page): Promise<void> {
  await page.getByRole('combobox', { name: 'Speed' }).selectOption('Infinity');
}

/** By the clock's attribute, and seldom, so that looking costs the page next to nothing. */
export async function reach(page: Page, time: number): Promise<void> {
  while (Number(await page.evaluate(() => document.querySelector('[role=timer]')?.getAttribute('data-time'))) < time) {
    await page.waitForTimeout(50);
  }
}

/** How long the page's main thread works meanwhile, in milliseconds: for each task, and for all the tasks of each frame. */
export async function mainThreadWork(
  page: Page,
  work: () => Promise<unknown>,
): Promise<{ tasks: number[]; frames: number[] }> {
  const browser = page.context().browser();
  await browser?.startTracing(page, { categories: ['disabled-by-default-devtools.timeline', '__metadata'] });
  await work();
  const trace: { traceEvents: TraceEvent[] } = JSON.parse(String(await browser?.stopTracing()));
  const threads = new Set(
    trace.traceEvents.filter(({ args }) => args?.name === 'CrRendererMain').map(({ tid }) => tid),
  );
  const tasks: number[] = [];
  const frames: number[] = [];
  let sinceFrame = 0;
  // A task begins before the commit that ends its frame.
  for (const { name, dur } of trace.traceEvents.filter(({ tid }) => threads.has(tid)).toSorted((a, b) => a.ts - b.ts)) {
    if (name === 'RunTask' && dur !== undefined) {
      tasks.push(dur / 1000);
      sinceFrame += dur / 1000;
    } else if (name === 'Commit') {
      frames.push(sinceFrame);
      sinceFrame = 0;
    }
  }
  return { tasks, frames };
}

interface TraceEvent {
  name: string;
  tid: number;
  ts: number;
  dur?: number;
  args?: { name?: string };
}
