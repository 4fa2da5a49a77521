import { DeclarationError } from '@repohub/core/declaration';
import fc from 'fast-check';
import { it } from 'vitest';
import { stringify } from 'yaml';
import {
  assertReadsOrRefuses,
  damagedJson,
  damagedText,
  jumbleOf,
} from '../../../../test/support/fuzzing.ts';
import { cached, entry } from '../../../../test/support/runs.ts';
import { parseManifest } from './parse-manifest.ts';

const [json] = Object.values(
  entry('unit', ['true', '--filter={filter}', '{count}'], {
    ...cached(['src/**', '!*.md'], ['out/**']),
    arguments: {
      filter: { type: 'string', pattern: '[a-z]+', default: 'all' },
      count: { type: 'integer', enum: ['1', '2'] },
    },
  }),
);
const yaml = stringify(JSON.parse(json));
const SYNTAX = ['id', 'a', ': ', '? ', '- ', '\n', '  ', '&a ', '*a', '!!set ', '!!pairs ', '---'];

it.for([
  ['JSON', damagedJson(JSON.parse(json))],
  ['YAML', fc.oneof(damagedText(yaml), jumbleOf(SYNTAX))],
  ['Markdown', damagedText(`---\n${yaml}---\nNotes\n`)],
])('reads a damaged manifest in %s, or says what is wrong', async ([format, texts]) => {
  const read = (text) => parseManifest(text, format === 'Markdown');
  await assertReadsOrRefuses(texts, read, DeclarationError, 20);
});
