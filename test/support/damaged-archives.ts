import fc from 'fast-check';
import { type Entries, sha256 } from './archives.ts';
import { damagedJson } from './fuzzing.ts';

const MANIFEST = 'manifest.json';

/** The manifest vouches for the entries as they are now, so that their lines are really read. */
function resealed(entries: Entries): Entries {
  const listed = Object.entries(entries)
    .filter(([name]) => name !== MANIFEST)
    .map(([name, text]) => ({ name, bytes: Buffer.byteLength(text), sha256: sha256(text) }));
  const manifest = { ...JSON.parse(entries[MANIFEST] as string), entries: listed };
  return { ...entries, [MANIFEST]: JSON.stringify(manifest) };
}

/** An export with one line damaged. `change` says how, for a failure's message. */
export function damagedArchives(
  whole: Entries,
): fc.Arbitrary<{ entries: Entries; change: string }> {
  const places = Object.entries(whole)
    .filter(([name]) => name.endsWith('.jsonl'))
    .map(([name, text]) => ({ name, lines: text.split('\n').filter(Boolean) }))
    .flatMap(({ name, lines }) => lines.map((line, at) => ({ name, lines, line, at })));
  return fc.constantFrom(...places).chain(({ name, lines, line, at }) =>
    damagedJson(JSON.parse(line)).map((damaged) => ({
      entries: resealed({ ...whole, [name]: `${lines.with(at, damaged).join('\n')}\n` }),
      change: `${name}: ${damaged}`,
    })),
  );
}
