import type { BriefingSource, Tool } from '@repohub/core';
import type { InspectService } from '@repohub/inspect';
import type { RecordService } from '@repohub/records';
import type { RunnerService } from '@repohub/runner';
import type { SearchService } from '@repohub/search';
import type { WorkplanService } from '@repohub/workplan';
import type { ConfigContext } from './projects/runtime-config-tool.ts';

/** A capability that the profile switches off is undefined. */
export interface Capabilities {
  search: SearchService | undefined;
  inspect: InspectService | undefined;
  records: RecordService | undefined;
  runner: RunnerService | undefined;
  workplan: WorkplanService | undefined;
}

/** The one list from which every surface is made. Schemas are slow to load, so they load here. */
export async function toolsOf(
  { search, inspect, records, runner, workplan }: Capabilities,
  config: ConfigContext,
): Promise<Tool[]> {
  const { briefingTool } = await import('./briefing/briefing-tool.ts');
  const { configTool } = await import('./projects/runtime-config-tool.ts');
  const projects: BriefingSource = { brief: (request) => config.projects.earlier.brief(request) };
  return [
    briefingTool({ projects, search, workplan, records, runner }),
    ...(search ? (await import('@repohub/search/tools')).searchTools(search) : []),
    ...(inspect ? (await import('@repohub/inspect/tools')).inspectTools(inspect) : []),
    ...(records ? (await import('@repohub/records/tools')).recordTools(records) : []),
    ...(runner ? (await import('@repohub/runner/tools')).runnerTools(runner) : []),
    ...(workplan ? (await import('@repohub/workplan/tools')).workplanTools(workplan) : []),
    configTool(config),
  ];
}
