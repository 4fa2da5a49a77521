import { execFileSync } from 'node:child_process';
import { type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';

const executablePath =
  process.env.CHROMIUM ||
  execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();

// Playwright leaves Chromium's sandbox off unless asked, and root cannot have it.
const browser = await chromium.launch({
  executablePath,
  chromiumSandbox: process.getuid?.() !== 0,
  args: ['--disable-gpu', '--disable-quic'],
});
afterAll(() => browser.close());

/** A page in a browser that has been nowhere. The test fails if the hub's pages throw, break their policy or ask another host. */
export async function newPage(hubUrl: string, options: BrowserContextOptions = {}): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 1200, height: 860 }, ...options });
  const page = await context.newPage();
  const faults: string[] = [];
  const fault = (text: string): void => {
    if (page.url().startsWith(new URL(hubUrl).origin)) faults.push(text);
  };
  page.on('pageerror', (error) => fault(error.message));
  page.on(
    'console',
    (message) => /Content Security Policy|Trusted/.test(message.text()) && fault(message.text()),
  );
  await context.route(
    ({ hostname }) => hostname !== '127.0.0.1',
    (route) => {
      fault(route.request().url());
      return route.abort();
    },
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return page;
}
