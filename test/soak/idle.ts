import { cpSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { printTable } from '../bench/measure.ts';
import { callTool, HubProcess, waitUntilRanked } from '../support/hub-process.ts';
import { processorSeconds, vitalsOf } from './vitals.ts';

const MAX_RESIDENT_MB = 400;
const MAX_PROCESSOR_PERCENT = 1;
const SETTLING_MS = 30_000;
/** Long enough to hold two turns of every timer that runs each minute. */
const WATCHING_MS = 120_000;

export interface IdleOptions {
  sources: string[];
  scratch: string;
  projects: number;
  hubArguments: string[];
}

/** Registers copies of the sources in turn, uses each once, and watches the hub do nothing. */
export async function measureIdleHub(options: IdleOptions): Promise<string[]> {
  const { sources, scratch, projects, hubArguments: args } = options;
  const hub = await HubProcess.start({ stateDirectory: path.join(scratch, 'state'), args });
  try {
    const client = await hub.connect();
    let files = 0;
    for (let number = 0; number < projects; number++) {
      const project = path.join(scratch, `project${number}`);
      cpSync(sources[number % sources.length] as string, project, { recursive: true });
      await hub.add(project);
      files += (await waitUntilRanked(client, project)).total_files;
      await callTool(client, 'workspace_search', { project, pattern: 'err\\w+', mode: 'regex' });
      await callTool(client, 'search', { project, query: 'where errors are handled' });
      await callTool(client, 'memo_write', { project, mode: 'create', content: 'Seen' });
      await callTool(client, 'briefing', { project });
    }

    await sleep(SETTLING_MS);
    const before = processorSeconds(hub.pid);
    await sleep(WATCHING_MS);
    const percent = ((processorSeconds(hub.pid) - before) * 100_000) / WATCHING_MS;
    const { residentMB, watches, indexMB } = vitalsOf(hub);
    printTable([
      ['Projects', 'Files', 'Resident MB', 'Processor, % of one core', 'Watches', 'Index MB'],
      [projects, files, residentMB, percent, watches, indexMB],
    ]);

    const problems: string[] = [];
    if (residentMB >= MAX_RESIDENT_MB) problems.push(`It holds over ${MAX_RESIDENT_MB} MB`);
    if (percent >= MAX_PROCESSOR_PERCENT) problems.push(`It uses over ${MAX_PROCESSOR_PERCENT}%`);
    return problems;
  } finally {
    await hub.stop();
  }
}
