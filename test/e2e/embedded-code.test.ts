import { beforeAll, expect, it } from 'vitest';
import { Code } from '../support/code.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();

const cell = (source, cell_type = 'code', outputs = []) => ({ cell_type, outputs, source });
const notebook = (language, cells, indent = 1) =>
  JSON.stringify({ cells, metadata: { kernelspec: { language } } }, null, indent);

const REPORT = notebook('python', [
  cell(['# Churn\n', 'We call smooth(x) here.'], 'markdown'),
  cell(['%matplotlib inline\n', '!pip install "a\n', 'files = !ls\n', 'from stats import mean']),
  cell(['%%bash\n', 'def hidden(): smooth']),
  cell(
    [
      'def smooth(series):\n',
      '    """Averages the caf\u00e9\'s weekly churn."""\n',
      '\n',
      '    return mean(series)',
    ],
    'code',
    [{ data: { 'image/png': 'A'.repeat(1_200_000), 'text/plain': ['smooth zebra'] } }],
  ),
  cell(['%%time\n', 'smooth([1])\n', '%timeit smooth([2])']),
]);
const lineOf = (text) => REPORT.split('\n').findIndex((line) => line.includes(text)) + 1;

const FILES = {
  'package.json': '{}',
  'src/lib/money.ts': 'export function format(cents: number) {}\nexport class Till { open() {} }',
  'src/Price.vue': `<template>
  <p :title="format(1)" class="format">format {{ till.open() }}</p>
  <i v-for="open in doors" @click="open">{{ { format: 1 } }}</i>
</template>
<script setup lang="ts">
import { format, Till } from '@/lib/money';
const till = new Till();
</script>`,
  'src/Page.vue': `<script lang="tsx">
import Price from './Price.vue';
export const row = () => <Price />;
export function footer() {}
</script>`,
  'src/components/shop/CartRow.vue': '<template><tr /></template>',
  'src/Global.vue': '<template>\n<shop-cart-row />\n<CartRow />\n<cart-rows />\n</template>',
  'src/Local.vue': `<template><cart-row /></template>
<script setup>import CartRow from './components/shop/CartRow.vue'</script>`,
  'src/main.ts': "import Price from './Price';\nimport { footer } from './Page.vue';\nfooter();",
  'src/Badge.svelte': `<script>
  import { format as show } from '$lib/money';
  const count = writable(0);
</script>
<b title="{show("a")} show" on:click={() => $count > 1}>show</b>`,
  'stats.py': 'def mean(series): pass',
  'report.ipynb': REPORT,
  'one-line.ipynb': notebook('python', [cell('import stats\ndef first():\n\tpass\nfirst()')], 0),
  'deno.ipynb': notebook('typescript', [cell(['function inDeno(a: number) {}'])]),
  'r.ipynb': notebook('R', [cell(['def = function(x) x'])]),
  'broken.ipynb': '{"cells": [{"cell_type": "code", "source": ["def cut(): pass',
};

let code: Code;
beforeAll(async () => {
  const hub = await sandbox.start();
  code = new Code(await hub.connect(), await hub.add(sandbox.folder(FILES)));
});

async function usesOf(symbol) {
  const { results } = await code.call('find', { symbol, kind: 'usages' });
  return results.map(({ path, line, basis }) => `${basis} ${path}:${line}`);
}

it("resolves the names in a template's expressions, and passes over its text", async () => {
  expect(await usesOf('src/lib/money.ts#format')).toEqual([
    'resolved src/Badge.svelte:2',
    'resolved src/Badge.svelte:5',
    'resolved src/Price.vue:2',
    'resolved src/Price.vue:6',
    'name src/Price.vue:3',
  ]);
  expect(await usesOf('Till.open')).toEqual(['resolved src/Price.vue:2', 'name src/Price.vue:3']);
  expect(await usesOf('count')).toEqual(['name src/Badge.svelte:5']);
});

it('takes a component for an importer, and for an imported file', async () => {
  const dependents = (file) => code.places(file, { kind: 'dependents' });
  expect(await dependents('src/lib/money.ts')).toEqual(['src/Badge.svelte:2', 'src/Price.vue:6']);
  expect(await dependents('src/Price.vue')).toEqual(['src/Page.vue:2', 'src/main.ts:1']);
  expect(await usesOf('footer')).toEqual(['resolved src/main.ts:2', 'resolved src/main.ts:3']);
});

it("takes a Vue component's tag for a use of it, in either spelling and without an import", async () => {
  expect(await code.places('src/components/shop/CartRow.vue', { kind: 'dependents' })).toEqual([
    'src/Global.vue:2',
    'src/Global.vue:3',
    'src/Local.vue:2',
  ]);
  expect(await usesOf('CartRow')).toContain('name src/Local.vue:1');
});

it("gives a notebook's code decoded, under the lines that it has on the disk", async () => {
  const first = lineOf('def smooth');
  expect(await code.call('get_chunk', { chunk_id: 'report.ipynb#smooth' })).toMatchObject({
    start_line: first,
    end_line: first + 3,
    content:
      'def smooth(series):\n    """Averages the caf\u00e9\'s weekly churn."""\n\n    return mean(series)',
  });
  expect(await usesOf('smooth')).toEqual([
    `resolved report.ipynb:${lineOf('smooth([1])')}`,
    `resolved report.ipynb:${lineOf('smooth([2])')}`,
  ]);
  expect(await code.places('stats.py', { kind: 'dependents' })).toEqual([
    'one-line.ipynb:1',
    `report.ipynb:${lineOf('from stats')}`,
  ]);
  expect(await usesOf('first')).toEqual(['resolved one-line.ipynb:1']);
});

it("ranks a notebook's cells, and not their outputs", async () => {
  expect((await code.ids('weekly churn averages'))[0]).toBe('report.ipynb#smooth');
  expect(await code.ids('zebra')).toEqual([]);
});

it("reads a notebook in its kernel's language, and no cell that a magic hands to another", async () => {
  expect(await code.places('inDeno')).toEqual(['deno.ipynb:7']);
  expect(await code.places('hidden')).toEqual([]);
  expect(await code.places('cut')).toEqual(['broken.ipynb:1']);
  expect(await code.text('explore', { target: 'r.ipynb' })).toContain('def = function(x) x');
  expect(await code.text('explore', { target: 'report.ipynb' })).not.toContain('syntax');
});
