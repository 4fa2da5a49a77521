import { cached, entry } from '../../support/runs.ts';

/** The project `api`, with every file and word that an example looks for. */
export const SAMPLE_FILES = {
  'README.md': '# Sample\n\nTODO: say more\n',
  'package.json': JSON.stringify({ name: 'sample', scripts: { test: 'true' } }),
  '.npmrc': 'update-notifier=false\n',
  '.gitignore': 'out\n*.log\n!app.log\n',
  'src/net.ts': `import { send } from './send';

export function upload() {
  const retryLimit = 3;
  return send(retryLimit);
}
`,
  'src/upload.ts': `/** Failed uploads are retried here. */
export function retryFailedUpload(job) {
  return job.again();
}
${'// More.\n'.repeat(50)}`,
  'src/retry.ts': 'export const tries = 3;\n',
  'src/cart.ts': 'export class Cart {}\nexport const legacyTax = 0;\n',
  'src/app.ts': '// A line.\n'.repeat(80),
  'app.log': 'started\ntimeout after 5 s\n',
  'logs/run.log': 'one\r\ntwo',
  'events.jsonl': '{"level":"info","user":{"plan":"pro"}}\n',
  'orders.csv': 'id,total\n1,250\n2,20\n',
  'out/junit.xml': '<testsuite><testcase classname="net" name="retries"/></testsuite>',
};

/** Passes once `src/retry.ts` says five. */
export const UNIT_CHECK = entry('unit', ['grep', '-q', '5', 'src/retry.ts'], {
  inputs: ['src/**'],
});
export const LINT_CHECK = entry('lint', ['true'], { inputs: ['src/**'] });

/** All that docs/cache.md leaves out of its entry. */
export function entryAround(cacheKeys: object): Record<string, string> {
  const { inputs, outputs, execution } = cached(['src/**'], ['out/**']);
  const probe = { id: 'protoc.version', kind: 'executable', requirement: 'required', ref: 'true' };
  const fields = { inputs, outputs, execution: { ...execution, preflight: [probe] } };
  return entry('schema', ['true'], { ...fields, ...cacheKeys });
}
