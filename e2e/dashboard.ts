// What the browser tests share: the ways in, the way through time, and the accessibility check.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Locator, type Page } from '@playwright/test';
import { parseDuration } from '../engine/kernel/duration.ts';

export const BUILT = process.env.KUBESIM_TEST_BUILD ?? fileURLToPath(new URL('../dist', import.meta.url));

/** What the built command line prints. */
export const kubesim = (args: string[], input = ''): string =>
  execFileSync(process.execPath, [`${BUILT}/cli/kubesim.cjs`, ...args], { input, encoding: 'utf8', maxBuffer: 1e9 });

export const clock = (page: Page): Locator => page.getByRole('timer', { name: 'Now' });

/** Opens a gallery entry, such as `reports/96090`. With a time such as `1m30s`, it is paused there. */
export async function openEntry(page: Page, entry: string, time?: string): Promise<void> {
  await visit(page, `#scenario=${entry}`, time);
}

/** Opens a scenario, given as text or as an object, by way of a link. With a time, it is paused there. */
export async function openScenario(page: Page, scenario: string | object, time?: string): Promise<void> {
  const link = kubesim(
    ['link', '-', '--keep-secrets'],
    typeof scenario === 'string' ? scenario : JSON.stringify(scenario),
  );
  await visit(page, new URL(link).hash, time);
}

async function visit(page: Page, address: string, time?: string): Promise<void> {
  await page.goto('about:blank');
  await page.goto(`./${address}`);
  await expect(page.getByRole('main')).not.toBeEmpty();
  if (time !== undefined) await goTo(page, time);
}

/** Pauses at a time within the scenario's duration. Going back leaves the run in its past, where acting forks it. */
export async function goTo(page: Page, time: string): Promise<void> {
  const wanted = String(parseDuration(time));
  const slider = page.getByRole('slider', { name: 'Time', exact: true });
  // A run that is playing may be passing that very moment, and then the slider sees no change.
  await expect(async () => {
    await slider.evaluate((input: HTMLInputElement, value) => {
      Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value')?.set?.call(input, value);
      input.dispatchEvent(new Event('input', { bubbles: true }));
    }, wanted);
    await expect(button(page.getByRole('contentinfo'), 'Play')).toBeVisible({ timeout: 5000 });
    await expect(slider).toHaveValue(wanted, { timeout: 5000 });
  }).toPass();
  await expect(clock(page)).toHaveAttribute('data-time', wanted);
  await expect(clock(page)).toHaveAttribute('aria-busy', 'false');
}

/** Opens one of the drawer's tabs, such as `Terminal`, and gives it. */
export async function openDrawer(page: Page, name: string): Promise<Locator> {
  const button = page.getByRole('navigation', { name: 'Drawer' }).getByRole('button', { name });
  if ((await button.getAttribute('aria-expanded')) !== 'true') await button.click();
  return page.getByRole('contentinfo').getByRole('region', { name, exact: true });
}

/** No serious or critical violation, in the light theme and in the dark: in the open dialog, or else in the whole page. */
export async function expectAccessible(page: Page): Promise<void> {
  const scope = (await page.locator('dialog[open]').count()) > 0 ? 'dialog[open]' : 'html';
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const { violations } = await new AxeBuilder({ page })
      .include(scope)
      .setLegacyMode()
      .options({ resultTypes: ['violations'] })
      .analyze();
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
    expect(serious, `in the ${colorScheme} theme`).toEqual([]);
  }
}

export const button = (scope: Page | Locator, name: string | RegExp): Locator =>
  scope.getByRole('button', { name, exact: true });

/** Opens the share dialog, and gives the link in it. */
export async function shareLink(page: Page): Promise<string> {
  await button(page, 'Share').click();
  const field = page.getByRole('textbox', { name: 'Link' });
  await expect(field).toHaveValue(/#s\d/);
  return field.inputValue();
}
