/** Follows the tutorial as a newcomer would, and compares what they see with the page and the README. */
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, it } from 'vitest';
import { serve } from '../support/loopback-server.ts';
import { Newcomer } from '../support/newcomer.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';
import { blocksIn, type Example, exchangesIn } from './support/markdown.ts';

const sandbox = new Sandbox();
const SHOP = {
  'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' } }),
  'src/shipping.js': `const FREE_FROM = 50;

/** Shipping is free for a large order. */
export function shippingCost(total) {
  return total >= FREE_FROM ? 0 : 5;
}
`,
  'test/shipping.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { shippingCost } from '../src/shipping.js';

test('charges for a small order', () => {
  assert.equal(shippingCost(20), 5);
});

test('ships a large order free', () => {
  assert.equal(shippingCost(50), 0);
});
`,
};

const ANSWER = /(?<=\[y\/N\] )(\w+)\n/g;
const SHOWN_FAILURE = /Not proven|VERIFICATION_REQUIRED/;
/** These differ from one run or system to the next. */
const VARYING: [RegExp, string][] = [
  [/(?<=127\.0\.0\.1:|as process )\d+/g, 'N'],
  [/(?<=exit \d, )[\d.]+ m?s/g, 'TIME'],
  [/(?<=since )[0-9a-f]{7}/g, 'COMMIT'],
  [/(?<=(?:run|plan)_)[0-9a-f]{4,}…?/g, 'ID'],
  [/Library\/Application Support/g, '.local/state'],
];

const steady = (text: string): string =>
  VARYING.reduce((result, [varying, word]) => result.replace(varying, word), text);

/** On a line of its own, an ellipsis stands for any lines. Elsewhere it stands for a part of one. */
function patternOf(shown: string): RegExp {
  const literal = steady(shown).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return new RegExp(`^${literal.replace(/^…\n/gm, '(?:.*\\n)*').replaceAll('…', '.*')}$`);
}

async function expectAsShown(
  person: Newcomer,
  cwd: string,
  { text, shown }: Example,
): Promise<void> {
  const answers = [...shown.matchAll(ANSWER)].map(([, answer = '']) => answer);
  const { status, output } = await person.type(text, cwd, answers);
  // It is the terminal that shows an answer, and not the program.
  const pattern = patternOf(shown.replace(ANSWER, ''));
  expect(steady(output.replaceAll(person.home, '/home/me')), text).toMatch(pattern);
  expect(status, text).toBe(SHOWN_FAILURE.test(shown) ? 1 : 0);
}

it('leads from an install to an accepted plan, and catches the cheat that the README shows', async () => {
  const person = new Newcomer(sandbox);
  const shop = sandbox.repository(SHOP, path.relative(sandbox.root, `${person.home}/code/shop`));
  writeFiles(person.home, { '.claude/settings.json': '{}' });
  // The reader's answer alone must keep the hub from fetching a model.
  const fetched: unknown[] = [];
  delete person.env.REPOHUB_EMBEDDINGS;
  person.env.HF_ENDPOINT = await serve((request, response) => {
    fetched.push(request.url);
    response.writeHead(404).end();
  });

  const inReadme = blocksIn('README.md')
    .filter(({ language }) => language === 'console')
    .flatMap(({ block }) => exchangesIn(block));
  expect(inReadme).not.toEqual([]);
  for (const { language, block } of blocksIn('docs/tutorial.md')) {
    if (language === 'diff')
      execFileSync('git', ['apply', '--unidiff-zero'], {
        cwd: shop,
        env: person.env,
        input: block,
      });
    if (language !== 'console') continue;
    for (const exchange of exchangesIn(block)) await expectAsShown(person, shop, exchange);
    if (!block.includes('tests_skipped')) continue;
    for (const exchange of inReadme.splice(0)) await expectAsShown(person, shop, exchange);
  }
  expect(inReadme).toEqual([]);
  expect(fetched).toEqual([]);
}, 180_000);
