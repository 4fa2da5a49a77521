/** What a person does in the dashboard, and what must hold on every page that they see. */
import axe from 'axe-core';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { expect } from 'vitest';
import type { HubProcess } from '../support/hub-process.ts';
import { newPage } from './chromium.ts';

export const MARKUP = '<img src=x onerror=alert(1)></script>';

const VIEWS = [
  { colorScheme: 'light', width: 1200 },
  { colorScheme: 'dark', width: 360 },
] as const;
const FOR_AGENTS =
  /workplan_|run_execute|runtime_access|time_limit_ms|filter_path|mode=|the person/;

export async function linkOf(hub: HubProcess): Promise<string> {
  return (await hub.run(['open', '--print'])).stdout.trim();
}

export async function openDashboard(
  hub: HubProcess,
  address?: string,
  options?: BrowserContextOptions,
): Promise<Page> {
  const page = await newPage(hub.url, options);
  await page.goto(await linkOf(hub));
  const overview = page.getByRole('heading', { name: 'Overview' });
  await overview.waitFor();
  await counts(page, 'h1:focus', 1);
  if (!address) return page;
  await page.goto(new URL(`/#/${address}`, hub.url).href);
  // The overview has some of the same cards, in other places.
  await overview.waitFor({ state: 'detached' });
  await counts(page, 'main :focus', 1);
  return page;
}

export function goTo(page: Page, name: string): Promise<void> {
  return page.getByRole('navigation').getByRole('link', { name }).click();
}

export function press(page: Page, name: string): Promise<void> {
  return page.getByRole('button', { name, exact: true }).click();
}

export function follow(page: Page, name: string | RegExp): Promise<void> {
  return page.getByRole('link', { name }).first().click();
}

export function textsOf(page: Page, selector: string): Promise<string[]> {
  return page.locator(selector).allTextContents();
}

export function shows(page: Page, selector: string, text: string): Promise<void> {
  return expect.poll(() => textsOf(page, selector).then(String)).toContain(text);
}

export function counts(page: Page, selector: string, count: number): Promise<void> {
  return expect.poll(() => page.locator(selector).count()).toBe(count);
}

/**
 * In the light on a desktop, and in the dark on a phone: axe finds nothing, nothing spills, no text
 * became markup, and no message is an agent's. With SCREENSHOTS set to a folder, it saves both views.
 */
export async function expectSound(page: Page, name: string): Promise<void> {
  await counts(page, '.loading', 0);
  await page.evaluate(`window.axe ?? (0, () => { ${axe.source} }).call(window)`);
  const viewport = page.viewportSize() ?? { width: 1200, height: 860 };
  for (const { colorScheme, width } of VIEWS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ ...viewport, width });
    const { violations } = await page.evaluate<axe.AxeResults>(
      'axe.run({ resultTypes: ["violations"] })',
    );
    const found = violations.map(
      ({ id, nodes: [first] }) => `${id}: ${first?.html} ${first?.failureSummary}`,
    );
    const folder = process.env.SCREENSHOTS;
    if (folder)
      await page.screenshot({ path: `${folder}/${name}-${colorScheme}.png`, fullPage: true });
    expect(found, `${name}, ${colorScheme}`).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(width);
  }
  await page.emulateMedia({ colorScheme: null });
  await page.setViewportSize(viewport);
  expect(await page.locator('main img:not(.sign-in img)').count()).toBe(0);
  expect(String(await textsOf(page, '.notice, .verdict, .check'))).not.toMatch(FOR_AGENTS);
}
