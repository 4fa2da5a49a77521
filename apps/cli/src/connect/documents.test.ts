import fc from 'fast-check';
import { expect, it } from 'vitest';
import { damagedText, runs } from '../../../../test/support/fuzzing.ts';
import { editTable, placeItem } from './documents.ts';
import { editJson, readJson } from './edit-json.ts';
import { editToml, readToml } from './edit-toml.ts';

const TOML = [
  '# Mine\nmodel = "a" # why\n\n[servers.other]\nurl = "b"\n\n[[hooks.start]]\nrun = "mine"\n',
  'servers.repohub.url = "old"\r\nhooks = { start = [{ run = "ours" }] }\r\n',
  '[servers]\n"repohub" = { url = \'old\', at = 2026-01-31 }\n[[hooks.start]]\nrun = "ours"',
];
const JSONC = [
  '{\n  // Mine\n  "model": "a",\n  "servers": { "other": { "url": "b" } /* why */ },\n}\n',
  '{"servers":{"repohub":{"url":"old"}},"hooks":{"start":[{"run":"mine"},{"run":"ours"},7,7]}}',
];

function connect(document) {
  editTable(document, 'servers', (servers) =>
    editTable(servers, 'repohub', (entry) => Object.assign(entry, { url: 'new' })),
  );
  editTable(document, 'hooks', (hooks) =>
    placeItem(hooks, 'start', (hook) => hook?.run === 'ours', { run: 'ours', seconds: 3 }),
  );
}

/** Undefined where `repohub connect` would leave the file alone, and say why. */
function unlessRefused(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

it.for([
  ['TOML', TOML, readToml, editToml],
  ['JSON', JSONC, readJson, editJson],
])('changes only what it means to in damaged %s, or nothing', ([, samples, read, edit]) => {
  let editedCount = 0;
  const property = fc.property(damagedText(...samples), (text) => {
    const edited = unlessRefused(() => edit(text, connect));
    if (edited === undefined) return;
    const wanted = read(text);
    connect(wanted);
    expect(read(edited)).toEqual(wanted);
    expect(edit(edited, connect)).toBe(edited);
    for (const comment of text.match(/^# Mine$|\/\/ Mine$/gm) ?? [])
      expect(edited).toContain(comment);
    editedCount++;
  });
  fc.assert(property, runs(80));
  expect(editedCount).toBeGreaterThan(10);
});

it.each([
  ['a comment after the last member', '{\n  "a": 1 // mine\n}\n'],
  [
    'trailing commas, tabs and CRLF',
    '{\r\n\t"hooks": {\r\n\t\t"start": [\r\n\t\t\t7, // x\r\n\t\t],\r\n\t},\r\n}',
  ],
  ['one line', '{"servers":{"a":{}},"hooks":{"start":[1,2]}}'],
  ['a comment in place of any member', '{\n  "servers": {\n    // "old": {}\n  }\n}\n'],
  [
    'numbers and escapes that JavaScript would change',
    '{ "a": 12345678901234567890, "b": 1.0, "c": "\\u00e9" }',
  ],
  ['a repeated key', '{\n  "servers": 1,\n  "servers": {\n    "a": 2\n  }\n}'],
])('restores JSON with %s to the byte', (_name, text) => {
  const connected = editJson(text, connect);
  expect(readJson(connected)).toMatchObject({ servers: { repohub: { url: 'new' } } });
  expect(/(?<!\r)\n/.test(connected)).toBe(/(?<!\r)\n/.test(text));
  const disconnected = editJson(connected, (document) => {
    editTable(document, 'servers', (servers) => delete servers.repohub);
    editTable(document, 'hooks', (hooks) =>
      placeItem(hooks, 'start', (hook) => hook.run === 'ours', undefined),
    );
  });
  expect(disconnected).toBe(text);
});
