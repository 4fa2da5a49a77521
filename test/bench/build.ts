/** Times the first build of every layer, in this program and another by turns. See docs/benchmarks.md. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Command } from 'commander';
import { HubProcess, waitUntilRanked } from '../support/hub-process.ts';
import { copyEveryTenthFile } from './corpus.ts';
import { describeMachine, printTable, residentMemory } from './measure.ts';

process.chdir(process.env.INIT_CWD ?? '.');
const command = new Command('npm run bench:build --')
  .argument('<other>', 'the dist/repohub.js of another build')
  .argument('<corpus>', 'a tree of which every tenth file is indexed')
  .option('--embeddings <model>', 'a model to build with as well')
  .parse();
const [other = '', corpus = ''] = command.args.map((given) => path.resolve(given));
const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-bench-'));
const root = path.join(scratch, 'tenth');

async function build(model: string, program?: string): Promise<{ seconds: number; peak: number }> {
  const startedAt = performance.now();
  const hub = await HubProcess.start({
    stateDirectory: mkdtempSync(path.join(scratch, 'state')),
    args: ['--embeddings', model, '--workspace', root],
    command: program ? [process.execPath, program] : undefined,
  });
  try {
    await waitUntilRanked(await hub.connect());
    return { seconds: (performance.now() - startedAt) / 1000, peak: residentMemory(hub.pid).peak };
  } finally {
    await hub.stop();
  }
}

try {
  console.log(`${describeMachine()}\n`);
  copyEveryTenthFile(corpus, root);
  const { embeddings } = command.opts();
  const rows = [];
  for (const model of embeddings ? ['off', path.resolve(embeddings)] : ['off']) {
    const [theirs, ours] = [await build(model, other), await build(model)];
    const ratio = ours.seconds / theirs.seconds;
    rows.push([
      model === 'off' ? 'No' : 'Yes',
      theirs.seconds,
      ours.seconds,
      ratio,
      theirs.peak,
      ours.peak,
    ]);
  }
  printTable([
    ['Vectors', 'The other, s', 'This build, s', 'Ratio', "The other's peak, MB", "This one's"],
    ...rows,
  ]);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
