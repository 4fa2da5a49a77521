// @module-tag stress
import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { IS_LONG_FORM } from '../support/fuzzing.ts';
import {
  LOWERED_PROFILE,
  rateCases,
  SITE_FILES,
  Site,
  STATED_LIMITS,
  sizeCases,
  statedLimit,
} from '../support/limits/index.ts';
import { Sandbox } from '../support/sandbox.ts';

const ONE_ARGUMENT = 'The length of a text or list';

const sandbox = new Sandbox();
const readDocument = (file) => readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8');

function openSite(args) {
  return Site.open(sandbox.repository(SITE_FILES), sandbox.folder(), (given, options) =>
    sandbox.start([...given, ...args], options),
  );
}

async function checkLimit(site, name, limitCase) {
  const { code, amount, value } = statedLimit(name);
  const { prepare, isOnlyRefused, loweredTo, slack = 0 } = limitCase;
  const limit = loweredTo ?? value;
  if (!isOnlyRefused) {
    await (await prepare(site, limit))();
    await site.tidy();
  }
  const attempt = await prepare(site, limit + slack + 1);
  const failure = await attempt().catch((error) => error);
  await site.tidy();
  expect(failure).toMatchObject({ code });
  if (isOnlyRefused) expect(failure.message).toMatch(new RegExp(`\\b(${limit}|${amount})\\b`));
}

it('has a case for each refusal that the page states, and for no other', () => {
  const refusals = STATED_LIMITS.filter(({ code }) => code).map(({ name }) => name);
  const tried = [ONE_ARGUMENT, ...Object.keys(sizeCases), ...Object.keys(rateCases)];
  expect(tried.sort()).toEqual(refusals.sort());
});

it("states each profile key's default", () => {
  const defaults = parse(readDocument('profiles/local.yaml'));
  const settable = STATED_LIMITS.filter(({ profileKey }) => profileKey);
  const defaultOf = (key) => key.split('.').reduce((section, name) => section[name], defaults);
  expect(settable.length).toBeGreaterThan(8);
  for (const { profileKey, value } of settable)
    expect(value, profileKey).toBe(defaultOf(profileKey));
});

describe('in a hub with a memory cap', () => {
  let site;
  beforeAll(async () => {
    site = await openSite([]);
  });

  it('refuses each text or list past what the tool reference allows, by its name, and no number', async () => {
    const bounded = /^\| `(\w+)`(?: \*)? \| (text |integer |)up to ([\d,]+)/gm;
    const tried = new Set();
    for (const section of readDocument('docs/tools.md').split('\n## ')) {
      const tool = section.split('\n', 1)[0];
      for (const [row, name, kind, digits] of section.matchAll(bounded)) {
        // Many tools share a field, such as `project`.
        if (tried.has(row) && !IS_LONG_FORM) continue;
        const size = Number(digits.replaceAll(',', '')) + 1;
        const item = name === 'tasks' ? { title: 'a' } : 'a';
        const values = { 'text ': () => 'a'.repeat(size), 'integer ': () => size };
        const given = values[kind]?.() ?? Array(size).fill(item);
        const reply = await site.call(tool, { [name]: given }).catch((error) => error);
        const isRefused =
          reply.code === statedLimit(ONE_ARGUMENT).code && reply.message.includes(name);
        expect(isRefused, `${tool} ${name}`).toBe(kind !== 'integer ');
        if (!reply.code) expect(reply.warnings.at(-1).message).toContain(`${name} was lowered`);
        tried.add(row);
      }
    }
    expect(tried.size).toBeGreaterThan(50);
  });

  const cases = Object.entries(sizeCases).filter(([, { isLarge }]) => IS_LONG_FORM || !isLarge);
  it.for(cases)('holds the limit: %s', ([name, limitCase]) => checkLimit(site, name, limitCase));

  it('has lost no thread, and stops cleanly', async () => {
    expect(site.hub.stderr).not.toMatch(/"level":(?:50|"error")/);
    expect(await site.hub.stop()).toBe(0);
  });
});

describe('in a hub with a memory cap and lower limits', () => {
  let site;
  beforeAll(async () => {
    site = await openSite(sandbox.profile(LOWERED_PROFILE));
  });

  it.for(Object.entries(rateCases))('holds the limit: %s', ([name, limitCase]) =>
    checkLimit(site, name, limitCase),
  );
});
